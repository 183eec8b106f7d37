"""The exposure log of a release or one question: summed up by party, or line by line."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from curation.models import Question, Release
from grading.exposure.sources import Party, exposures_of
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
    questions = Question.objects.filter(pk__in=release.items.values("revision__question"))
    if uid and not (questions := questions.filter(uid=uid)).exists():
        raise InputError(f"{release} has no question with that id.")
    return questions


def witnesses_of(release: Release, uid: str = "") -> list[Witness]:
    """Providers first, and those who have seen the most."""
    found: dict[Party, Witness] = {}
    for question, party, how, at in exposures_of(release.benchmark, questions_in(release, uid)):
        witness = found.get(party) or found.setdefault(party, Witness(party, at))
        witness.first_at = min(witness.first_at, at)
        witness.questions.add(question)
        witness.ways.add(how)
    return sorted(
        found.values(), key=lambda w: (w.party.kind == "person", -len(w.questions), w.party)
    )


def describe_exposure(release: Release, uid: str = "") -> dict[str, Any]:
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
            for witness in witnesses_of(release, uid)
        ],
    }


def exposure_csv(release: Release, uid: str = "") -> Iterator[str]:
    questions = questions_in(release, uid)
    uids = dict(questions.values_list("pk", "uid"))
    rows = (
        [uids[question], *party, how, at.isoformat()]
        for question, party, how, at in exposures_of(release.benchmark, questions)
    )
    return csv_lines(COLUMNS, rows)
