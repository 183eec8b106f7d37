"""The ways to split a run. One expression both labels a group and finds its attempts."""

from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from django.db.models import Case, Expression, F, Q, TextField, Value, When
from django.db.models.fields.json import KeyTextTransform
from django.db.models.functions import Coalesce, Length, NullIf
from django.db.models.lookups import LessThan

from grading.keeping import kept_for
from grading.metrics import Headline, Outcomes, breakdown
from grading.models import Run
from grading.results import OUTCOME
from grading.usage import Usage, usage_by
from stumper.errors import InputError

LENGTHS = {
    250: "Under 250 characters",
    500: "250 to 499 characters",
    1000: "500 to 999 characters",
    2000: "1,000 to 1,999 characters",
}
LONGEST = "2,000 characters or more"
BY_LENGTH = [*LENGTHS.values(), LONGEST]
TAGS = ("exam", "year")


class Dimension(NamedTuple):
    label: str
    expression: Expression


def _either(condition: Q, then: str, otherwise: Any) -> Case:
    return Case(When(condition, then=Value(then)), default=otherwise, output_field=TextField())


def without(name: str) -> str:
    return f"No {name}"


def label_of(name: str, revision: str = "problem__revision") -> Expression:
    tag = KeyTextTransform(name, f"{revision}__tags")
    given = tag if name in TAGS else F(f"{revision}__{name}")
    blank = NullIf(given, Value(""), output_field=TextField())
    return Coalesce(blank, Value(without(name)), output_field=TextField())


DIMENSIONS = {
    "category": Dimension("Category", label_of("category")),
    "subject": Dimension("Subject", label_of("subject")),
    "exam": Dimension("Exam", label_of("exam")),
    "year": Dimension("Year", label_of("year")),
    "language": Dimension("Language", label_of("language")),
    "type": Dimension(
        "Answer type", _either(Q(problem__choices=[]), "Exact match", Value("Multiple choice"))
    ),
    "image": Dimension("Image or text", _either(Q(problem__image=""), "Text only", Value("Image"))),
    "length": Dimension(
        "Question length",
        Case(
            *(
                When(LessThan(Length("problem__text"), limit), then=Value(label))
                for limit, label in LENGTHS.items()
            ),
            default=Value(LONGEST),
        ),
    ),
}


@dataclass(frozen=True)
class Group:
    label: str
    figures: Headline
    usage: Usage


def groups_of(run: Run, by: str) -> list[Group]:
    if by not in DIMENSIONS:
        raise InputError(f"A run can be split by: {', '.join(DIMENSIONS)}.")
    return kept_for(("groups", by), [run], lambda: _read(run, by))


def _read(run: Run, by: str) -> list[Group]:
    attempts = run.job.attempts.annotate(group=DIMENSIONS[by].expression)
    rows = list(attempts.order_by("pk").values_list(*OUTCOME, "group"))
    figures = breakdown(Outcomes.from_rows(row[:3] for row in rows), [row[3] for row in rows])
    usage = usage_by(attempts, "group")
    labels = sorted(figures, key=BY_LENGTH.index if by == "length" else str.casefold)
    return [Group(label, figures[label], usage[label]) for label in labels]


def describe_groups(run: Run, by: str) -> dict[str, Any]:
    groups = [
        {"label": group.label, **asdict(group.figures), "usage": asdict(group.usage)}
        for group in groups_of(run, by)
    ]
    return {"by": by, "groups": groups}
