import secrets
from collections.abc import Collection
from datetime import timedelta

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils import timezone

from stumper.accounts.access import live_invitations, require_role, roles_of
from stumper.accounts.actions.benchmarks import lock_benchmark
from stumper.accounts.audit import events_of, record
from stumper.accounts.models import Benchmark, Invitation, Membership, Role, User, hash_token
from stumper.errors import InputError


def _require_known(roles: Collection[str]) -> None:
    if unknown := sorted(set(roles) - set(Role.values)):
        raise InputError(f"There is no role named {unknown[0]!r}.")


def _refuse_if_suspended(user: User, benchmark: Benchmark) -> None:
    if benchmark.suspensions.filter(user=user).exists():
        raise InputError(f"{user} is suspended from {benchmark}, until an organiser lifts that.")


@transaction.atomic
def set_roles(*, actor: User, benchmark: Benchmark, user: User, roles: Collection[str]) -> None:
    """Give a person exactly these roles. With none, they leave the benchmark."""
    lock_benchmark(benchmark)
    require_role(actor, benchmark, Role.ORGANISER)
    _require_known(roles)
    _refuse_if_suspended(user, benchmark)
    benchmark.memberships.filter(user=user).exclude(role__in=roles).delete()
    for role in roles:
        Membership.objects.get_or_create(benchmark=benchmark, user=user, role=role)
    if not benchmark.memberships.filter(role=Role.ORGANISER).exists():
        raise InputError("A benchmark needs an organiser. Make someone else one first.")
    if Role.ORGANISER not in roles:
        # Otherwise a former organiser could let themselves back in.
        benchmark.invitations.filter(created_by=user).update(uses_left=0)
    record(actor, "roles.set", benchmark, user=user.pk, roles=sorted(roles))


@transaction.atomic
def join_benchmark(*, actor: User, benchmark: Benchmark) -> None:
    """Join an open benchmark as a contributor or, as the administrator, any as an organiser."""
    if not (actor.is_administrator or benchmark.is_open):
        raise PermissionDenied
    role = Role.ORGANISER if actor.is_administrator else Role.CONTRIBUTOR
    if role in roles_of(actor, benchmark):
        return
    lock_benchmark(benchmark)
    _refuse_if_suspended(actor, benchmark)
    invited = {"is_invited": actor.is_administrator}
    if benchmark.memberships.get_or_create(user=actor, role=role, defaults=invited)[1]:
        record(actor, "benchmark.joined", benchmark, role=role)


@transaction.atomic
def suspend_member(*, actor: User, benchmark: Benchmark, user: User, reason: str) -> None:
    """Take every role away for now. The person is shown the reason, and their work stays."""
    lock_benchmark(benchmark)
    require_role(actor, benchmark, Role.ORGANISER)
    _refuse_if_suspended(user, benchmark)
    if user.is_administrator:
        raise InputError("The site's administrator cannot be suspended.")
    if Role.ORGANISER in roles_of(user, benchmark):
        raise InputError("An organiser cannot be suspended. Take that role away first.")
    held = benchmark.memberships.filter(user=user)
    kept = list(held.values("role", "is_invited"))
    benchmark.suspensions.create(user=user, reason=reason, memberships=kept)
    held.delete()
    record(actor, "member.suspended", benchmark, user=user.pk, reason=reason)


@transaction.atomic
def reinstate_member(*, actor: User, benchmark: Benchmark, user: User) -> None:
    lock_benchmark(benchmark)
    require_role(actor, benchmark, Role.ORGANISER)
    if not (suspension := benchmark.suspensions.filter(user=user).first()):
        raise InputError(f"{user} is not suspended.")
    for membership in suspension.memberships:
        benchmark.memberships.create(user=user, **membership)
    suspension.delete()
    record(actor, "member.reinstated", benchmark, user=user.pk)


@transaction.atomic
def create_invitation(*, actor: User, benchmark: Benchmark, role: str, uses: int, days: int) -> str:
    """Return the link's token. Only its hash is kept."""
    lock_benchmark(benchmark)  # Or a link could outlive its maker's role.
    require_role(actor, benchmark, Role.ORGANISER)
    _require_known([role])
    token = secrets.token_urlsafe(24)
    invitation = Invitation.objects.create(
        benchmark=benchmark,
        role=role,
        token_hash=hash_token(token),
        uses_left=uses,
        expires_at=timezone.now() + timedelta(days=days),
        created_by=actor,
    )
    record(actor, "invitation.created", invitation, role=role, uses=uses)
    return token


@transaction.atomic
def revoke_invitation(*, actor: User, invitation: Invitation) -> None:
    require_role(actor, invitation.benchmark, Role.ORGANISER)
    Invitation.objects.filter(pk=invitation.pk).update(uses_left=0)
    record(actor, "invitation.revoked", invitation)


@transaction.atomic
def accept_invitation(*, actor: User, invitation: Invitation) -> None:
    lock_benchmark(invitation.benchmark)
    live = live_invitations().select_for_update().filter(pk=invitation.pk).first()
    _refuse_if_suspended(actor, invitation.benchmark)
    held = invitation.benchmark.memberships
    if held.filter(user=actor, role=invitation.role, is_invited=True).exists():
        return
    if live is None:
        raise InputError("This invitation has been used up or has expired.")
    # Otherwise someone who was removed could come back by a link that has uses left.
    if events_of(live).filter(kind="invitation.accepted", actor=actor).exists():
        raise InputError("You have used this invitation before. Ask an organiser for another.")
    live.uses_left -= 1
    live.save(update_fields=["uses_left"])
    held.update_or_create(user=actor, role=live.role, defaults={"is_invited": True})
    record(actor, "invitation.accepted", live, role=live.role)
