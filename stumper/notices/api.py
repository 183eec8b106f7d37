"""A person's inbox."""

from datetime import datetime
from typing import Annotated, TypedDict

from django import forms
from django.urls import path
from rest_framework.response import Response

from stumper.accounts.api import ApiRequest
from stumper.notices.actions import mark_read, set_mail_frequency
from stumper.notices.forms import MailForm
from stumper.notices.models import MailSetting
from stumper.rest import Page, form_of, get, page_of, post, put, query_of, route, shaped


class Notice(TypedDict):
    id: int
    benchmark: Annotated[str, "Its slug."]
    text: str
    path: Annotated[str, "The page that it is about."]
    is_urgent: bool
    is_read: bool
    at: datetime


class UnreadFilter(forms.Form):
    unread = forms.BooleanField(required=False, label="Only those that you have not read")


class ReadForm(forms.Form):
    first = forms.IntegerField(required=False, help_text="An id. By default, the oldest.")
    last = forms.IntegerField(help_text="An id.")


@route(get("List your notices", Page[Notice], query=UnreadFilter))
def notices(request: ApiRequest) -> Response:
    mine = request.user.notices.select_related("benchmark")
    if query_of(request).cleaned_data["unread"]:
        mine = mine.filter(is_read=False)
    return page_of(request, mine, lambda each: shaped(Notice, each, benchmark=each.benchmark.slug))


@route(post("Mark notices as read", ReadForm, None))
def read(request: ApiRequest) -> Response:
    values = form_of(request).cleaned_data
    mark_read(actor=request.user, first=values["first"] or 0, last=values["last"])
    return Response()


@route(
    get("Read how often you get e-mail", MailForm),
    put("Choose how often you get e-mail", MailForm, MailForm),
)
def mail(request: ApiRequest) -> Response:
    if request.method == "PUT":
        set_mail_frequency(actor=request.user, **form_of(request).cleaned_data)
    setting = MailSetting.objects.filter(user=request.user).first() or MailSetting()
    return Response({"frequency": setting.frequency})


urlpatterns = [path("", notices), path("read/", read), path("mail/", mail)]
