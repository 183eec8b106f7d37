"""Recording who is shown a secret question.

It is noted where questions are read from the database, so a new page or command cannot forget to.
"""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from django.db.models import Exists, OuterRef
from django.db.models.signals import post_init
from django.http import HttpRequest, HttpResponseBase

from curation.models import Assignment, ReleaseItem, Revision
from grading.models import Sighting
from stumper.bulk import batches
from stumper.inference.models import Problem

Respond = Callable[[HttpRequest], HttpResponseBase]
READ: ContextVar[set[int]] = ContextVar("revisions read for this request or command")


def _note(instance: Problem, **others: Any) -> None:
    if (read := READ.get(None)) is not None and instance.pk and "text" in instance.__dict__:
        read.add(instance.pk)


post_init.connect(_note, sender=Problem)
post_init.connect(_note, sender=Revision)


@contextmanager
def watching() -> Iterator[set[int]]:
    """Gathers the ids of the revisions that are read meanwhile."""
    read: set[int] = set()
    token = READ.set(read)
    try:
        yield read
    finally:
        READ.reset(token)


def record_sightings(respond: Respond) -> Respond:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        with watching() as read:
            response = respond(request)
        if read and response.status_code < 300 and request.user.pk:
            note_sightings(request.user.pk, read)
        return response

    return middleware


def note_sightings(user: int, read: Collection[int]) -> None:
    """Leave out what other records tell already. Most requests then write nothing."""
    this = OuterRef("pk")
    news = Revision.objects.exclude(question__author=user).filter(
        ~Exists(ReleaseItem.objects.filter(revision=this, release__is_private=False)),
        ~Exists(Assignment.objects.filter(revision=this, reviewer=user)),
        ~Exists(Sighting.objects.filter(question=OuterRef("question"), user=user)),
    )
    for batch in batches(read):
        questions = set(news.filter(pk__in=batch).values_list("question", flat=True))
        sightings = [Sighting(question_id=pk, user_id=user) for pk in sorted(questions)]
        Sighting.objects.bulk_create(sightings, ignore_conflicts=True)
