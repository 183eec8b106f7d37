from datetime import datetime

from django.db import transaction

from curation.access import find_writer
from curation.call import standing_of
from curation.models.call import Acceptance, CallPolicy
from stumper.accounts.access import require_role
from stumper.accounts.audit import record
from stumper.accounts.models import Benchmark, Role, User
from stumper.errors import InputError
from stumper.notices.actions import notify


@transaction.atomic
def set_call(*, actor: User, benchmark: Benchmark, deadline: datetime | None, terms: str) -> None:
    require_role(actor, benchmark, Role.ORGANISER)
    CallPolicy.objects.update_or_create(
        benchmark=benchmark, defaults={"deadline": deadline, "terms": terms}
    )
    record(actor, "call.set", benchmark, deadline=deadline and deadline.isoformat())


@transaction.atomic
def extend_deadline(*, actor: User, benchmark: Benchmark, email: str, until: datetime) -> None:
    require_role(actor, benchmark, Role.ORGANISER)
    if not (user := find_writer(benchmark, email)):
        raise InputError("No contributor here has that address. An organiser can invite them.")
    if (deadline := CallPolicy.of(benchmark).deadline) is None:
        raise InputError("There is no deadline to extend.")
    if until <= deadline and not benchmark.extensions.filter(user=user).exists():
        raise InputError(f"Give a time after the deadline, {deadline:%d %B %Y at %H:%M} UTC.")
    benchmark.extensions.update_or_create(user=user, defaults={"until": until})
    record(actor, "deadline.extended", benchmark, user=user.pk, until=until.isoformat())
    text = f"Your deadline is now {max(until, deadline):%d %B %Y at %H:%M} UTC."
    notify([user.pk], benchmark, text, "guidelines")


@transaction.atomic
def accept_terms(*, actor: User, benchmark: Benchmark, shown: str) -> None:
    """Accept the terms whose fingerprint is `shown`."""
    standing = standing_of(actor, benchmark)
    if shown != standing.fingerprint:
        raise InputError("The terms changed while you were reading. Please read them again.")
    if standing.must_accept:
        accepted = Acceptance.objects.create(benchmark=benchmark, user=actor, terms=standing.terms)
        record(actor, "terms.accepted", accepted)
