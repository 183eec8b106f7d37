from allauth.account.decorators import reauthentication_required
from django import forms
from django.contrib import messages
from django.contrib.auth import logout
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render

from stumper.accounts.access import SignedInRequest
from stumper.personal.closing import FORMER_MEMBER, close_account, obstacle_to_closing
from stumper.personal.export import personal_data
from stumper.web import bind, download, errors_on


class ClosingForm(forms.Form):
    keeps_name = forms.BooleanField(
        label="Keep my name and affiliation on my work",
        required=False,
        help_text=f"Otherwise it is credited to “{FORMER_MEMBER}” from now on.",
    )
    is_sure = forms.BooleanField(label="I understand that this cannot be undone")


def own_data(request: SignedInRequest) -> HttpResponse:
    return render(request, "accounts/data.html", {"obstacle": obstacle_to_closing(request.user)})


def export(request: SignedInRequest) -> StreamingHttpResponse:
    return download(personal_data(request.user), "stumper-account.json", "application/json")


@reauthentication_required
def close(request: SignedInRequest) -> HttpResponse:
    form = bind(ClosingForm, request)
    if form.is_valid():
        with errors_on(form):
            close_account(actor=request.user, keeps_name=form.cleaned_data["keeps_name"])
            logout(request)
            messages.success(request, "Your account is closed.")
            return redirect("home")
    context = {"form": form, "title": "Close your account", "button": "Close my account"}
    return render(request, "form_page.html", context)
