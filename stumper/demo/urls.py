"""The site's pages, and one more that signs a visitor in as any of the demo's people."""

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import include, path

from stumper.accounts.models import User
from stumper.demo.people import PEOPLE, email_of


def banner(request: HttpRequest) -> dict[str, bool]:
    return {"is_demo": True}


@login_not_required
def choose_role(request: HttpRequest) -> HttpResponse:
    if (name := request.POST.get("person", "")) in PEOPLE:
        login(request, User.objects.get(email=email_of(name)))
        return redirect("home")
    return render(request, "demo.html", {"people": PEOPLE})


urlpatterns = [path("demo/", choose_role, name="demo"), path("", include("stumper.urls"))]
