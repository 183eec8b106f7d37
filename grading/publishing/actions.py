"""Nothing is shown to visitors until an organiser publishes it here."""

from dataclasses import asdict
from typing import Any

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from grading.exports.typesetting import Table
from grading.models import Publication
from stumper.accounts.access import require_role
from stumper.accounts.audit import record
from stumper.accounts.models import Benchmark, Role, User


@transaction.atomic
def publish_table(*, actor: User, benchmark: Benchmark, title: str, table: Table) -> Publication:
    require_role(actor, benchmark, Role.ORGANISER)
    publication = benchmark.publications.create(
        title=title, table=asdict(table), published_by=actor
    )
    record(actor, "leaderboard.published", publication, title=title)
    return publication


@transaction.atomic
def withdraw(*, actor: User, publication: Publication) -> None:
    require_role(actor, publication.benchmark, Role.ORGANISER)
    standing = Publication.objects.filter(pk=publication.pk, withdrawn_at=None)
    if standing.update(withdrawn_at=timezone.now()):
        record(actor, "leaderboard.withdrawn", publication)
    publication.refresh_from_db()


def describe_publication(publication: Publication) -> dict[str, Any]:
    withdrawn = publication.withdrawn_at
    return {
        "id": publication.pk,
        "title": publication.title,
        "path": reverse("public-leaderboard", args=[publication.benchmark.slug, publication.pk]),
        "published_at": publication.published_at.isoformat(),
        "withdrawn_at": withdrawn and withdrawn.isoformat(),
        "table": publication.table,
    }
