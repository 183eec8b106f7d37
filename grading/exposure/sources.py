"""Who has seen a question, in any of its revisions, from the records that tell."""

from bisect import bisect_left
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from django.db.models import Min, QuerySet

from curation.models import Assignment, Question, ReleaseItem, Revision
from curation.models.errata import Referral
from curation.models.releases import Sample
from grading.models import Sighting
from stumper.accounts.models import Benchmark, User
from stumper.inference.models import Call, Job, ModelConfig

LONGEST_IMPORT = timedelta(hours=1)
QUESTION_OF_CALL = "attempt__problem__revision__question"


class Party(NamedTuple):
    kind: str
    name: str
    address: str


class Exposure(NamedTuple):
    question: int
    party: Party
    how: str
    at: datetime  # The first time.


Seen = tuple[int, int, str, datetime]  # The question, the person, how and when.
RESEARCHERS = Party("group", "Every researcher", "")


def exposures_of(benchmark: Benchmark, questions: QuerySet[Question]) -> Iterator[Exposure]:
    ids = questions.values("pk")
    seen = [*_in_their_work(ids), *_imports(benchmark, ids), *_exports(benchmark, ids)]
    people = User.objects.in_bulk({user for _, user, _, _ in seen})
    parties = {pk: Party("person", user.name, user.email) for pk, user in people.items()}
    yield from (Exposure(question, parties[user], how, at) for question, user, how, at in seen)
    yield from _releases(ids)
    yield from _calls(ids)


def _first(rows: QuerySet, question: str, ids: QuerySet, when: str, *others: str) -> Iterator[Any]:
    among = rows.filter(**{f"{question}__in": ids}).order_by()
    yield from among.values_list(question, *others).annotate(first=Min(when)).iterator(5000)


def _in_their_work(ids: QuerySet) -> Iterator[Seen]:
    written = Revision.objects.filter(question__author__isnull=False)
    shared = Revision.objects.filter(question__coauthors__isnull=False)
    for how, rows, question, person, when in (
        ("Author", written, "question", "question__author", "created_at"),
        ("Co-author", shared, "question", "question__coauthors__user", "created_at"),
        ("Reviewer", Assignment.objects.all(), "revision__question", "reviewer", "assigned_at"),
        ("Error report", Referral.objects.all(), "report__revision__question", "reviewer", "at"),
        ("Page, API or command", Sighting.objects.all(), "question", "user", "at"),
    ):
        yield from (
            (pk, user, how, at) for pk, user, at in _first(rows, question, ids, when, person)
        )


def _imports(benchmark: Benchmark, ids: QuerySet) -> Iterator[Seen]:
    """An import is logged as it ends, so a revision belongs to the next one after it."""
    events = benchmark.events.filter(kind="questions.imported", actor__isnull=False)
    imports = list(events.order_by("at").values_list("at", "actor"))
    revisions = Revision.objects.filter(question__in=ids, question__author=None)
    first: dict[tuple[int, int], datetime] = {}
    for question, at in revisions.order_by("pk").values_list("question", "created_at"):
        place = bisect_left(imports, (at, 0))
        if place < len(imports) and imports[place][0] - at < LONGEST_IMPORT:
            first.setdefault((question, imports[place][1]), at)
    yield from ((question, user, "Import", at) for (question, user), at in first.items())


def _exports(benchmark: Benchmark, ids: QuerySet) -> Iterator[Seen]:
    revisions = Revision.objects.filter(question__in=ids)
    kinds = ("questions.exported", "release.exported")
    events = benchmark.events.filter(kind__in=kinds, actor__isnull=False).order_by("pk")
    first: dict[tuple[int, int], datetime] = {}
    repeated = set()
    for event in events:
        user = event.actor_id or 0
        if event.kind == "questions.exported":
            shown = revisions.filter(created_at__lte=event.at)
        elif (user, event.subject) not in repeated:
            repeated.add((user, event.subject))
            shown = revisions.filter(release_items__release=int(event.subject.partition(":")[2]))
        else:
            continue
        for question in shown.values_list("question", flat=True):
            first.setdefault((question, user), event.at)
    yield from ((*key, "Export", at) for key, at in first.items())


def _releases(ids: QuerySet) -> Iterator[Exposure]:
    public = ReleaseItem.objects.filter(release__is_private=False)
    for how, rows in (("Public release", public), ("Sample", Sample.objects.all())):
        for question, at in _first(rows, "revision__question", ids, "release__sealed_at"):
            yield Exposure(question, RESEARCHERS, how, at)


def _calls(ids: QuerySet) -> Iterator[Exposure]:
    """Failed calls count: the question had been sent."""
    models = ModelConfig.objects.select_related("endpoint").in_bulk()
    others = ("model", "attempt__job__model", "attempt__job__purpose")
    known: dict[tuple[int, ...], tuple[Party, str]] = {}
    for row in _first(Call.objects.all(), QUESTION_OF_CALL, ids, "at", *others):
        if (key := row[1:-1]) not in known:
            known[key] = _receiver(models[key[0]], is_judge=key[0] != key[1], purpose=key[2])
        yield Exposure(row[0], *known[key], row[-1])


def _receiver(model: ModelConfig, *, is_judge: bool, purpose: int) -> tuple[Party, str]:
    endpoint = model.endpoint
    if not endpoint.base_url:
        return Party("provider", f"Whoever ran {model.model_id}", ""), "Imported predictions"
    role = "Judge" if is_judge else Job.Purpose(purpose).label
    how = f"{role}: {model}{', with web search' * model.searches_web}"
    return Party("provider", endpoint.name, urlsplit(endpoint.base_url).hostname or ""), how
