import secrets

from django.db import transaction

from stumper.accounts.audit import record
from stumper.accounts.models import ApiToken, User, hash_token


def update_profile(*, actor: User, name: str, affiliation: str, subjects: str) -> None:
    User.objects.filter(pk=actor.pk).update(name=name, affiliation=affiliation, subjects=subjects)


@transaction.atomic
def create_api_token(*, actor: User, name: str) -> str:
    """Return the token. Only its hash is kept."""
    token = f"stumper_{secrets.token_urlsafe(32)}"
    row = ApiToken.objects.create(user=actor, name=name, token_hash=hash_token(token))
    record(actor, "token.created", row)
    return token


@transaction.atomic
def revoke_api_token(*, actor: User, token_id: int) -> None:
    if actor.api_tokens.filter(pk=token_id).delete()[0]:
        record(actor, "token.revoked", actor, token=token_id)
