"""Recording who is shown a secret question.

It is noted where questions are read from the database, so a new page or command cannot forget to.
"""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from django.db import connection
from django.db.models.signals import post_init
from django.http import HttpRequest, HttpResponseBase

from curation.models import Revision
from grading.models import Sighting
from stumper.batching import batches
from stumper.bulk import among
from stumper.inference.models import Problem

Respond = Callable[[HttpRequest], HttpResponseBase]
READ: ContextVar[set[int]] = ContextVar("revisions read for this request or command")
# Plain SQL: nearly every request asks this, and the ORM took ten times as long to write it.
NEWS = """
    SELECT q.id FROM curation_revision AS r JOIN curation_question AS q ON q.id = r.question_id
    WHERE COALESCE(q.author_id, 0) != %(user)s
    AND NOT EXISTS (SELECT 1 FROM grading_sighting WHERE question_id = q.id AND user_id = %(user)s)
    AND NOT EXISTS (
        SELECT 1 FROM curation_assignment
        WHERE revision_id = r.problem_ptr_id AND reviewer_id = %(user)s
    )
    AND NOT EXISTS (
        SELECT 1 FROM curation_releaseitem JOIN curation_release AS whole ON whole.id = release_id
        WHERE revision_id = r.problem_ptr_id AND NOT whole.is_private
    )
"""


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
    for batch in batches(read):
        with connection.cursor() as cursor:
            cursor.execute(f"{NEWS} AND {among('r.problem_ptr_id', batch)}", {"user": user})
            questions = {pk for (pk,) in cursor.fetchall()}
        sightings = [Sighting(question_id=pk, user_id=user) for pk in sorted(questions)]
        Sighting.objects.bulk_create(sightings, ignore_conflicts=True)
