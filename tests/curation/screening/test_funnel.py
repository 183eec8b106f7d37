from datetime import UTC, datetime

from curation.models import Screening, State
from curation.screening.funnel import funnel_of
from curation.transitions import move
from tests.factories import make_question


def tried(benchmark, author, *tries):
    question = make_question(benchmark, author, state=tries[-1][1])
    for day, outcome in tries:
        Screening.objects.create(
            benchmark=benchmark,
            revision=question.current,
            policy={},
            outcome=outcome,
            requested_by=author,
            requested_at=datetime(2026, 3, day, 23, 30, tzinfo=UTC),
        )
    return question


def test_a_question_counts_in_its_first_week_and_stays_submitted_once_withdrawn(
    benchmark, contributor
):
    tried(benchmark, contributor, (8, State.TOO_EASY), (9, State.TOO_EASY))  # From a Sunday.
    never, once, still = (tried(benchmark, contributor, (9, State.STUMPED)) for _ in range(3))
    for question in (once, still):
        move(question, State.ROUND_1, contributor)
    for question in (never, once):
        move(question, State.WITHDRAWN, contributor)
    weeks = funnel_of(benchmark).by_week
    assert [(w.name, w.tries, w.questions, w.stumped, w.submitted) for w in weeks] == [
        ("2026-03-02", 2, 1, 0, 0),
        ("2026-03-09", 3, 3, 3, 2),
    ]
