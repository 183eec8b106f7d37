"""The prize plan and the ranking."""

from collections import Counter

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.views.decorators.http import require_POST

from curation.access import questions_for
from curation.models import State
from reviewers.access.money import payee_view
from reviewers.actions import prizes as actions
from reviewers.credits import coauthor_list
from reviewers.forms.prizes import RankForm, TiersForm
from reviewers.models import PrizePlan
from reviewers.ranking import fingerprint, ranking, winnings
from reviewers.views.ledger import statement_page
from stumper.accounts.access import SignedInRequest, benchmark_view
from stumper.accounts.models import Benchmark, Role, User
from stumper.errors import InputError
from stumper.web import announcing, bind, download, errors_on, paginate

UNDECIDED = (State.ROUND_1, State.ROUND_2, State.AWAITING_APPROVAL)


@payee_view
def prizes(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    if Role.ORGANISER not in request.roles:
        return statement_page(request, request.user)
    plan = PrizePlan.of(benchmark)
    return redirect("awards", benchmark.slug) if plan.awarded_at else _ranking_page(request, plan)


def _ranking_page(request: SignedInRequest, plan: PrizePlan) -> HttpResponse:
    places = ranking(plan)
    page, won = paginate(request, places), winnings(places)
    shown = questions_for(request.user, plan.benchmark).in_bulk([p.question_id for p in page])
    people = User.objects.in_bulk({*won, *(person for place in page for person in place.shares)})
    context = {
        "plan": plan,
        "page": page,
        "rows": [
            {
                "place": place,
                "question": shown[place.question_id],
                "people": [(people[k], n, place.amounts.get(k)) for k, n in place.shares.items()],
            }
            for place in page
        ],
        "filled": list(Counter(place.prize for place in places if place.prize).items()),
        "winners": [(people[pk], amount) for pk, amount in won.most_common()],
        "total": won.total(),
        "left": plan.tiers_total - won.total(),
        "own": won[request.user.pk],
        "undecided": plan.benchmark.questions.filter(state__in=UNDECIDED).count(),
        "fingerprint": fingerprint(plan, places),
    }
    return render(request, "reviewers/ranking.html", context)


@benchmark_view(Role.ORGANISER)
def tiers(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    plan = PrizePlan.of(benchmark)
    form = bind(TiersForm, request, plan=plan)
    if form.is_valid():
        with errors_on(form):
            values = form.in_minor_units()
            actions.set_prize_tiers(actor=request.user, benchmark=benchmark, **values)
            messages.success(request, "Prize tiers saved.")
            return redirect("prizes", benchmark.slug)
    return render(request, "reviewers/tiers.html", {"form": form, "plan": plan})


@require_POST
@benchmark_view(Role.ORGANISER)
def rank(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    form = bind(RankForm, request)
    with announcing(request, "Ranking changed."):
        if not form.is_valid():
            raise InputError("A rank is a whole number from 1 up.")
        actions.move_to_rank(actor=request.user, benchmark=benchmark, **form.cleaned_data)
    query = urlencode({"page": request.POST.get("page", 1)})
    return redirect(f"{reverse('prizes', args=[benchmark.slug])}?{query}")


@require_POST
@benchmark_view(Role.ORGANISER)
def waive(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    with announcing(request, "You have given up your prizes. Check the ranking again."):
        actions.waive_prizes(actor=request.user, benchmark=benchmark)
    return redirect("prizes", benchmark.slug)


@require_POST
@benchmark_view(Role.ORGANISER)
def award_all(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    with announcing(request, "The prizes are awarded, and entered in the ledger as owed."):
        shown = request.POST.get("shown", "")
        actions.award_prizes(actor=request.user, benchmark=benchmark, shown=shown)
    return redirect("prizes", benchmark.slug)


@benchmark_view(Role.ORGANISER)
def export_coauthors(request: SignedInRequest, benchmark: Benchmark) -> HttpResponseBase:
    return download(coauthor_list(benchmark), f"{benchmark.slug}-coauthors.csv", "text/csv")
