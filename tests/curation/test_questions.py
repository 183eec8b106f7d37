from functools import partial

import pytest
from django.core.exceptions import PermissionDenied

from curation.actions.importing import import_questions
from curation.actions.questions import (
    create_question,
    revise_question,
    withdraw_question,
)
from curation.actions.screening import screen_question
from curation.actions.submitting import submit_question
from curation.models import Question, Revision, State
from curation.question_files import ImportedQuestion
from curation.transitions import TRANSITIONS, move
from stumper.accounts.audit import events_of
from stumper.accounts.models import Role
from stumper.errors import InputError
from tests.factories import make_content, make_member, make_question
from tests.racing import race, successes

S = State


def reachable(start, without):
    found, fresh = set(), {start}
    while fresh:
        found |= fresh
        fresh = {after for state in fresh for after in TRANSITIONS[state]} - found - {without}
    return found


@pytest.mark.parametrize(
    "stage", [S.SCREENING, S.STUMPED, S.ROUND_1, S.ROUND_2, S.AWAITING_APPROVAL]
)
def test_no_path_from_a_draft_to_acceptance_misses_a_stage(stage):
    assert reachable(S.DRAFT, without=None) == set(State)
    assert S.ACCEPTED not in reachable(S.DRAFT, without=stage)


@pytest.mark.parametrize("setback", [S.TOO_EASY, S.CHANGES_REQUESTED, S.REJECTED, S.WITHDRAWN])
def test_after_a_setback_only_a_new_revision_leads_on(setback):
    assert S.ROUND_1 not in reachable(setback, without=S.DRAFT)


def test_every_move_in_the_table_is_made_and_logged_and_no_other(benchmark, contributor):
    question = make_question(benchmark, contributor)
    for before in State:
        for after in State:
            Question.objects.update(state=before)
            logged = events_of(question).count()
            if after in TRANSITIONS[before]:
                move(question, after, contributor)
                assert events_of(question).last().detail == {"before": before, "after": after}
                assert Question.objects.get().state == after
            else:
                with pytest.raises(InputError, match=before.label):
                    move(question, after, contributor)
                assert (Question.objects.get().state, events_of(question).count()) == (
                    before,
                    logged,
                )


def test_only_contributors_and_organisers_write(benchmark, outsider):
    reader = make_member(benchmark, Role.REVIEWER, Role.SENIOR_REVIEWER, Role.RESEARCHER)
    for actor in (reader, outsider):
        with pytest.raises(PermissionDenied):
            create_question(actor=actor, benchmark=benchmark, content=make_content())


def test_a_question_is_only_its_authors_to_move_while_they_are_a_member(benchmark, contributor):
    question = make_question(benchmark, contributor, S.STUMPED)
    revise = partial(revise_question, content=make_content(), based_on=1)
    contributor.memberships.all().delete()
    for actor in (make_member(benchmark, *Role), contributor):
        for action in (revise, screen_question, submit_question, withdraw_question):
            with pytest.raises(PermissionDenied):
                action(actor=actor, question=question)


def test_an_edit_adds_a_revision_and_leaves_the_old_one_as_it_was(benchmark, contributor):
    question = make_question(benchmark, contributor, S.STUMPED, text="First")
    revise = partial(revise_question, actor=contributor, question=question)
    content = make_content(text="Second")
    assert revise(content=content, based_on=1)
    assert not revise(content=content, based_on=1)  # A double click.
    with pytest.raises(InputError, match="Revision 2 was saved while"):
        revise(content=make_content(), based_on=1)

    assert (question.state, question.current.number) == (S.DRAFT, 2)
    assert [each.text for each in question.revisions.order_by("number")] == ["First", "Second"]


def test_a_stored_revision_cannot_be_changed_or_deleted(benchmark, contributor):
    question = make_question(benchmark, contributor)
    for change in (
        question.current.save,
        question.current.delete,
        Revision.objects.all().delete,
        partial(question.revisions.update, answer="0"),
        partial(Revision.objects.bulk_update, [question.current], ["rationale"]),
    ):
        with pytest.raises(TypeError, match="permanent"):
            change()


@pytest.mark.parametrize(
    "state", [S.SCREENING, S.ROUND_1, S.ROUND_2, S.AWAITING_APPROVAL, S.ACCEPTED, S.REJECTED]
)
def test_a_text_cannot_be_swapped_under_those_who_check_it(benchmark, contributor, state):
    question = make_question(benchmark, contributor, state)
    with pytest.raises(InputError, match=state.label):
        revise_question(actor=contributor, question=question, content=make_content(), based_on=1)
    assert question.revisions.count() == 1


@pytest.mark.django_db(transaction=True)
def test_of_edits_made_at_once_one_is_kept_and_the_rest_are_told(benchmark, contributor):
    make_question(benchmark, contributor)
    revise = partial(revise_question, actor=contributor, based_on=1)
    edits = [
        partial(revise, question=Question.objects.get(), content=make_content()) for _ in "abcd"
    ]
    assert successes(race(*edits)) == [True]
    assert Revision.objects.count() == 2


def test_an_import_neither_changes_nor_accepts_a_contributors_question(
    benchmark, contributor, organiser
):
    content = make_content()
    question = create_question(actor=contributor, benchmark=benchmark, content=content)
    load = partial(import_questions, benchmark=benchmark, accepted=True, update=True)
    same, other = ([ImportedQuestion(1, question.uid, "", c)] for c in (content, make_content()))

    with pytest.raises(PermissionDenied):
        load(actor=contributor, questions=same)
    with pytest.raises(InputError, match="Only its author"):
        load(actor=organiser, questions=other)
    assert load(actor=organiser, questions=same).unchanged == 1
    assert Question.objects.get().state == S.DRAFT
