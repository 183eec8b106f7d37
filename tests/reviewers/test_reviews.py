from datetime import timedelta
from functools import partial

import pytest
from django.core.exceptions import PermissionDenied
from django.db.models import Count, F
from django.urls import reverse

from curation.actions.amendments import retire_question
from curation.actions.questions import withdraw_question
from curation.models import Assignment, Question, State
from curation.models.assignments import AUDIT_ROUND
from reviewers.actions.chasing import chase_reviews
from reviewers.actions.credentials import declare_conflict
from reviewers.actions.decisions import decide
from reviewers.actions.reviews import (
    decline_assignment,
    set_review_policy,
    submit_review,
    take_next_question,
)
from reviewers.expertise import Expertise
from reviewers.models import Review
from stumper.accounts.models import Role
from stumper.errors import InputError
from tests.factories import make_member, make_question
from tests.racing import race, successes
from tests.reviewers.reviewing import notices_to, resubmit, score, state_of


@pytest.fixture
def question(benchmark, contributor):
    return make_question(benchmark, contributor, State.ROUND_1)


@pytest.fixture
def take(benchmark):
    return lambda actor, n=1: take_next_question(actor=actor, benchmark=benchmark, round_number=n)


@pytest.fixture
def needing(benchmark, organiser):
    """Set the number of reviews in round 1, and return as many new reviewers."""

    def needing(number, **rules):
        rules = {"round_1_reviews": number, "breaks_ties": False, **rules}
        set_review_policy(actor=organiser, benchmark=benchmark, **rules)
        return [make_member(benchmark, Role.REVIEWER) for _ in range(number)]

    return needing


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


def test_a_reviewers_own_subjects_come_before_older_questions(benchmark, question, take, reviewer):
    optics = make_question(benchmark, question.author, State.ROUND_1, subject="Quantum optics")
    reviewer.subjects = "poetry, Optics,"
    assert score(take(reviewer), 4).assignment.revision == optics.current
    assert take(reviewer).revision == question.current


def test_a_revision_goes_back_to_its_reviewers_and_needs_new_scores(
    benchmark, question, take, needing, reviewer
):
    first, second = needing(2)
    score(take(first), 4)
    score(take(second), 1)
    resubmit(question)

    assert take(reviewer) is None
    again = take(first)
    assert again.revision.number == 2
    assert "is back with changes" in notices_to(first)[-1]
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


@pytest.mark.parametrize(
    ("rules", "scores", "state"),
    [
        ({"rule": "majority"}, [3, 3, 0], State.ROUND_2),
        ({"rule": "majority"}, [5, 2, 2], State.CHANGES_REQUESTED),
        ({"rule": "all"}, [5, 5, 2], State.CHANGES_REQUESTED),
        ({"rule": "all"}, [3, 3, 3], State.ROUND_2),
        ({"pass_mark": 4}, [4, 3], State.CHANGES_REQUESTED),
        ({"breaks_ties": True}, [5, 3], State.ROUND_2),
        ({"breaks_ties": True}, [5, 2], State.ROUND_1),
    ],
)
def test_the_benchmarks_rule_decides_who_advances(question, take, needing, rules, scores, state):
    for reviewer, value in zip(needing(len(scores), **rules), scores, strict=True):
        score(take(reviewer), value)
    assert state_of(question) == state


def test_two_who_disagree_get_exactly_one_more(question, take, needing):
    third, fourth = needing(2)
    for reviewer, value in zip(needing(2, breaks_ties=True), (5, 1), strict=True):
        score(take(reviewer), value)
    deciding = take(third)
    assert take(fourth) is None
    score(deciding, 1)
    assert state_of(question) == State.CHANGES_REQUESTED
    assert notices_to(question.author) == [f"Your question {question.pk} needs changes."]


def test_subjects_are_whole_words_and_a_category_comes_next(benchmark, contributor, take, reviewer):
    make = partial(make_question, benchmark, contributor, State.ROUND_1)
    other = make(subject="Partial fractions")
    physics = make(subject="Lasers", category="Physics")
    exact = make(subject="Modern C++ (templates)")
    reviewer.subjects = "art; c++, nuclear  physics"
    order = [score(take(reviewer), 4).assignment.revision.question for _ in range(3)]
    assert order == [exact, physics, other]
    assert Expertise("Mathematics, aircraft").categories == {"Math"}


def test_round_2_goes_back_to_the_same_senior_reviewer(
    question, take, reviewer, senior_reviewer, organiser
):
    score(take(reviewer), 4)
    score(take(senior_reviewer, 2), 2)
    assert notices_to(organiser) == ["Questions await your decision."]
    decide(actor=organiser, question=question, outcome="changes_requested", revision=1, message="?")
    resubmit(question)
    score(take(reviewer), 4)
    assert question.current.assignments.get(round=2).reviewer == senior_reviewer


def test_a_revision_does_not_go_back_across_a_new_conflict(benchmark, question, take, reviewer):
    score(take(reviewer), 2)
    declare_conflict(actor=reviewer, benchmark=benchmark, party=question.author.email)
    resubmit(question)
    assert not question.current.assignments.exists()
    assert take(reviewer) is None


def age(days):
    past = timedelta(days=days)
    Assignment.objects.update(assigned_at=F("assigned_at") - past)
    Assignment.objects.update(reminded_at=F("reminded_at") - past)
    chase_reviews()


def test_overdue_work_is_reminded_once_and_then_returns_to_the_pool(question, take, needing):
    [slow], [other] = needing(1), needing(1)
    late = take(slow)
    age(13)
    assert notices_to(slow) == []
    age(30)  # However late the reminder comes, the days of grace follow it.
    age(2)
    assert notices_to(slow) == ["Reviews overdue: 1. Finish or decline them within 3 days."]
    assert take(other) is None

    age(2)
    assert "back to the pool" in notices_to(slow)[1]
    assert take(other).revision == question.current
    with pytest.raises(InputError, match="has ended"):
        score(late, 5)


def test_work_returns_to_the_pool_when_its_reviewer_loses_the_role(question, take, needing):
    [gone], [other] = needing(1), needing(1)
    take(gone)
    gone.memberships.all().delete()
    chase_reviews()
    assert take(other).revision == question.current


def test_an_audit_is_not_a_review(benchmark, contributor, organiser, reviewer, take, client):
    question = make_question(benchmark, contributor, State.ACCEPTED)
    audit = Assignment.objects.create(
        revision=question.current, reviewer=reviewer, round=AUDIT_ROUND
    )
    assert take(reviewer) is None
    with pytest.raises(PermissionDenied):
        score(audit, 5)
    client.force_login(reviewer)
    assert client.get(reverse("review", args=[benchmark.slug, audit.pk])).status_code == 404
    age(30)
    age(30)
    retire_question(actor=organiser, question=question, reason="Old.")
    assert (Assignment.objects.get().status, notices_to(reviewer)) == ("open", [])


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


@pytest.mark.django_db(transaction=True)
def test_eight_reviewers_at_once_break_a_tie_only_once(question, take, needing):
    people = [person for _ in range(5) for person in needing(2, breaks_ties=True)]
    score(take(people.pop()), 5)
    score(take(people.pop()), 0)
    assert sum(map(bool, race(*(partial(take, person) for person in people)))) == 1
