"""The records that tell who has seen a question, in any of its revisions."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator
from datetime import datetime, timedelta
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from django.db.models import Min, QuerySet

from curation.models import Assignment, Coauthor, ReleaseItem, Revision
from curation.models.errata import Referral
from curation.models.releases import Sample
from grading.models import Sighting
from stumper.accounts.models import Benchmark, User
from stumper.inference.models import Call, Job, ModelConfig

LONGEST_IMPORT = timedelta(hours=1)
CALL, SIGHTING = "Call", "Page, API or command"
BLIND_WAYS = ("Reviewer", "Error report", SIGHTING)
# How, and to whom: nobody in particular, a person's id, or the ids and purpose of a call.
Way = tuple[Any, ...]
Seen = tuple[int, Way, datetime]  # A question's id, and the first time.


class Party(NamedTuple):
    kind: str
    name: str
    address: str


class Records(NamedTuple):
    """Rows may come and go, but what one tells never changes."""

    how: str
    rows: QuerySet
    question: str  # This and the next two are paths from a row.
    when: str
    who: tuple[str, ...] = ()

    def read(self, ids: QuerySet, **among: int) -> Iterator[Seen]:
        rows = self.rows.filter(**{f"{self.question}__in": ids}, **among).order_by()
        return self._seen(rows.values_list(self.question, *self.who).annotate(first=Min(self.when)))

    def read_rows(self, **among: int) -> Iterator[Seen]:
        """For a few rows. A database that is told of the questions visits all of theirs."""
        return self._seen(
            self.rows.filter(**among).values_list(self.question, *self.who, self.when)
        )

    def _seen(self, rows: QuerySet) -> Iterator[Seen]:
        return ((row[0], (self.how, *row[1:-1]), row[-1]) for row in rows.iterator(5000))


def records() -> list[Records]:
    """Failed calls count: the question had been sent."""
    written = Revision.objects.filter(question__author__isnull=False)
    shared = Coauthor.objects.all()
    public = ReleaseItem.objects.filter(release__is_private=False)
    revised, reviewer = "revision__question", ("reviewer",)
    called = ("model", "attempt__job__model", "attempt__job__purpose")
    return [
        Records("Author", written, "question", "created_at", ("question__author",)),
        Records("Co-author", shared, "question", "question__revisions__created_at", ("user",)),
        Records("Reviewer", Assignment.objects.all(), revised, "assigned_at", reviewer),
        Records("Error report", Referral.objects.all(), f"report__{revised}", "at", reviewer),
        Records(SIGHTING, Sighting.objects.all(), "question", "at", ("user",)),
        Records("Public release", public, revised, "release__sealed_at"),
        Records("Sample", Sample.objects.all(), revised, "release__sealed_at"),
        Records(CALL, Call.objects.all(), f"attempt__problem__{revised}", "at", called),
    ]


Event = tuple[datetime, int, str, str]  # When, who, its kind and its subject.
Reader = Callable[[QuerySet], Iterable[Seen]]


def transfers(benchmark: Benchmark) -> list[tuple[list[Event], Reader]]:
    """Imports and exports: their entries in the audit log, and what follows from those."""
    kinds = ("questions.imported", "questions.exported", "release.exported")
    logged = benchmark.events.filter(kind__in=kinds, actor__isnull=False)
    events: list[Any] = sorted(logged.values_list("at", "actor", "kind", "subject"))
    imports = [event for event in events if event[2] == kinds[0]]
    exports = [event for event in events if event[2] != kinds[0]]
    return [(imports, partial(_imported, imports)), (exports, partial(_exported, exports))]


def _imported(imports: list[Event], ids: QuerySet) -> Iterator[Seen]:
    """An import is logged as it ends, so a revision belongs to the next one after it."""
    revisions = Revision.objects.filter(question__in=ids, question__author=None)
    first: dict[tuple[int, int], datetime] = {}
    for question, at in revisions.order_by("pk").values_list("question", "created_at"):
        place = bisect_left(imports, (at,))
        if place < len(imports) and imports[place][0] - at < LONGEST_IMPORT:
            first.setdefault((question, imports[place][1]), at)
    return ((question, ("Import", user), at) for (question, user), at in first.items())


def _exported(exports: list[Event], ids: QuerySet) -> Iterator[Seen]:
    revisions = Revision.objects.filter(question__in=ids)
    first: dict[tuple[int, int], datetime] = {}
    repeated = set()
    for at, user, kind, subject in exports:
        if kind == "questions.exported":
            shown = revisions.filter(created_at__lte=at)
        elif (user, subject) not in repeated:
            repeated.add((user, subject))
            shown = revisions.filter(release_items__release=int(subject.partition(":")[2]))
        else:
            continue
        for question in shown.values_list("question", flat=True):
            first.setdefault((question, user), at)
    return ((question, ("Export", user), at) for (question, user), at in first.items())


def blinded(seen: Iterable[Seen], own: Collection[int]) -> Iterator[Seen]:
    """An organiser must not learn here who reviewed a question that they wrote."""
    for question, way, at in seen:
        yield question, way[:1] if question in own and way[0] in BLIND_WAYS else way, at


def explained(ways: Collection[Way]) -> dict[Way, tuple[Party, str]]:
    """The party and the words for each, with the names that hold now."""
    ids = {way[1] for way in ways if len(way) == 2}
    named = User.objects.filter(pk__in=ids).values_list("pk", "name", "email")
    people = {pk: Party("person", name, email) for pk, name, email in named}
    models = ModelConfig.objects.select_related("endpoint").in_bulk()

    def explain(how: str, *who: int) -> tuple[Party, str]:
        if how == CALL:
            return _receiver(models[who[0]], is_judge=who[0] != who[1], purpose=who[2])
        group = "Not named on your own question" if how in BLIND_WAYS else "Every researcher"
        return people[who[0]] if who else Party("group", group, ""), how

    return {way: explain(*way) for way in ways}


def _receiver(model: ModelConfig, *, is_judge: bool, purpose: int) -> tuple[Party, str]:
    endpoint = model.endpoint
    if not endpoint.base_url:
        return Party("provider", f"Whoever ran {model.model_id}", ""), "Imported predictions"
    role = "Judge" if is_judge else Job.Purpose(purpose).label
    how = f"{role}: {model}{', with web search' * model.searches_web}"
    return Party("provider", endpoint.name, urlsplit(endpoint.base_url).hostname or ""), how
