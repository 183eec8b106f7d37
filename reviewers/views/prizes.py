from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from curation.access import questions_for
from reviewers.access import money as access
from reviewers.actions import prizes as actions
from reviewers.forms.prizes import EntryForm, RankForm, TiersForm
from reviewers.models import PrizePlan
from reviewers.money import to_major
from reviewers.ranking import fingerprint, ranking
from stumper.accounts.access import SignedInRequest, benchmark_view
from stumper.accounts.models import Benchmark, Role
from stumper.errors import InputError
from stumper.tables import csv_lines
from stumper.web import announcing, bind, download, errors_on, paginate


@benchmark_view()
def prizes(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    plan = PrizePlan.of(benchmark)
    if Role.ORGANISER in request.roles and not plan.awarded_at:
        return _ranking_page(request, plan)
    awards = access.awards_for(request.user, benchmark)
    listed = access.with_balances(awards).select_related("person", "question__current")
    context = {
        "plan": plan,
        "totals": access.totals_of(awards),
        "page": paginate(request, listed.order_by("rank")),
    }
    return render(request, "reviewers/awards.html", context)


def _ranking_page(request: SignedInRequest, plan: PrizePlan) -> HttpResponse:
    places = ranking(plan)
    page = paginate(request, places)
    shown = questions_for(request.user, plan.benchmark).in_bulk([p.question_id for p in page])
    context = {
        "plan": plan,
        "page": page,
        "rows": [(place, shown[place.question_id]) for place in page],
        "winners": sum(bool(place.prize) for place in places),
        "total": sum(place.prize for place in places),
        "fingerprint": fingerprint(plan, places),
    }
    return render(request, "reviewers/ranking.html", context)


@benchmark_view(Role.ORGANISER)
def tiers(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    plan = PrizePlan.of(benchmark)
    form = bind(TiersForm, request, currency=plan.currency, tiers=plan.tiers)
    if form.is_valid():
        with errors_on(form):
            currency = form.cleaned_data["currency"]
            actions.set_prize_tiers(
                actor=request.user, benchmark=benchmark, currency=currency, tiers=form.tiers()
            )
            messages.success(request, "Prize tiers saved.")
            return redirect("prizes", benchmark.slug)
    return render(request, "reviewers/tiers.html", {"form": form})


@require_POST
@benchmark_view(Role.ORGANISER)
def rank(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    form = bind(RankForm, request)
    with announcing(request, "Ranking changed."):
        if not form.is_valid():
            raise InputError("A rank is a whole number from 1 up.")
        actions.move_to_rank(actor=request.user, benchmark=benchmark, **form.cleaned_data)
    return redirect("prizes", benchmark.slug)


@require_POST
@benchmark_view(Role.ORGANISER)
def award_all(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    with announcing(request, "The prizes are awarded, and entered in the ledger as owed."):
        shown = request.POST.get("shown", "")
        actions.award_prizes(actor=request.user, benchmark=benchmark, shown=shown)
    return redirect("prizes", benchmark.slug)


@benchmark_view()
def award(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    awards = access.awards_for(request.user, benchmark)
    found = get_object_or_404(access.with_balances(awards), pk=pk)
    form = bind(EntryForm, request)
    if form.is_valid():
        with errors_on(form):
            entry = actions.add_entry(actor=request.user, award=found, **form.cleaned_data)
            messages.success(request, f"Entered in the ledger: {entry.get_kind_display().lower()}.")
            return redirect("award", benchmark.slug, pk)
    context = {"award": found, "form": form, "entries": found.entries.order_by("pk")}
    return render(request, "reviewers/award.html", context)


@benchmark_view()
def export_ledger(request: SignedInRequest, benchmark: Benchmark) -> HttpResponseBase:
    entries = access.entries_of(access.awards_for(request.user, benchmark))
    header = ("entry", "at", "kind", "award", "name", "email", "owed", "paid", "currency", "note")
    rows = (
        (
            *(entry.pk, entry.at.isoformat(timespec="seconds"), entry.kind, entry.award_id),
            *(entry.award.person.name, entry.award.person.email),
            *(to_major(amount, entry.award.currency) for amount in (entry.owed, entry.paid)),
            *(entry.award.currency, entry.note),
        )
        for entry in entries.select_related("award__person").order_by("pk")
    )
    return download(csv_lines(header, rows), f"{benchmark.slug}-ledger.csv", "text/csv")
