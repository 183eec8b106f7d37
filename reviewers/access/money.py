"""Who may see money."""

from django.db.models import QuerySet, Sum

from reviewers.models import Award, LedgerEntry
from stumper.accounts.access import roles_of
from stumper.accounts.models import Benchmark, Role, User


def awards_for(user: User, benchmark: Benchmark) -> QuerySet[Award]:
    awards: QuerySet[Award] = benchmark.awards.all()
    return awards if Role.ORGANISER in roles_of(user, benchmark) else awards.filter(person=user)


def with_balances(awards: QuerySet[Award]) -> QuerySet[Award]:
    return awards.annotate(owed=Sum("entries__owed"), paid=Sum("entries__paid"))


def entries_of(awards: QuerySet[Award]) -> QuerySet[LedgerEntry]:
    entries: QuerySet[LedgerEntry] = LedgerEntry.objects.filter(award__in=awards)
    return entries


def totals_of(awards: QuerySet[Award]) -> dict[str, int]:
    return entries_of(awards).aggregate(owed=Sum("owed", default=0), paid=Sum("paid", default=0))
