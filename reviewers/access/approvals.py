"""The questions on which an organiser has the last word, with what the reviewers found."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from django.db.models import OuterRef, QuerySet, Subquery

from curation.access import questions_for, written_by
from curation.models import Question, Screening, State
from curation.screening.flags import TITLES
from reviewers.models.reviews import Review, Solution
from stumper.accounts.models import Benchmark, User


@dataclass
class Findings:
    question: Question
    round_1: list[int] = field(default_factory=list)
    round_2: str = ""
    is_verified: bool = False
    mismatches: int = 0
    flags: list[str] = field(default_factory=list)  # From its latest screening.


def awaiting_decision(
    organiser: User, benchmark: Benchmark, category: int | None = None
) -> QuerySet[Question]:
    """Best first by round 2's category, or only those in the given one."""
    senior = Review.objects.filter(assignment__revision=OuterRef("current"), assignment__round=2)
    waiting = (
        questions_for(organiser, benchmark)
        .filter(state=State.AWAITING_APPROVAL)
        .exclude(written_by(organiser))
        .annotate(round_2=Subquery(senior.order_by("-pk").values("score")[:1]))
        .order_by("-round_2", "changed_at", "pk")
    )
    return waiting if category is None else waiting.filter(round_2=category)


def findings_on(questions: Iterable[Question]) -> list[Findings]:
    found = {question.current_id: Findings(question) for question in questions}
    reviews = Review.objects.filter(assignment__revision__in=list(found))
    for review in reviews.select_related("assignment").order_by("assignment__revision", "pk"):
        findings = found[review.assignment.revision_id]
        findings.is_verified |= review.is_verified
        if review.assignment.round == 1 and review.score is not None:
            findings.round_1.append(review.score)
        elif review.assignment.round == 2:
            findings.round_2 = review.label
    screenings = Screening.objects.filter(revision__in=list(found), is_report=False)
    for pk, flags in screenings.order_by("revision", "pk").values_list("revision", "flags"):
        found[pk].flags = [title for kind, title in TITLES.items() if kind in flags]
    # An answer to an earlier revision counts for as long as the question and its key are the same.
    by_question = {each.question.pk: each for each in found.values()}
    differing = Solution.objects.filter(assignment__revision__question__in=list(by_question))
    asked = (f"assignment__revision__{name}" for name in ("question", "prompt_hash", "key_hash"))
    for pk, *hashes in differing.exclude(matches=True).exclude(answer="").values_list(*asked):
        current = by_question[pk].question.current
        by_question[pk].mismatches += hashes == [current.prompt_hash, current.key_hash]
    return list(found.values())
