"""Awards, their entries, rewards and statements."""

from datetime import datetime
from typing import Annotated, Any, TypedDict

from django import forms
from django.db.models import Max, QuerySet
from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework.response import Response

from reviewers import models
from reviewers.access import money as access
from reviewers.actions import ledger as actions
from reviewers.actions.payouts import set_payout_details
from reviewers.actions.rewards import pay_for_reviews, reward_report
from reviewers.api.prizes import Money, Offer
from reviewers.forms.prizes import ApprovalForm, EntryForm, PayoutDetailsForm, RewardForm
from reviewers.ledger import Kind
from reviewers.models.payouts import Method
from reviewers.views.ledger import export_ledger
from stumper.accounts.access import benchmark_view
from stumper.accounts.api import ApiRequest
from stumper.accounts.models import Benchmark, Role, User
from stumper.rest import (
    Count,
    File,
    Page,
    form_of,
    get,
    page_of,
    post,
    put,
    query_of,
    route,
    shaped,
)


class Award(TypedDict):
    id: int
    person_id: int
    person: str
    kind: models.Award.Kind
    reason: str
    amount: Money
    currency: str
    question_id: int | None
    rank: int | None
    state: Kind
    owed: Money
    paid: Money
    last_entry: Annotated[int, "Approving takes the highest that you read as `up_to_entry`."]


class Entry(TypedDict):
    id: int
    award_id: int
    kind: Kind
    owed: Annotated[int, "What it adds to the amount owed, in minor units."]
    paid: Annotated[int, "What it adds to the amount paid."]
    reference: Annotated[str | None, "The payment’s, once it is in a batch."]
    transaction_id: str
    note: str
    actor: str
    at: datetime


class AwardInFull(Award):
    entries: list[Entry]


class PayoutDetails(TypedDict):
    method: Method
    recipient: str
    changed_at: datetime


class Statement(Offer):
    owed: Money
    paid: Money
    payout_details: PayoutDetails | None


class AwardFilter(forms.Form):
    state = forms.ChoiceField(choices=Kind.choices, required=False)
    person = forms.IntegerField(required=False, help_text="Their id.")


def _awards(request: ApiRequest, benchmark: Benchmark) -> QuerySet[Any]:
    visible = access.awards_for(request.user, benchmark).select_related("person")
    listed: QuerySet[Any] = access.with_balances(visible).annotate(last_entry=Max("entries"))
    return access.with_state(listed)


def _entries(awards: QuerySet[models.Award]) -> QuerySet[models.LedgerEntry]:
    return access.entries_of(awards).select_related("payment", "actor").order_by("pk")


def describe_award(award: models.Award) -> dict[str, Any]:
    return shaped(Award, award, person=award.person.name)


def describe_entry(entry: models.LedgerEntry) -> dict[str, Any]:
    reference = entry.payment and entry.payment.reference
    return shaped(Entry, entry, reference=reference, actor=entry.actor.name)


def _in_full(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    found = get_object_or_404(_awards(request, benchmark), pk=pk)
    entries = _entries(benchmark.awards.filter(pk=pk))
    return Response(describe_award(found) | {"entries": [*map(describe_entry, entries)]})


OWN_OR_ALL = "Organisers see all. Anyone else sees their own, even after leaving."


@route(get("List awards", Page[Award], query=AwardFilter, notes=OWN_OR_ALL))
@access.payee_view
def awards(request: ApiRequest, benchmark: Benchmark) -> Response:
    wanted = {
        name: value
        for name, value in query_of(request).cleaned_data.items()
        if value not in ("", None)
    }
    return page_of(request, _awards(request, benchmark).filter(**wanted), describe_award)


@route(get("Read an award and its entries", AwardInFull, notes=OWN_OR_ALL))
@access.payee_view
def award(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    return _in_full(request, benchmark, pk)


@route(
    post(
        "Make an entry in the ledger",
        EntryForm,
        AwardInFull,
        status=201,
        notes="`kind` is a state that may follow the award’s, such as `approved` or `paid`.",
    )
)
@benchmark_view(Role.ORGANISER)
def enter(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    last = get_object_or_404(access.last_entries(benchmark.awards.filter(pk=pk)))
    actions.add_entry(
        actor=request.user, award=last.award, **form_of(request, last=last).cleaned_data
    )
    return _in_full(request, benchmark, pk)


@route(
    post(
        "Approve the new awards",
        ApprovalForm,
        Count,
        notes="With `again`, it approves those whose payment came to nothing.",
    )
)
@benchmark_view(Role.ORGANISER)
def approve(request: ApiRequest, benchmark: Benchmark) -> Response:
    values = form_of(request).cleaned_data
    return Response(
        {"count": actions.approve_awards(actor=request.user, benchmark=benchmark, **values)}
    )


@route(post("Reward an upheld error report", RewardForm, AwardInFull, status=201))
@benchmark_view(Role.ORGANISER)
def reward(request: ApiRequest, benchmark: Benchmark) -> Response:
    given = reward_report(actor=request.user, **form_of(request, benchmark=benchmark).cleaned_data)
    return _in_full(request, benchmark, given.pk)


@route(post("Award pay for the reviews that have had none", gives=Count))
@benchmark_view(Role.ORGANISER)
def review_pay(request: ApiRequest, benchmark: Benchmark) -> Response:
    return Response({"count": pay_for_reviews(actor=request.user, benchmark=benchmark)})


@route(get("List the ledger’s entries", Page[Entry], notes=OWN_OR_ALL))
@access.payee_view
def entries(request: ApiRequest, benchmark: Benchmark) -> Response:
    return page_of(request, _entries(access.awards_for(request.user, benchmark)), describe_entry)


def _statement(request: ApiRequest, benchmark: Benchmark, person: User) -> Response:
    plan = models.PrizePlan.of(benchmark)
    account = access.accounts_for(request.user, benchmark).filter(person=person).first()
    totals = access.totals_of(access.awards_for(request.user, benchmark).filter(person=person))
    tiers = plan.tiers if plan.is_announced or plan.awarded_at else []
    details = account and shaped(PayoutDetails, account)
    return Response(shaped(Statement, plan, tiers=tiers, payout_details=details, **totals))


@route(get("Read your statement, and the prizes on offer", Statement))
@access.payee_view
def own_statement(request: ApiRequest, benchmark: Benchmark) -> Response:
    return _statement(request, benchmark, request.user)


@route(put("Say where your money goes", PayoutDetailsForm, Statement, ignored=["changed_at"]))
@access.payee_view
def payout_details(request: ApiRequest, benchmark: Benchmark) -> Response:
    set_payout_details(actor=request.user, benchmark=benchmark, **form_of(request).cleaned_data)
    return _statement(request, benchmark, request.user)


@route(get("Read a person’s statement", Statement))
@benchmark_view(Role.ORGANISER)
def statement(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    return _statement(request, benchmark, access.get_payee(benchmark, pk))


export = route(
    get("Export the ledger", File("text/csv"), query={"person": "Their id."}, notes=OWN_OR_ALL)
)(export_ledger)

urlpatterns = [
    path("awards/", awards),
    path("awards/approve/", approve),
    path("awards/rewards/", reward),
    path("awards/review-pay/", review_pay),
    path("awards/<int:pk>/", award),
    path("awards/<int:pk>/entries/", enter),
    path("ledger/", entries),
    path("ledger/export/", export),
    path("statement/", own_statement),
    path("statement/payout-details/", payout_details),
    path("statements/<int:pk>/", statement),
]
