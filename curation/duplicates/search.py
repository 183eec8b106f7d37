"""Who is told of which near-duplicates."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import QuerySet

from curation.access import assignments_for, questions_for
from curation.duplicates.index import candidates, wording
from curation.duplicates.similarity import NEAR, boilerplate_of, similarity, terms_of
from curation.models import Question, Revision, State
from stumper.accounts.models import Benchmark, User
from stumper.inference.models import Problem

CANDIDATES = 30
MAX_MATCHES = 5
S = State
UNSUBMITTED = (S.DRAFT, S.SCREENING, S.TOO_EASY, S.INCONCLUSIVE, S.STUMPED, S.WITHDRAWN)


class Match(NamedTuple):
    question: Question
    similarity: float  # From NEAR to 1.


def near_duplicates_for(
    user: User,
    benchmark: Benchmark,
    text: str,
    choices: Sequence[str] = (),
    *,
    excluding: Question | None = None,
) -> list[Match]:
    """The closest first. Questions that the person may not read play no part, even in a score."""
    return _search(benchmark, questions_for(user, benchmark), text, tuple(choices), excluding)


def near_duplicates_beside(user: User, revision: Revision) -> list[Match]:
    """For the revision's reviewer, among submitted questions: show them nothing but the wording."""
    question, benchmark = revision.question, revision.question.benchmark
    is_given = assignments_for(user, benchmark).filter(revision=revision).exists()
    if is_given and user.pk not in question.author_ids:
        among = benchmark.questions.exclude(state__in=UNSUBMITTED)
    else:
        among = questions_for(user, benchmark)
    return _search(benchmark, among, revision.text, tuple(revision.choices), question)


def _search(
    benchmark: Benchmark,
    among: QuerySet[Question],
    text: str,
    choices: tuple[str, ...],
    excluding: Question | None,
) -> list[Match]:
    if excluding:
        among = among.exclude(pk=excluding.pk)
    ids = candidates(benchmark, among, wording(text, choices), CANDIDATES)
    # Plain rows: a loaded question would count as seen in the exposure log.
    others = Problem.objects.filter(pk__in=ids).values_list("pk", "text", "choices", named=True)
    whole, stem = terms_of(wording(text, choices)), terms_of(text)
    # Choices are compared only if both have them: a question may return without its choices.
    pairs = {
        other.pk: (whole, terms_of(wording(other.text, other.choices)))
        if choices and other.choices
        else (stem, terms_of(other.text))
        for other in others
    }
    boilerplate = boilerplate_of(theirs for _, theirs in pairs.values())
    scores = {pk: similarity(*pair, boilerplate) for pk, pair in pairs.items()}
    near = sorted((pk for pk in scores if scores[pk] >= NEAR), key=lambda pk: (-scores[pk], pk))
    found = Question.objects.filter(current__in=near[:MAX_MATCHES]).select_related("current")
    matches = [Match(question, scores[question.current_id]) for question in found.order_by("pk")]
    return sorted(matches, key=lambda match: -match.similarity)
