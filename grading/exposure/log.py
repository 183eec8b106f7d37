"""The exposure log of a release or one question: summed up by party, or line by line."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from curation.access import written_by
from curation.models import Question, Release
from grading.exposure.sources import Party, Seen, blinded, explained, records, transfers
from grading.exposure.tallies import tallies_of, tally
from stumper.accounts.models import User
from stumper.batching import batches
from stumper.errors import InputError
from stumper.tables import csv_lines

COLUMNS = ("id", "kind", "who", "address", "how", "first_at")


@dataclass
class Witness:
    party: Party
    first_at: datetime
    questions: set[int] = field(default_factory=set)
    ways: set[str] = field(default_factory=set)

    @property
    def how(self) -> list[str]:
        return sorted(self.ways)


def questions_in(release: Release, uid: str = "") -> QuerySet[Question]:
    if not uid:
        return Question.objects.filter(pk__in=release.items.values("revision__question"))
    questions: QuerySet[Question] = release.benchmark.questions.filter(uid=uid)
    if not release.items.filter(revision__question__in=questions).exists():
        raise InputError(f"{release} has no question with that id.")
    return questions


def _written(questions: QuerySet[Question], reader: User | None) -> set[int]:
    return set(questions.filter(written_by(reader)).values_list("pk", flat=True) if reader else ())


def _every_sighting(
    release: Release, questions: QuerySet[Question], own: set[int]
) -> Iterator[Seen]:
    ids = questions.values("pk")
    for read in (*(s.read for s in records()), *(r for _, r in transfers(release.benchmark))):
        yield from blinded(read(ids), own)


def witnesses_of(release: Release, uid: str = "", reader: User | None = None) -> list[Witness]:
    """Providers first, and those who have seen the most."""
    asked = questions_in(release, uid)
    own = _written(asked, reader)
    tallies = [tally(_every_sighting(release, asked, own))] if uid else tallies_of(release, own)
    seen = [each for found in tallies for each in found.items()]
    words = explained({way for way, _ in seen})
    found: dict[Party, Witness] = {}
    for way, (questions, at) in seen:
        party, how = words[way]
        witness = found.get(party) or found.setdefault(party, Witness(party, at))
        witness.first_at = min(witness.first_at, at)
        witness.questions.update(questions)
        witness.ways.add(how)
    return sorted(
        found.values(), key=lambda w: (w.party.kind == "person", -len(w.questions), w.party)
    )


def describe_exposure(
    release: Release, uid: str = "", reader: User | None = None
) -> dict[str, Any]:
    return {
        "release": release.name,
        "question": uid or None,
        "seen_by": [
            {
                **witness.party._asdict(),
                "questions": len(witness.questions),
                "how": witness.how,
                "first_at": witness.first_at.isoformat(),
            }
            for witness in witnesses_of(release, uid, reader)
        ],
    }


def exposure_csv(release: Release, uid: str = "", reader: User | None = None) -> Iterator[str]:
    questions = questions_in(release, uid)
    uids = dict(questions.values_list("pk", "uid"))

    def rows() -> Iterator[list[str]]:
        for batch in batches(
            _every_sighting(release, questions, _written(questions, reader)), 5000
        ):
            words = explained({way for _, way, _ in batch})
            for question, way, at in batch:
                party, how = words[way]
                yield [uids[question], *party, how, at.isoformat()]

    return csv_lines(COLUMNS, rows())
