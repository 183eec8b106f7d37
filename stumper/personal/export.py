"""What a person has written, and what is kept about them. Others' work is left out."""

import json
from collections.abc import Iterator
from typing import Any

from django.apps import apps
from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import QuerySet

from curation.content import IMAGE_FIELDS
from curation.models import Amendment, Revision
from stumper.accounts.access import benchmarks_for
from stumper.accounts.models import User
from stumper.image_store import read_data_uri

IN = "benchmark__slug"
# Section: its table, the path from a row to the person, and the fields that are theirs to see.
SECTIONS = {
    "profile": ("accounts.User", "pk", "name email affiliation subjects joined_at last_login"),
    "addresses": ("account.EmailAddress", "user", "email verified"),
    "sign_in_services": ("socialaccount.SocialAccount", "user", "provider uid extra_data"),
    "second_factors": ("mfa.Authenticator", "user", "type created_at last_used_at"),
    "tokens": ("accounts.ApiToken", "user", "name scope created_at expires_at"),
    "roles": ("accounts.Membership", "user", f"{IN} role"),
    "suspensions": ("accounts.Suspension", "user", f"{IN} reason at"),
    "credentials": ("curation.Credentials", "user", f"{IN} degree"),
    "conflicts": ("curation.Conflict", "reviewer", f"{IN} party"),
    "terms_accepted": ("curation.Acceptance", "user", f"{IN} terms at"),
    "extensions": ("curation.Extension", "user", f"{IN} until"),
    "questions": (
        "curation.Revision",
        "question__author",
        f"question__{IN} question__uid question__state number text choices image "
        "image_description answer alternatives tolerance rationale rationale_image subject "
        "category language tags about_date variant_of created_at",
    ),
    "unfinished_questions": ("curation.Autosave", "user", f"{IN} values saved_at"),
    "coauthorships": ("curation.Coauthor", "user", f"question__{IN} question__uid share"),
    "disputes": ("curation.Dispute", "raised_by", "reason status response raised_at"),
    "error_reports": ("curation.Claim", "reporter", f"report__{IN} evidence proposed_key at"),
    "reviews": (
        "reviewers.Review",
        "assignment__reviewer",
        "assignment__revision assignment__round score feedback note at",
    ),
    "comments": ("reviewers.Comment", "writer", "revision text at"),
    "payout_details": ("reviewers.PayoutAccount", "person", f"{IN} method recipient"),
    "ledger": (
        "reviewers.LedgerEntry",
        "award__person",
        f"award__{IN} award award__reason award__currency kind owed paid payment__recipient at",
    ),
    "notices": ("notices.Notice", "user", "text at"),
    "activity": ("accounts.AuditEvent", "actor", f"{IN} kind at"),
}


def personal_data(user: User) -> Iterator[str]:
    """One JSON object, in pieces."""
    for place, (section, (table, path, fields)) in enumerate(SECTIONS.items()):
        yield f'{"," if place else "{"}\n"{section}": ['
        rows = apps.get_model(table).objects.filter(**{path: user.pk}).order_by("pk")
        if rows.model is Revision:
            rows = rows.exclude(pk__in=_corrections_hidden_from(user))
        for number, row in enumerate(rows.values(*fields.split()).iterator()):
            yield f"{',' if number else ''}\n  {json.dumps(_plain(row), cls=DjangoJSONEncoder)}"
        yield "]"
    yield "\n}\n"


def _corrections_hidden_from(user: User) -> QuerySet:
    """An author who has left a benchmark must not learn here how its keys have been mended."""
    corrections = Amendment.objects.filter(kind=Amendment.Kind.CORRECTED, question__author=user)
    return corrections.exclude(question__benchmark__in=benchmarks_for(user)).values("revision")


def _plain(row: dict[str, Any]) -> dict[str, Any]:
    def label(path: str) -> str:
        return "benchmark" if path.endswith(IN) else path.rpartition("__")[2]

    return {label(n): read_data_uri(v) if n in IMAGE_FIELDS else v for n, v in row.items()}
