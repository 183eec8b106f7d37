import pytest

from curation.access import questions_for, releases_for, revisions_for
from curation.actions.questions import revise_question, withdraw_question
from curation.actions.releases import seal_release
from curation.models import State
from reviewers.actions.reviews import decline_assignment, submit_review, take_next_question
from stumper.accounts.models import Role
from tests.factories import make_content, make_member, make_question


def texts_for(user, benchmark):
    return {revision.text for revision in revisions_for(user, benchmark)}


def test_each_role_sees_only_what_it_was_given(
    benchmark,
    organiser,
    contributor,
    reviewer,
    senior_reviewer,
    researcher,
    outsider,
    administrator,
):
    make_question(benchmark, contributor, State.ACCEPTED, text="released")
    release = seal_release(actor=organiser, benchmark=benchmark, name="v1")
    make_question(benchmark, contributor, State.ACCEPTED, text="accepted later")
    make_question(benchmark, contributor, State.ROUND_1, text="assigned")
    make_question(benchmark, contributor, State.ROUND_1, text="waiting")
    take_next_question(actor=reviewer, benchmark=benchmark, round_number=1)
    rival = make_member(benchmark, Role.CONTRIBUTOR)
    make_question(benchmark, rival, text="a rival's")
    elsewhere = outsider.memberships.first().benchmark
    make_question(elsewhere, outsider, text="elsewhere")
    own = {"released", "accepted later", "assigned", "waiting"}

    for user, revisions, questions, releases in (
        (organiser, own | {"a rival's"}, 5, [release]),
        (contributor, own, 4, []),
        (rival, {"a rival's"}, 1, []),
        (reviewer, {"assigned"}, 0, []),
        (senior_reviewer, set(), 0, []),
        (researcher, {"released"}, 0, [release]),
        (outsider, set(), 0, []),
        (administrator, set(), 0, []),
    ):
        assert texts_for(user, benchmark) == revisions, user
        assert questions_for(user, benchmark).count() == questions, user
        assert list(releases_for(user, benchmark)) == releases, user

    benchmark.memberships.all().delete()
    for user in (organiser, contributor, reviewer, researcher):
        assert not texts_for(user, benchmark)


@pytest.mark.parametrize(
    ("ending", "kept"), [("scored", {"first"}), ("declined", set()), ("withdrawn", set())]
)
def test_a_reviewer_keeps_sight_only_of_the_revision_that_they_reviewed(
    benchmark, contributor, reviewer, ending, kept
):
    question = make_question(benchmark, contributor, State.ROUND_1, text="first")
    assignment = take_next_question(actor=reviewer, benchmark=benchmark, round_number=1)
    if ending == "scored":
        submit_review(actor=reviewer, assignment=assignment, score=2, feedback="Vague.")
    if ending == "declined":
        decline_assignment(actor=reviewer, assignment=assignment)
    withdraw_question(actor=contributor, question=question)
    revise_question(actor=contributor, question=question, content=make_content(), based_on=1)
    assert texts_for(reviewer, benchmark) == kept
