"""Who may see money: organisers all of it, and everyone else their own."""

from functools import wraps
from typing import Any, NamedTuple

from django.db.models import Count, OuterRef, QuerySet, Subquery, Sum
from django.http import Http404, HttpResponseBase

from curation.models import Assignment
from reviewers.ledger import Kind
from reviewers.models import Award, LedgerEntry, PrizePlan
from reviewers.models.payouts import Batch, Payment, PayoutAccount
from stumper.accounts.access import SignedInRequest, View, benchmark_view, roles_of
from stumper.accounts.models import Benchmark, Role, User


def payee_view(view: View) -> View:
    """For members, and for anyone with an award: losing a role cancels no debt."""
    for_members = benchmark_view()(view)

    @wraps(view)
    def checked(request: SignedInRequest, slug: str, **arguments: Any) -> HttpResponseBase:
        owing = Benchmark.objects.filter(slug=slug, awards__person=request.user).first()
        if not owing or roles_of(request.user, owing):
            return for_members(request, slug, **arguments)
        request.benchmark, request.roles = owing, set()
        return view(request, owing, **arguments)

    return checked


def awards_for(user: User, benchmark: Benchmark) -> QuerySet[Award]:
    awards: QuerySet[Award] = benchmark.awards.all()
    return awards if Role.ORGANISER in roles_of(user, benchmark) else awards.filter(person=user)


def accounts_for(user: User, benchmark: Benchmark) -> QuerySet[PayoutAccount]:
    accounts = benchmark.payout_accounts.all()
    return accounts if Role.ORGANISER in roles_of(user, benchmark) else accounts.filter(person=user)


def with_balances(awards: QuerySet[Award]) -> QuerySet[Award]:
    return awards.annotate(owed=Sum("entries__owed"), paid=Sum("entries__paid"))


def with_state(rows: QuerySet[Any]) -> QuerySet[Any]:
    """Awards or payments, each with the kind of its last entry as `state`."""
    entries = LedgerEntry.objects.filter(**{rows.model._meta.model_name: OuterRef("pk")})
    state = Subquery(entries.order_by("-number").values("kind")[:1])
    annotated: QuerySet[Any] = rows.annotate(state=state)
    return annotated


def entries_of(awards: QuerySet[Award]) -> QuerySet[LedgerEntry]:
    entries: QuerySet[LedgerEntry] = LedgerEntry.objects.filter(award__in=awards)
    return entries


def last_entries(awards: QuerySet[Award]) -> QuerySet[LedgerEntry]:
    """Each award's newest entry, which is its state."""
    newest = LedgerEntry.objects.filter(award=OuterRef("award")).order_by("-number")
    entries = entries_of(awards).filter(number=Subquery(newest.values("number")[:1]))
    return entries.select_related("award").order_by("award")


def totals_of(awards: QuerySet[Award]) -> dict[str, int]:
    return entries_of(awards).aggregate(owed=Sum("owed", default=0), paid=Sum("paid", default=0))


class Pool(NamedTuple):
    owed: int
    paid: int
    reserved: int
    free: int


def pool_of(plan: PrizePlan) -> Pool:
    totals = totals_of(plan.benchmark.awards.all())
    free = plan.pool - plan.reserved - sum(totals.values())
    return Pool(**totals, reserved=plan.reserved, free=free)


def batches_of(benchmark: Benchmark) -> QuerySet[Any]:
    sums = {"size": Count("payments"), "total": Sum("payments__award__amount")}
    batches: QuerySet[Any] = benchmark.batches.annotate(**sums)
    return batches


def payments_in(batch: Batch) -> QuerySet[Any]:
    """Each with its state, and with its person's payout details as they are now."""
    account = batch.benchmark.payout_accounts.filter(person=OuterRef("award__person"))
    payments: QuerySet[Any] = with_state(batch.payments.select_related("award__person")).annotate(
        recipient_now=Subquery(account.values("recipient")),
        details_changed_at=Subquery(account.values("changed_at")),
    )
    return payments


def get_payee(benchmark: Benchmark, pk: int) -> User:
    """Somebody who has left the benchmark may still be owed money."""
    ties = (benchmark.memberships.filter(user=pk), benchmark.awards.filter(person=pk))
    if not any(rows.exists() for rows in ties):
        raise Http404
    return User.objects.get(pk=pk)


def open_payments(benchmark: Benchmark) -> QuerySet[Payment]:
    payments = Payment.objects.filter(batch__benchmark=benchmark)
    return with_state(payments).filter(state=Kind.BATCHED)


def unpaid_reviews(benchmark: Benchmark) -> QuerySet[Assignment]:
    """Finished ones, in either round or in an audit."""
    finished = (Assignment.Status.SCORED, Assignment.Status.UNSURE)
    return Assignment.objects.filter(
        revision__question__benchmark=benchmark, status__in=finished, pay__isnull=True
    )
