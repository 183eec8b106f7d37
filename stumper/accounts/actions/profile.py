import secrets
from datetime import timedelta

from allauth.mfa.models import Authenticator
from django.db import transaction
from django.utils import timezone

from stumper.accounts.access import require_administrator
from stumper.accounts.audit import record
from stumper.accounts.models import Benchmark, User, hash_token
from stumper.errors import InputError


def update_profile(*, actor: User, name: str, affiliation: str, subjects: str) -> None:
    User.objects.filter(pk=actor.pk).update(name=name, affiliation=affiliation, subjects=subjects)


@transaction.atomic
def create_api_token(
    *,
    actor: User,
    name: str,
    scope: str,
    benchmark: Benchmark | None = None,
    days: int | None = None,
) -> str:
    """Return the token. Only its hash is kept."""
    token = f"stumper_{secrets.token_urlsafe(32)}"
    row = actor.api_tokens.create(
        name=name,
        token_hash=hash_token(token),
        scope=scope,
        benchmark=benchmark,
        expires_at=timezone.now() + timedelta(days=days) if days else None,
    )
    record(actor, "token.created", row, scope=scope)
    return token


@transaction.atomic
def revoke_api_token(*, actor: User, token_id: int) -> None:
    if actor.api_tokens.filter(pk=token_id).delete()[0]:
        record(actor, "token.revoked", actor, token=token_id)


@transaction.atomic
def remove_second_factor(*, actor: User, email: str) -> None:
    """For someone who has lost both their device and their recovery codes."""
    require_administrator(actor)
    user = User.objects.filter(email__iexact=email).first()
    if not (user and Authenticator.objects.filter(user=user).delete()[0]):
        raise InputError(f"No account with the address {email} has a second factor.")
    record(actor, "second_factor.removed", user)
