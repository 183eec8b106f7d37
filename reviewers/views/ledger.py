"""Awards, their entries, rewards and statements."""

from django.contrib import messages
from django.db.models import Count, F, Max, Q, QuerySet, Sum
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from reviewers.access import money as access
from reviewers.actions import ledger as actions
from reviewers.actions.payouts import set_payout_details
from reviewers.actions.rewards import pay_for_reviews, reward_report
from reviewers.forms.prizes import ApprovalForm, EntryForm, PayoutDetailsForm, RewardForm
from reviewers.ledger import BOUNCED, NEW, Kind
from reviewers.models import Award, PrizePlan
from reviewers.payout_files import ledger_file
from stumper.accounts.access import SignedInRequest, benchmark_view
from stumper.accounts.audit import events_of
from stumper.accounts.models import Benchmark, Role, User
from stumper.errors import InputError
from stumper.web import announcing, bind, download, errors_on, paginate, search_term


def _listed(awards: QuerySet[Award]) -> QuerySet[Award]:
    related = awards.select_related("person", "question__current")
    return access.with_state(related).order_by(F("rank").asc(nulls_last=True), "pk")


@benchmark_view(Role.ORGANISER)
def awards(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    plan, found = PrizePlan.of(benchmark), access.awards_for(request.user, benchmark)
    # Read first: an entry that arrives while the page is built is then left out of an approval.
    newest = access.entries_of(found).aggregate(pk=Max("pk"))["pk"]
    lasts = access.last_entries(found)
    counts = dict(lasts.order_by().values_list("kind").annotate(Count("pk")))
    others = lasts.exclude(award__person=request.user)
    sums = {"count": Count("pk"), "amount": Sum("award__amount")}
    listed = _listed(found)
    if (state := request.GET.get("state")) in counts:
        listed = listed.filter(Q(state=state))
    if term := search_term(request):
        listed = listed.filter(Q(person__name__icontains=term) | Q(person__email__icontains=term))
    context = {
        "plan": plan,
        "pool": access.pool_of(plan),
        "states": [(kind, counts[kind]) for kind in Kind if kind in counts],
        "new": others.filter(kind__in=NEW).aggregate(**sums),
        "bounced": others.filter(kind__in=BOUNCED).aggregate(**sums),
        "newest_entry": newest,
        "page": paginate(request, listed),
    }
    return render(request, "reviewers/awards.html", context)


@require_POST
@benchmark_view(Role.ORGANISER)
def approve(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    form = bind(ApprovalForm, request)
    with announcing(request, "Approved. They can now go into a batch, under Payouts."):
        if not form.is_valid():
            raise InputError("Nothing was approved. Try again.")
        actions.approve_awards(actor=request.user, benchmark=benchmark, **form.cleaned_data)
    return redirect("awards", benchmark.slug)


@access.payee_view
def award(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    visible = access.awards_for(request.user, benchmark)
    found = get_object_or_404(access.with_balances(visible), pk=pk)
    entries = list(found.entries.select_related("payment", "actor").order_by("number"))
    form = bind(EntryForm, request, last=entries[-1])
    if form.is_valid():
        with errors_on(form):
            entry = actions.add_entry(actor=request.user, award=found, **form.cleaned_data)
            messages.success(request, f"Entered in the ledger: {entry.get_kind_display().lower()}.")
            return redirect("award", benchmark.slug, pk)
    context = {"award": found, "form": form, "entries": entries, "state": entries[-1].kind}
    return render(request, "reviewers/award.html", context)


@benchmark_view(Role.ORGANISER)
def rewards(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    form = bind(RewardForm, request, benchmark=benchmark)
    if form.is_valid():
        with errors_on(form):
            given = reward_report(actor=request.user, **form.cleaned_data)
            messages.success(request, "The reward is entered in the ledger as owed.")
            return redirect("award", benchmark.slug, given.pk)
    plan, own = PrizePlan.of(benchmark), Q(reviewer=request.user)
    due = access.unpaid_reviews(benchmark).aggregate(
        own=Count("pk", filter=own), others=Count("pk", filter=~own)
    )
    context = {
        "form": form,
        "plan": plan,
        "pool": access.pool_of(plan),
        "due": due | {"amount": due["others"] * plan.review_pay},
    }
    return render(request, "reviewers/rewards.html", context)


@require_POST
@benchmark_view(Role.ORGANISER)
def review_pay(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    with announcing(request, "The review pay is entered in the ledger as owed."):
        pay_for_reviews(actor=request.user, benchmark=benchmark)
    return redirect("rewards", benchmark.slug)


def statement_page(request: SignedInRequest, person: User) -> HttpResponse:
    benchmark = request.benchmark
    account = access.accounts_for(request.user, benchmark).filter(person=person).first()
    initial = {"method": account.method, "recipient": account.recipient} if account else {}
    form = bind(PayoutDetailsForm, request, initial=initial)
    if person == request.user and form.is_valid():
        with errors_on(form):
            set_payout_details(actor=person, benchmark=benchmark, **form.cleaned_data)
            messages.success(request, "Payout details saved.")
            return redirect("own-statement", benchmark.slug)
    theirs = access.awards_for(request.user, benchmark).filter(person=person)
    misdirected = access.open_payments(benchmark).filter(award__in=theirs)
    context = {
        "plan": PrizePlan.of(benchmark),
        "person": person,
        "totals": access.totals_of(theirs),
        "page": paginate(request, _listed(theirs)),
        "form": form,
        "account": account,
        "changes": events_of(account).reverse()[:10] if account else [],
        "has_old_details": account and misdirected.exclude(recipient=account.recipient).exists(),
    }
    return render(request, "reviewers/statement.html", context)


@access.payee_view
def own_statement(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    return statement_page(request, request.user)


@benchmark_view(Role.ORGANISER)
def statement(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    return statement_page(request, access.get_payee(benchmark, pk))


@access.payee_view
def export_ledger(request: SignedInRequest, benchmark: Benchmark) -> HttpResponseBase:
    found = access.awards_for(request.user, benchmark)
    if (person := request.GET.get("person", "")).isdecimal():
        found = found.filter(person__pk=int(person[:18]))
    return download(ledger_file(found), f"{benchmark.slug}-ledger.csv", "text/csv")
