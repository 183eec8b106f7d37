"""Sending one request as one person, and undoing whatever it changed."""

from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from django.contrib.messages import get_messages
from django.core import mail
from django.db import transaction
from django.test import Client
from django.urls import URLPattern, get_resolver, resolve

from stumper.notices.mail import send_due_mail
from tests.sealed.inertness import files_in


def all_patterns(patterns=None, prefix=""):
    for each in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(each.pattern).removeprefix("^" if prefix else "")
        if isinstance(each, URLPattern):
            yield route
        else:
            yield from all_patterns(each.url_patterns, route)


def match_of(url):
    return resolve(urlsplit(url).path)


def methods_of(url):
    """An API view says which it takes. Any page may take a POST."""
    view = getattr(match_of(url).func, "cls", None)
    names = [name.upper() for name in view.http_method_names] if view else ["GET", "POST"]
    return sorted(set(names) - {"OPTIONS", "HEAD"})


def sent_mail():
    send_due_mail()
    sent, mail.outbox[:] = mail.outbox[:], []
    return sent


class Answer(NamedTuple):
    status: int
    headers: dict
    files: list
    messages: str  # For the next page.
    mail: list

    @property
    def is_sent_away(self):
        return self.headers.get("Location", "").startswith("/accounts/login/?next=")

    @property
    def lets_in(self):
        return self.status not in (401, 403, 404, 405) and not self.is_sent_away

    @property
    def everything(self):
        headers = "" if self.is_sent_away else self.headers  # They repeat the address.
        return b"\n".join([f"{headers}{self.messages}".encode(), *(d for _, d in self.files)])


class BareClient(Client):
    """Without the usual copy of every template's context, which costs more than most pages."""

    def request(self, **request):
        return self.handler(self._base_environ(**request))


class Walker:
    def __init__(self, site, who):
        self.client, self.token = BareClient(), site.tokens.get(who)
        if who in site.people:
            self.client.force_login(site.people[who])

    def send(self, method, url):
        """What an address asks in its query, a request with a body asks there too."""
        is_api = url.startswith("/api/")
        options = {"headers": {"Authorization": f"Bearer {self.token}"}} if self.token else {}
        if method != "GET":
            options["data"] = dict(parse_qsl(urlsplit(url).query))
            options |= {"content_type": "application/json"} if is_api else {}
        with transaction.atomic():
            response = getattr(self.client, method.lower())(url, **options)
            media_type = response.get("Content-Type", "").partition(";")[0]
            files = list(files_in(media_type, response.getvalue()))
            messages = " ".join(map(str, get_messages(response.wsgi_request)))
            mailed = sent_mail() if method != "GET" and response.status_code < 400 else []
            transaction.set_rollback(True)
        return Answer(response.status_code, dict(response.headers), files, messages, mailed)
