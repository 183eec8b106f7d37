"""Reading the audit log: a benchmark's for its organisers, and the site's for its administrator."""

from datetime import datetime
from typing import Any, TypedDict

from django import forms
from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from rest_framework.response import Response

from curation.access import written_by
from reviewers.models.quality import AuditCase
from stumper.accounts.access import SignedInRequest, administrator_view, benchmark_view
from stumper.accounts.api import ApiRequest
from stumper.accounts.audit import subject_name
from stumper.accounts.models import AuditEvent, Benchmark, Role, User
from stumper.rest import Page, get, page_of, query_of, route, shaped

PAGE_SIZE = 50
# Scores and auditors are for the pages that know who may see them yet.
SHOWN_WITHOUT_DETAIL = ("review.", "question_audit.assigned")


class Event(TypedDict):
    id: int
    at: datetime
    actor: str | None
    actor_id: int | None
    kind: str
    subject: str
    detail: dict[str, Any]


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
    """An organiser must not learn here who reviews, audits or reports their own question."""
    own = list(benchmark.questions.filter(written_by(user)).only("pk", "benchmark"))
    reports = benchmark.error_reports.filter(revision__question__in=own)
    about = Q(subject__in=[*map(subject_name, (*own, *reports))])
    if cases := [*AuditCase.objects.filter(revision__question__in=own).values_list(flat=True)]:
        about |= Q(
            kind__startswith="question_audit.", detail__has_key="case", detail__case__in=cases
        )
    by_others = about & ~Q(actor=user)
    events: QuerySet[AuditEvent] = benchmark.events.exclude(by_others).select_related("actor")
    return events


def _site_events() -> QuerySet[AuditEvent]:
    events: QuerySet[AuditEvent] = AuditEvent.objects.filter(benchmark=None)
    return events.select_related("actor")


def describe_event(event: AuditEvent) -> dict[str, Any]:
    detail = {} if event.kind.startswith(SHOWN_WITHOUT_DETAIL) else event.detail
    return shaped(Event, event, actor=event.actor and event.actor.name, detail=detail)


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
    return _page(request, _site_events())


@route(get("Read the benchmark’s audit log", Page[Event], query=Filters))
@benchmark_view(Role.ORGANISER)
def events(request: ApiRequest, benchmark: Benchmark) -> Response:
    found = query_of(request).narrow(events_for(request.user, benchmark))
    return page_of(request, found, describe_event)


@route(get("Read the site’s audit log", Page[Event], query=Filters))
@administrator_view
def site_events(request: ApiRequest) -> Response:
    return page_of(request, query_of(request).narrow(_site_events()), describe_event)
