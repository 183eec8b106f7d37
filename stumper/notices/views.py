from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from stumper.accounts.access import SignedInRequest
from stumper.notices.actions import mark_read, set_mail_frequency
from stumper.notices.forms import MailForm
from stumper.notices.models import MailSetting
from stumper.web import bind, paginate


def inbox(request: SignedInRequest) -> HttpResponse:
    setting = MailSetting.objects.filter(user=request.user).first() or MailSetting()
    form = bind(MailForm, request, initial={"frequency": setting.frequency})
    if form.is_valid():
        set_mail_frequency(actor=request.user, **form.cleaned_data)
        messages.success(request, "Your e-mail setting is saved.")
        return redirect("notices")
    notices = request.user.notices.select_related("benchmark").order_by("-pk")
    context = {"form": form, "page": paginate(request, notices), "newest": notices.first()}
    return render(request, "notices/inbox.html", context)


def open_notice(request: SignedInRequest, pk: int) -> HttpResponse:
    notice = get_object_or_404(request.user.notices.all(), pk=pk)
    mark_read(actor=request.user, first=pk, last=pk)
    return redirect(notice.path)


@require_POST
def read_up_to(request: SignedInRequest, pk: int) -> HttpResponse:
    """Those that came after the page was shown stay unread."""
    mark_read(actor=request.user, first=0, last=pk)
    return redirect("notices")
