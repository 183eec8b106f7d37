"""Round 1's scores, corrected for harsh and lenient reviewers."""

from collections import Counter, defaultdict
from statistics import fmean
from typing import NamedTuple

from curation.models import Amendment, Assignment, Revision
from stumper.accounts.models import Benchmark

# A subject with fewer scored revisions says too little about its level, and joins its category.
SMALLEST_SUBJECT = 5


class Round1Score(NamedTuple):
    raw: float
    corrected: float


class Mark(NamedTuple):
    """One score given in round 1."""

    score: int
    reviewer_id: int
    revision_id: int
    category: str
    subject: str


# A Mark's, from its Assignment.
MARK_COLUMNS = ("review__score", "reviewer", "revision", "revision__category", "revision__subject")


def round_1_scores(benchmark: Benchmark) -> dict[int, Round1Score]:
    """By question id, for the questions whose current revision has a score in round 1.

    A correction gets no reviews, so the question keeps those with which it was accepted.
    """
    marks = round_1_marks(benchmark)
    leans = leans_of(marks)
    by_revision = by_revisions(marks)
    assigned = Assignment.objects.values("revision")
    reviewed = dict(benchmark.questions.filter(current__in=assigned).values_list("pk", "current"))
    amended = Amendment.objects.filter(question__benchmark=benchmark).values("question")
    history = Revision.objects.filter(question__in=amended).order_by("number")
    reviewed |= {q: pk for q, pk in history.values_list("question", "pk") if pk in by_revision}
    return {
        question_id: Round1Score(
            raw=fmean([mark.score for mark in given]),
            corrected=fmean([mark.score - leans[mark.reviewer_id] for mark in given]),
        )
        for question_id, revision_id in reviewed.items()
        if (given := by_revision.get(revision_id))
    }


def round_1_marks(benchmark: Benchmark) -> list[Mark]:
    """On earlier revisions too: leaving those out would hide the harshest reviews."""
    given = Assignment.objects.filter(
        revision__question__benchmark=benchmark, round=1, review__score__gte=0
    )
    return [*map(Mark._make, given.order_by("revision", "pk").values_list(*MARK_COLUMNS))]


def by_revisions(marks: list[Mark]) -> dict[int, list[Mark]]:
    grouped = defaultdict(list)
    for mark in marks:
        grouped[mark.revision_id].append(mark)
    return grouped


def leans_of(marks: list[Mark]) -> dict[int, float]:
    """By reviewer id: above zero for the lenient, below it for the harsh."""
    from reviewers.leniency import estimate_leans  # NumPy is slow to load.

    subject_of = {m.revision_id: (m.category, m.subject.strip().casefold()) for m in marks}
    sizes = Counter(subject_of.values())
    codes: dict[tuple[str, ...], int] = {}
    code_of = {
        subject: codes.setdefault(subject if size >= SMALLEST_SUBJECT else subject[:1], len(codes))
        for subject, size in sizes.items()
    }
    return estimate_leans(
        scores=[mark.score for mark in marks],
        reviewers=[mark.reviewer_id for mark in marks],
        questions=[mark.revision_id for mark in marks],
        subjects=[code_of[subject_of[mark.revision_id]] for mark in marks],
    )
