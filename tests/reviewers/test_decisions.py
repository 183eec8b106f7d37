from functools import partial

import pytest
from django.core.exceptions import PermissionDenied

from curation.models import Question, State
from reviewers.actions.decisions import decide
from reviewers.models import Decision
from stumper.accounts.models import Role
from stumper.errors import InputError
from tests.factories import make_member, make_question
from tests.racing import race, successes

accept = partial(decide, outcome=State.ACCEPTED, revision=1)


def test_only_a_question_that_has_been_through_both_rounds_can_be_accepted(
    benchmark, contributor, organiser
):
    for state in set(State) - {State.AWAITING_APPROVAL}:
        with pytest.raises(InputError, match=state.label):
            accept(actor=organiser, question=make_question(benchmark, contributor, state))

    question = make_question(benchmark, contributor, State.AWAITING_APPROVAL)
    accept(actor=organiser, question=question)
    assert (question.state, Decision.objects.get().revision) == (State.ACCEPTED, question.current)


def test_only_another_organiser_decides(benchmark, senior_reviewer, outsider):
    author = make_member(benchmark, *Role)
    question = make_question(benchmark, author, State.AWAITING_APPROVAL)
    for actor in (senior_reviewer, outsider):
        with pytest.raises(PermissionDenied):
            accept(actor=actor, question=question)
    with pytest.raises(InputError, match="Another organiser"):
        accept(actor=author, question=question)


@pytest.mark.parametrize(
    ("state", "decision", "cause"),
    [
        (State.AWAITING_APPROVAL, {"revision": 2}, "has been revised"),
        (State.AWAITING_APPROVAL, {"outcome": State.REJECTED}, "Say why"),
        (State.ROUND_1, {"outcome": State.ROUND_2, "message": "Skip."}, "not a decision"),
        (State.SCREENING, {"outcome": State.STUMPED, "message": "Skip."}, "not a decision"),
    ],
)
def test_a_bad_decision_changes_nothing(benchmark, contributor, organiser, state, decision, cause):
    with pytest.raises(InputError, match=cause):
        accept(actor=organiser, question=make_question(benchmark, contributor, state), **decision)
    assert (Question.objects.get().state, Decision.objects.count()) == (state, 0)


@pytest.mark.django_db(transaction=True)
def test_of_opposite_decisions_at_once_only_one_stands(benchmark, contributor, organiser):
    make_question(benchmark, contributor, State.AWAITING_APPROVAL)
    make = partial(decide, actor=organiser, revision=1, message="Why.")
    outcomes = [State.ACCEPTED, State.REJECTED] * 2
    results = race(*(partial(make, question=Question.objects.get(), outcome=o) for o in outcomes))
    [decision] = successes(results)
    assert Question.objects.get().state == decision.outcome
