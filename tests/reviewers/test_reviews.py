from datetime import timedelta
from functools import partial

import pytest
from django.core.exceptions import PermissionDenied
from django.db.models import Count
from django.utils import timezone

from curation.actions.questions import revise_question, withdraw_question
from curation.actions.submitting import submit_question
from curation.models import Assignment, Question, State
from reviewers.access.reviews import reviews_beside, reviews_for, waiting_for
from reviewers.actions.reviews import (
    decline_assignment,
    set_review_policy,
    submit_review,
    take_next_question,
)
from reviewers.models import Review
from stumper.accounts.models import Role
from stumper.errors import InputError
from tests.factories import make_content, make_member, make_question
from tests.racing import race, successes


@pytest.fixture
def question(benchmark, contributor):
    return make_question(benchmark, contributor, State.ROUND_1)


@pytest.fixture
def take(benchmark):
    return lambda actor, n=1: take_next_question(actor=actor, benchmark=benchmark, round_number=n)


@pytest.fixture
def needing(benchmark, organiser):
    """Set the number of reviews in round 1, and return as many new reviewers."""

    def needing(number):
        set_review_policy(actor=organiser, benchmark=benchmark, round_1_reviews=number)
        return [make_member(benchmark, Role.REVIEWER) for _ in range(number)]

    return needing


def score(assignment, value, feedback="Why."):
    actor = assignment.reviewer
    return submit_review(actor=actor, assignment=assignment, score=value, feedback=feedback)


def state_of(question):
    question.refresh_from_db()
    return question.state


def resubmit(question):
    content, number = make_content(), question.current.number
    revise_question(actor=question.author, question=question, content=content, based_on=number)
    Question.objects.filter(pk=question.pk).update(state=State.STUMPED)
    submit_question(actor=question.author, question=question)


@pytest.mark.parametrize(
    ("scores", "state"),
    [
        ([3], State.ROUND_2),
        ([2], State.CHANGES_REQUESTED),
        ([0], State.REJECTED),
        ([5, 1], State.ROUND_2),
        ([5, 0], State.CHANGES_REQUESTED),
        ([3, 3, 2], State.CHANGES_REQUESTED),
        ([0, 0, 0], State.REJECTED),
    ],
)
def test_round_1_ends_with_its_last_score(question, take, needing, scores, state):
    for reviewer, value in zip(needing(len(scores)), scores, strict=True):
        assert state_of(question) == State.ROUND_1
        score(take(reviewer), value)
    assert state_of(question) == state


@pytest.mark.parametrize(
    ("value", "state"), [(0, State.REJECTED), *((n, State.AWAITING_APPROVAL) for n in (1, 6))]
)
def test_round_2_never_accepts_by_itself(question, take, reviewer, senior_reviewer, value, state):
    assert take(senior_reviewer, 2) is None
    score(take(reviewer), 5)
    score(take(senior_reviewer, 2), value)
    assert state_of(question) == state


def test_a_refused_review_leaves_the_assignment_open(question, take, reviewer, senior_reviewer):
    first = take(reviewer)
    for value, feedback, cause in ((6, "", "scale"), (-1, "", "scale"), (2, "", "tell the author")):
        with pytest.raises(InputError, match=cause):
            score(first, value, feedback)
    score(first, 3, "")
    with pytest.raises(InputError, match="scale of round 2"):
        score(take(senior_reviewer, 2), None)
    assert (state_of(question), Review.objects.count()) == (State.ROUND_2, 1)


def test_each_round_is_for_its_own_role(take, organiser, reviewer, senior_reviewer, outsider):
    for actor, number in ((organiser, 1), (senior_reviewer, 1), (reviewer, 2), (outsider, 1)):
        with pytest.raises(PermissionDenied):
            take(actor, number)


def test_nobody_reviews_their_own_question_or_does_both_rounds(benchmark, take):
    author, other = make_member(benchmark, *Role), make_member(benchmark, *Role)
    question = make_question(benchmark, author, State.ROUND_1)
    assert take(author) is None
    assignment = take(other)
    with pytest.raises(PermissionDenied):
        submit_review(actor=author, assignment=assignment, score=5)

    score(assignment, 5)
    assert state_of(question) == State.ROUND_2
    assert (take(author, 2), take(other, 2)) == (None, None)


@pytest.mark.parametrize("ending", ["unsure", "declined"])
def test_a_question_that_got_no_score_goes_to_someone_else(question, take, needing, ending):
    [first], [second] = needing(1), needing(1)
    assignment = take(first)
    assert (take(first), take(second)) == (assignment, None)
    if ending == "unsure":
        score(assignment, None)
    else:
        decline_assignment(actor=first, assignment=assignment)

    assert take(first) is None
    assert take(second).revision == question.current


@pytest.mark.parametrize("cause", ["overdue", "role lost"])
def test_an_abandoned_question_shows_as_waiting_again(benchmark, question, take, needing, cause):
    [first], [second] = needing(1), needing(1)
    abandoned = take(first)
    assert not waiting_for(second, benchmark, 1)
    if cause == "overdue":
        Assignment.objects.update(assigned_at=timezone.now() - timedelta(days=15))
    else:
        first.memberships.all().delete()

    assert list(waiting_for(second, benchmark, 1)) == [question]
    assert take(second).revision == question.current
    with pytest.raises(InputError if cause == "overdue" else PermissionDenied):
        score(abandoned, 5)


def test_a_reviewers_own_subjects_come_before_older_questions(benchmark, question, take, reviewer):
    optics = make_question(benchmark, question.author, State.ROUND_1, subject="Quantum optics")
    reviewer.subjects = "poetry, Optics,"
    assert score(take(reviewer), 4).assignment.revision == optics.current
    assert take(reviewer).revision == question.current


def test_a_round_is_hidden_from_all_who_have_a_part_in_it(
    benchmark, question, take, needing, organiser, senior_reviewer
):
    first, *_ = needing(3)
    busy, idle = (make_member(benchmark, Role.ORGANISER, Role.REVIEWER) for _ in range(2))
    early, assignment = score(take(first), 4), take(busy)
    assert not reviews_beside(assignment)
    for person in (question.author, busy, idle):
        assert not reviews_for(person, question)
    assert list(reviews_for(organiser, question)) == [early]

    own = score(assignment, 4)
    assert list(reviews_for(busy, question)) == [own, early]
    assert list(reviews_beside(assignment)) == [own]

    score(take(idle), 4)
    question.refresh_from_db()
    assert reviews_for(question.author, question).count() == 3
    assert reviews_beside(take(senior_reviewer, 2)).count() == 3


def test_a_revision_goes_back_to_its_reviewers_and_needs_new_scores(
    benchmark, question, take, needing, reviewer
):
    first, second = needing(2)
    earlier = score(take(first), 4)
    score(take(second), 1)
    resubmit(question)

    assert take(reviewer) is None
    again = take(first)
    assert (again.revision.number, list(reviews_beside(again))) == (2, [earlier])
    score(again, 5)
    assert state_of(question) == State.ROUND_1
    score(take(second), 1)
    assert state_of(question) == State.ROUND_2


def test_withdrawing_neither_sheds_a_reviewer_nor_carries_a_review_over(question, take, needing):
    harsh, slow = needing(2)
    score(take(harsh), 0)
    stale = take(slow)
    withdraw_question(actor=question.author, question=question)
    resubmit(question)

    with pytest.raises(InputError, match="has ended"):
        score(stale, 5)
    assert question.current.assignments.get().reviewer == harsh


def test_withdrawing_once_the_kinder_reviewer_has_scored_keeps_the_harsher(question, take, needing):
    harsh, kind = needing(2)
    score(take(harsh), 0)
    score(take(kind), 5)
    resubmit(question)
    score(take(kind), 5)
    withdraw_question(actor=question.author, question=question)
    resubmit(question)
    assert {each.reviewer for each in question.current.assignments.all()} == {harsh, kind}

    decline_assignment(actor=harsh, assignment=take(harsh))
    withdraw_question(actor=question.author, question=question)
    resubmit(question)
    assert question.current.assignments.get().reviewer == kind


def test_asking_for_fewer_reviews_moves_on_those_that_have_enough(question, take, needing):
    score(take(needing(3)[0]), 4)
    needing(1)
    assert state_of(question) == State.ROUND_2
    with pytest.raises(InputError, match="one to three"):
        needing(0)


@pytest.mark.django_db(transaction=True)
def test_eight_reviewers_at_once_never_overfill_a_question(benchmark, contributor, take, needing):
    people = [person for _ in range(4) for person in needing(2)]
    for _ in range(3):
        make_question(benchmark, contributor, State.ROUND_1)

    taken = [each for each in race(*(partial(take, person) for person in people)) if each]
    loads = Assignment.objects.values("revision").annotate(load=Count("pk"))
    assert [row["load"] for row in loads] == [2, 2, 2]

    double_clicks = [partial(score, each, 4) for _ in range(2) for each in Assignment.objects.all()]
    assert len(successes(race(*double_clicks))) == len(taken) == Review.objects.count()
    assert {question.state for question in Question.objects.all()} == {State.ROUND_2}
