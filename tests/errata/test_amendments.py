from datetime import date
from functools import partial

import pytest
from django.core.exceptions import PermissionDenied

from curation.actions import amendments
from curation.actions.amendments import content_of
from curation.models import Assignment, Coauthor, Correction, State
from reviewers.credits import coauthor_list
from reviewers.models import PrizePlan, Review
from reviewers.ranking import ranking
from stumper.accounts.models import Role
from stumper.errors import InputError
from stumper.images import clean_image
from tests.factories import make_member
from tests.pictures import png


def send(action, actor, question, based_on=1, reason="A slip.", **changes):
    content = content_of(question.current, **changes)
    return action(actor=actor, question=question, content=content, based_on=based_on, reason=reason)


propose = partial(send, amendments.propose_correction)
correct = partial(send, amendments.correct_question)


def test_an_authors_correction_changes_nothing_until_it_is_approved(desk):
    rich = {"image": clean_image(png()), "about_date": date(2024, 2, 29), "tags": {"a": "b"}}
    question = desk.released(**rich, alternatives=("seven",), tolerance=0.01)
    old = question.current
    propose(desk.author, question, answer="8")
    assert question.revisions.get() == old

    done = amendments.approve_correction(actor=desk.organiser, correction=Correction.objects.get())
    question.refresh_from_db()
    assert (question.state, done.revision, done.reason) == ("accepted", question.current, "A slip.")
    assert content_of(question.current) == content_of(old, answer="8")
    assert question.current.prompt_hash == old.prompt_hash
    assert desk.release.items.get().revision == old


def test_an_approval_is_of_the_text_that_was_shown(desk):
    shown = propose(desk.author, desk.question, answer="8")
    latest = propose(desk.author, desk.question, answer="9")
    with pytest.raises(InputError, match="replaced"):
        amendments.approve_correction(actor=desk.organiser, correction=shown)
    desk.ruled()
    correct(desk.organiser, desk.question, answer="10")
    with pytest.raises(InputError, match="replaced"):
        amendments.approve_correction(actor=desk.organiser, correction=latest)
    with pytest.raises(InputError, match="revised since"):
        propose(desk.author, desk.question, answer="11")


def test_nobody_changes_a_contributors_question_alone(desk):
    with pytest.raises(InputError, match="until a report is upheld"):
        correct(desk.organiser, desk.question, answer="8")
    with pytest.raises(PermissionDenied):
        propose(desk.researcher, desk.question, answer="8")
    desk.author.memberships.create(benchmark=desk.benchmark, role=Role.ORGANISER)
    correction = propose(desk.author, desk.question, answer="8")
    with pytest.raises(InputError, match="Another organiser"):
        amendments.approve_correction(actor=desk.author, correction=correction)


@pytest.mark.parametrize(
    ("values", "why"), [({}, "Nothing was changed"), ({"answer": "8", "reason": " "}, "Say why")]
)
def test_a_correction_needs_a_change_and_a_reason(desk, values, why):
    desk.ruled()
    with pytest.raises(InputError, match=why):
        correct(desk.organiser, desk.question, **values)
    assert desk.question.revisions.count() == 1


def test_a_question_keeps_its_rank_and_its_authors_through_every_amendment(desk):
    question, rival = desk.question, desk.released()
    Coauthor.objects.create(
        question=question, user=make_member(desk.benchmark, Role.CONTRIBUTOR), share=30
    )
    for each, score in ((question, 5), (rival, 3)):
        given = Assignment.objects.create(revision=each.current, reviewer=desk.reviewer, round=1)
        Review.objects.create(assignment=given, score=score)

    def standing():
        return ranking(PrizePlan.of(desk.benchmark)), list(coauthor_list(desk.benchmark))

    before = standing()
    desk.ruled()
    correct(desk.organiser, question, answer="8")
    assert standing() == before
    act = {"actor": desk.organiser, "question": question, "reason": "Why."}
    with pytest.raises(InputError, match="Only a retired"):
        amendments.reinstate_question(**act)
    amendments.retire_question(**act)
    assert question.state == State.RETIRED
    amendments.reinstate_question(**act)
    assert standing() == before
    kinds = question.amendments.order_by("pk").values_list("kind", flat=True)
    assert list(kinds) == ["corrected", "retired", "reinstated"]
