import random
from collections import Counter
from functools import partial

import pytest

from curation.models import Assignment, Coauthor, State
from reviewers.actions.assigning import assign_in_bulk
from reviewers.actions.credentials import declare_conflict
from reviewers.actions.reviews import decline_assignment, set_review_policy
from reviewers.allocation import Allocation
from stumper.accounts.models import Role
from stumper.errors import InputError
from tests.factories import make_member, make_question
from tests.racing import race
from tests.reviewers.reviewing import eligible_reviewers, next_for, notices_to


def expert(benchmark, subjects="", affiliation=""):
    person = make_member(benchmark, Role.REVIEWER, Role.CONTRIBUTOR)
    person.subjects, person.affiliation = subjects, affiliation
    person.save()
    return person


@pytest.fixture
def propose(benchmark, organiser):
    def propose(most_open=10, outside=True):
        return [
            match[:2] for match in Allocation(organiser, benchmark, 1).propose(most_open, outside)
        ]

    return propose


@pytest.fixture
def assign(benchmark, organiser):
    return partial(assign_in_bulk, actor=organiser, benchmark=benchmark, round_number=1)


def test_questions_go_to_their_experts_in_even_shares(benchmark, contributor, propose, assign):
    one, two, lawyer = (expert(benchmark, each) for each in ("optics", "Optics", "law"))
    for subject in ["Optics"] * 6 + ["Law", "Poetry"]:
        make_question(benchmark, contributor, State.ROUND_1, subject=subject)
    next_for(one)

    assert Counter(pk for _, pk in propose(2, outside=False)) == {
        one.pk: 1,
        two.pk: 2,
        lawyer.pk: 1,
    }
    assign(pairs=propose())
    held = Counter(Assignment.objects.values_list("reviewer", "revision__subject"))
    assert held == {
        (one.pk, "Optics"): 3,
        (two.pk, "Optics"): 3,
        (lawyer.pk, "Law"): 1,
        (lawyer.pk, "Poetry"): 1,
    }
    assert notices_to(two) == ["New questions for you to review in round 1: 3."]
    assert propose() == []


@pytest.mark.parametrize("seed", range(3))
def test_every_place_that_can_be_filled_is_and_none_across_a_tie(
    benchmark, organiser, propose, assign, seed
):
    chance = random.Random(seed)
    set_review_policy(actor=organiser, benchmark=benchmark, round_1_reviews=3)
    people = [
        expert(benchmark, "", chance.choice(["Yale", "yale u.", "MIT", ""])) for _ in range(6)
    ]
    declare_conflict(actor=people[0], benchmark=benchmark, party=people[1].email)
    questions = []
    for _ in range(10):
        author, coauthor = chance.sample(people, 2)
        questions.append(make_question(benchmark, author, State.ROUND_1))
        Coauthor.objects.create(question=questions[-1], user=coauthor, share=5)

    assign(pairs=propose())
    for question in questions:
        given = {each.reviewer for each in question.current.assignments.all()}
        eligible = set(eligible_reviewers(question))
        assert given <= eligible
        assert len(given) == min(3, len(eligible))


def test_a_stale_preview_assigns_nothing(benchmark, contributor, reviewer, propose, assign):
    for _ in range(2):
        make_question(benchmark, contributor, State.ROUND_1)
    pairs = propose()
    decline_assignment(actor=reviewer, assignment=next_for(reviewer))
    with pytest.raises(InputError, match="Nothing was assigned"):
        assign(pairs=pairs[::-1])
    assert (Assignment.objects.count(), propose()) == (1, pairs[1:])


def test_organisers_do_not_pick_their_own_reviewers(
    benchmark, organiser, reviewer, propose, assign
):
    own = make_question(benchmark, organiser, State.ROUND_1)
    assert propose() == []
    with pytest.raises(InputError):
        assign(pairs=[(own.current_id, reviewer.pk)])


@pytest.mark.django_db(transaction=True)
def test_bulk_and_next_at_once_never_overfill(benchmark, contributor, propose, assign):
    people = [expert(benchmark) for _ in range(6)]
    for _ in range(3):
        make_question(benchmark, contributor, State.ROUND_1)
    bulk = partial(assign, pairs=propose())
    race(bulk, bulk, *(partial(next_for, person) for person in people))
    assert list(Counter(Assignment.objects.values_list("revision")).values()) == [1, 1, 1]
