"""Reading the audit log: a benchmark's for its organisers, and the site's for its administrator."""

from typing import Any

from django import forms
from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from rest_framework.decorators import api_view
from rest_framework.response import Response

from curation.access import written_by
from stumper.accounts.access import SignedInRequest, administrator_view, benchmark_view
from stumper.accounts.api import ApiRequest
from stumper.accounts.models import AuditEvent, Benchmark, Role, User
from stumper.errors import InputError
from stumper.rest import page_of

PAGE_SIZE = 50
# Scores and auditors are for the pages that know who may see them yet.
SHOWN_WITHOUT_DETAIL = ("review.", "question_audit.assigned")


class Filters(forms.Form):
    kind = forms.CharField(label="Event starts with", required=False, max_length=60)
    actor = forms.CharField(label="Person's name or address", required=False, max_length=254)
    subject = forms.CharField(label="Subject, such as question:12", required=False, max_length=80)
    before = forms.IntegerField(required=False, min_value=1, max_value=2**62)

    def narrow(self, events: QuerySet[AuditEvent]) -> QuerySet[AuditEvent]:
        if not self.is_valid():
            return events.none()
        asked = self.cleaned_data
        people = Q(name__icontains=asked["actor"]) | Q(email__iexact=asked["actor"])
        conditions = {
            "kind": Q(kind__startswith=asked["kind"].lower()),
            "actor": Q(actor__in=User.objects.filter(people)),
            "subject": Q(subject=asked["subject"].lower()),
            "before": Q(pk__lt=asked["before"] or 0),
        }
        return events.filter(*(condition for name, condition in conditions.items() if asked[name]))


def events_for(user: User, benchmark: Benchmark) -> QuerySet[AuditEvent]:
    """An organiser who is an author must not learn here who reviews their question."""
    own = benchmark.questions.filter(written_by(user)).values_list("pk", flat=True)
    by_others = Q(subject__in=[f"question:{pk}" for pk in own]) & ~Q(actor=user)
    events: QuerySet[AuditEvent] = benchmark.events.exclude(by_others).select_related("actor")
    return events


def describe_event(event: AuditEvent) -> dict[str, Any]:
    return {
        "id": event.pk,
        "at": event.at,
        "actor": event.actor.name if event.actor else None,
        "actor_id": event.actor_id,
        "kind": event.kind,
        "subject": event.subject,
        "detail": {} if event.kind.startswith(SHOWN_WITHOUT_DETAIL) else event.detail,
    }


def _page(request: SignedInRequest, events: QuerySet[AuditEvent]) -> HttpResponse:
    form = Filters(request.GET, label_suffix="")
    found = [*map(describe_event, form.narrow(events).order_by("-pk")[: PAGE_SIZE + 1])]
    older = found[PAGE_SIZE - 1]["id"] if len(found) > PAGE_SIZE else None
    context = {"form": form, "events": found[:PAGE_SIZE], "older": older}
    return render(request, "accounts/log.html", context)


@benchmark_view(Role.ORGANISER)
def benchmark_log(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    return _page(request, events_for(request.user, benchmark))


@administrator_view
def site_log(request: SignedInRequest) -> HttpResponse:
    return _page(request, AuditEvent.objects.filter(benchmark=None).select_related("actor"))


@api_view()
@benchmark_view(Role.ORGANISER)
def events(request: ApiRequest, benchmark: Benchmark) -> Response:
    form = Filters(request.query_params)
    if not form.is_valid():
        raise InputError(form.errors.as_text())
    return page_of(request, form.narrow(events_for(request.user, benchmark)), describe_event)
