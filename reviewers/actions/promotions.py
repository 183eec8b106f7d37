from django.db import transaction

from stumper.accounts.access import require_role, roles_of
from stumper.accounts.actions.benchmarks import lock_benchmark
from stumper.accounts.actions.members import set_roles
from stumper.accounts.models import Benchmark, Role, User
from stumper.errors import InputError
from stumper.notices.actions import notify


@transaction.atomic
def promote_reviewer(*, actor: User, benchmark: Benchmark, user: User) -> None:
    """Make them a senior reviewer as well, so that they keep their work in round 1."""
    lock_benchmark(benchmark)
    require_role(actor, benchmark, Role.ORGANISER)
    roles = roles_of(user, benchmark)
    if Role.SENIOR_REVIEWER in roles:
        return
    if Role.REVIEWER not in roles:
        raise InputError(f"{user} is not a reviewer.")
    set_roles(actor=actor, benchmark=benchmark, user=user, roles={*roles, Role.SENIOR_REVIEWER})
    notify([user.pk], benchmark, "You are now a senior reviewer.", "review-queue")
