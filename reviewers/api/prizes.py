"""The prize plan and the ranking."""

from dataclasses import asdict
from datetime import datetime
from typing import Annotated, Any, TypedDict

from django import forms
from django.urls import path
from rest_framework.response import Response

from reviewers.access.money import pool_of
from reviewers.actions import prizes as actions
from reviewers.forms.prizes import RankForm, TiersForm
from reviewers.models import PrizePlan
from reviewers.ranking import Place, fingerprint, ranking, winnings
from reviewers.views.prizes import export_coauthors
from stumper.accounts.access import benchmark_view
from stumper.accounts.api import ApiRequest
from stumper.accounts.models import Benchmark, Role
from stumper.rest import Count, File, Page, form_of, get, page_of, patch, post, route, shaped
from stumper.rest.routes import LARGEST_NUMBER

Money = Annotated[int, "In the currency’s minor unit, such as cents."]


class Offer(TypedDict):
    currency: str
    tiers: Annotated[list[tuple[int, int]], "The places in each tier, and the prize for each."]
    report_reward: Money
    review_pay: Money
    awarded_at: datetime | None


class Plan(Offer):
    pool: Money
    is_announced: bool
    balance: Annotated[dict[str, int], "How much of the pool is owed, paid, reserved and free."]


class Awarding(TypedDict):
    fingerprint: Annotated[str, "Names who would get what. Awarding takes it as `shown`."]
    currency: str
    total: Money
    winners: Annotated[dict[int, int], "The amount for each person’s id."]


class PlanForm(forms.Form):
    """The page has a row of boxes for each tier, and takes whole dollars."""

    currency = TiersForm.base_fields["currency"]
    tiers = forms.JSONField(
        required=False,
        help_text="From the top down, such as [[50, 500000], [500, 50000]]: "
        "50 places of 500,000 cents, then 500 of 50,000.",
    )
    pool = forms.IntegerField(
        required=False,
        min_value=0,
        help_text="In minor units, as all amounts are. Null for the tiers’ total.",
    )
    report_reward = forms.IntegerField(min_value=0)
    review_pay = forms.IntegerField(min_value=0)

    def clean_tiers(self) -> list[list[int]]:
        tiers = self.cleaned_data["tiers"] or []
        if not isinstance(tiers, list) or not all(map(_is_tier, tiers)):
            raise forms.ValidationError("Give each tier as two whole numbers: places and prize.")
        return tiers


class AwardingForm(forms.Form):
    shown = forms.CharField(help_text="The `fingerprint` of the prizes that you checked.")


def _is_tier(tier: Any) -> bool:
    is_pair = isinstance(tier, list) and [*map(type, tier)] == [int, int]
    return is_pair and max(tier) <= LARGEST_NUMBER


def describe_plan(plan: PrizePlan) -> dict[str, Any]:
    return shaped(Plan, plan, balance=pool_of(plan)._asdict())


@route(
    get("Read the prize plan", Plan),
    patch(
        "Change and announce the prize plan",
        PlanForm,
        Plan,
        ignored=["awarded_at", "is_announced", "balance"],
    ),
)
@benchmark_view(Role.ORGANISER)
def plan(request: ApiRequest, benchmark: Benchmark) -> Response:
    if request.method == "PATCH":
        values = form_of(request, describe_plan(PrizePlan.of(benchmark))).cleaned_data
        actions.set_prize_tiers(actor=request.user, benchmark=benchmark, **values)
    return Response(describe_plan(PrizePlan.of(benchmark)))


@route(
    get("List the ranking of accepted questions", Page[Place]),
    post(
        "Place a question by hand",
        RankForm,
        None,
        notes="With no `rank`, it goes back to its suggested place.",
    ),
)
@benchmark_view(Role.ORGANISER)
def places(request: ApiRequest, benchmark: Benchmark) -> Response:
    if request.method == "GET":
        return page_of(request, ranking(PrizePlan.of(benchmark)), asdict)
    actions.move_to_rank(actor=request.user, benchmark=benchmark, **form_of(request).cleaned_data)
    return Response()


@route(post("Give up your own prizes, for good", gives=None))
@benchmark_view(Role.ORGANISER)
def waive(request: ApiRequest, benchmark: Benchmark) -> Response:
    actions.waive_prizes(actor=request.user, benchmark=benchmark)
    return Response()


@route(
    get("Check who would get what", Awarding),
    post("Award the prizes, once", AwardingForm, Count),
)
@benchmark_view(Role.ORGANISER)
def award(request: ApiRequest, benchmark: Benchmark) -> Response:
    if request.method == "POST":
        values = form_of(request).cleaned_data
        return Response(
            {"count": actions.award_prizes(actor=request.user, benchmark=benchmark, **values)}
        )
    found = PrizePlan.of(benchmark)
    won = winnings(ranked := ranking(found))
    return Response(
        shaped(
            Awarding, found, fingerprint=fingerprint(found, ranked), total=won.total(), winners=won
        )
    )


urlpatterns = [
    path("prizes/plan/", plan),
    path("prizes/ranking/", places),
    path("prizes/waive/", waive),
    path("prizes/award/", award),
    path(
        "prizes/coauthors/export/",
        route(get("Export the benchmark’s authors", File("text/csv")))(export_coauthors),
    ),
]
