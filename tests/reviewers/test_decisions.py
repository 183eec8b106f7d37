from datetime import timedelta
from functools import partial

import pytest
from django.core.exceptions import PermissionDenied
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from curation.actions.amendments import reinstate_question, retire_question
from curation.actions.questions import withdraw_question
from curation.actions.releases import seal_release
from curation.models import Coauthor, Question, Screening, State
from curation.screening.flags import TITLES
from reviewers.actions.decisions import decide, decide_in_bulk, reverse_decision
from reviewers.models import Award, Decision
from stumper.accounts.audit import events_of
from stumper.accounts.models import Role
from stumper.errors import InputError
from stumper.notices.models import Notice
from tests.factories import make_member, make_question
from tests.racing import race, successes
from tests.reviewers.reviewing import next_for, notices_to, score, state_of

accept = partial(decide, outcome=State.ACCEPTED, revision=1)
reject = partial(decide, outcome=State.REJECTED, revision=1, message="No.")
undo = partial(reverse_decision, message="A mistake.")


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
    coauthor = make_member(benchmark, Role.ORGANISER)
    Coauthor.objects.create(question=question, user=coauthor, share=0)
    with pytest.raises(InputError, match="Another organiser"):
        accept(actor=coauthor, question=question)
    decision = accept(actor=make_member(benchmark, Role.ORGANISER), question=question)
    with pytest.raises(InputError, match="Another organiser"):
        undo(actor=coauthor, decision=decision)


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


@pytest.fixture
def question(benchmark, contributor):
    return make_question(benchmark, contributor, State.AWAITING_APPROVAL)


def test_decisions_are_reversed_once_each_from_the_last_one_back(question, organiser):
    accepted = accept(actor=organiser, question=question)
    retire_question(actor=organiser, question=question, reason="Leaked.")
    with pytest.raises(InputError, match="moved on"):
        undo(actor=organiser, decision=accepted)
    reinstate_question(actor=organiser, question=question, reason="It has not.")
    assert state_of(question) == State.ACCEPTED
    undo(actor=organiser, decision=accepted)
    assert state_of(question) == State.AWAITING_APPROVAL

    accept(actor=organiser, question=question)
    with pytest.raises(InputError, match="moved on"):
        undo(actor=organiser, decision=accepted)
    told = notices_to(question.author)
    assert [sum(word in text for text in told) for word in ("reinstated", "reversed")] == [1, 1]


def test_a_round_that_was_cut_short_goes_on_after_a_reversal(
    benchmark, contributor, organiser, reviewer
):
    question = make_question(benchmark, contributor, State.ROUND_1)
    next_for(reviewer)
    undo(actor=organiser, decision=reject(actor=organiser, question=question))
    assert notices_to(reviewer) == [f"Question {question.pk} no longer needs your review."]
    score(next_for(reviewer), 4)
    assert state_of(question) == State.ROUND_2


@pytest.mark.parametrize("cause", ["prize", "sealed release", "moved on"])
def test_a_decision_that_something_rests_on_stands(benchmark, question, organiser, cause):
    if cause == "moved on":
        decision = reject(actor=organiser, question=question, outcome=State.CHANGES_REQUESTED)
        withdraw_question(actor=question.author, question=question)
    else:
        decision = accept(actor=organiser, question=question)
    if cause == "prize":
        Award.objects.create(
            benchmark=benchmark, question=question, person=question.author, rank=1, amount=5
        )
    elif cause == "sealed release":
        seal_release(actor=organiser, benchmark=benchmark, name="v1")
    before = state_of(question)
    with pytest.raises(InputError, match=cause):
        undo(actor=organiser, decision=decision)
    assert state_of(question) == before


@pytest.mark.parametrize("spoiler", ["decided", "revised", "own", "elsewhere"])
def test_a_bulk_decision_is_all_or_nothing(benchmark, question, organiser, outsider, spoiler):
    place = outsider.memberships.first().benchmark if spoiler == "elsewhere" else benchmark
    author = {"own": organiser, "elsewhere": outsider}.get(spoiler, question.author)
    state = State.CHANGES_REQUESTED if spoiler == "decided" else State.AWAITING_APPROVAL
    spoilt = make_question(place, author, state)
    shown = [(question.pk, 1), (spoilt.pk, 2 if spoiler == "revised" else 1)]
    with pytest.raises(InputError, match=f"Nothing was decided.* question {spoilt.pk}"):
        decide_in_bulk(
            actor=organiser, benchmark=benchmark, shown=shown, outcome="rejected", message="No."
        )
    assert (state_of(question), notices_to(question.author)) == (State.AWAITING_APPROVAL, [])


def test_a_preview_decides_nothing_and_confirming_takes_only_what_it_showed(
    benchmark, question, organiser, client
):
    client.force_login(organiser)
    url = reverse("review-decide", args=[benchmark.slug])
    chosen = {"shown": [f"{question.pk}:1"], "outcome": "accepted"}
    assert b"Accept: 1 question" in client.post(url, chosen).content
    assert b"could not be read" in client.post(url, {**chosen, "shown": "1:x"}).content
    assert b"Say why" in client.post(url, {**chosen, "outcome": "rejected"}).content
    assert not Decision.objects.exists()

    later = make_question(benchmark, question.author, State.AWAITING_APPROVAL)
    client.post(url, {**chosen, "confirmed": ""})
    assert (state_of(question), state_of(later)) == (State.ACCEPTED, State.AWAITING_APPROVAL)


def test_the_list_to_decide_shows_scores_and_flags_by_round_2s_category(
    benchmark, contributor, organiser, reviewer, senior_reviewer, client
):
    make_question(benchmark, organiser, State.AWAITING_APPROVAL)
    for first, second in ((3, 4), (5, 6)):
        best = make_question(benchmark, contributor, State.ROUND_1)
        score(next_for(reviewer), first, is_verified=first == 5)
        score(next_for(senior_reviewer, 2), second)
    kind, title = next(iter(TITLES.items()))
    Screening.objects.create(
        benchmark=benchmark,
        revision=best.current,
        requested_by=contributor,
        flags={kind: "Why."},
        policy={},
    )

    def rows(**query):
        page = client.get(reverse("review-decide", args=[benchmark.slug]), query)
        return [(row.round_1, row.is_verified, row.flags) for row in page.context["rows"]]

    client.force_login(organiser)
    assert rows() == [([5], True, [title]), ([3], False, [])]
    assert rows(category=4) == [([3], False, [])]


def test_a_bulk_decision_logs_and_tells_of_each_question_in_a_fixed_number_of_queries(
    benchmark, contributor, organiser, reviewer
):
    counts = []
    for size in (1, 5):
        waiting = [
            make_question(benchmark, contributor, State.AWAITING_APPROVAL) for _ in range(size)
        ]
        Coauthor.objects.create(question=waiting[-1], user=reviewer, share=10)
        shown = [(each.pk, 1) for each in waiting]
        with CaptureQueriesContext(connection) as queries:
            decide_in_bulk(actor=organiser, benchmark=benchmark, shown=shown, outcome="accepted")
        counts.append(len(queries))
        told = [f"Your question {each.pk} is accepted." for each in waiting]
        assert (notices_to(contributor)[-size:], notices_to(reviewer)[-1]) == (told, told[-1])
        for question in waiting:
            event = events_of(question).last()
            assert (event.actor, event.benchmark) == (organiser, benchmark)
            assert event.detail == {"before": "awaiting_approval", "after": "accepted"}
            assert (state_of(question), question.changed_at) == (State.ACCEPTED, event.at)
            undo(actor=organiser, decision=question.current.decisions.get())
            assert state_of(question) == State.AWAITING_APPROVAL
    assert counts[0] == counts[1]


def test_one_unread_notice_a_day_stands_for_all_that_awaits_a_decision(
    benchmark, contributor, organiser, senior_reviewer
):
    def notices_after_another():
        make_question(benchmark, contributor, State.ROUND_2)
        score(next_for(senior_reviewer, 2), 5)
        return len(notices_to(organiser))

    assert [notices_after_another() for _ in range(3)] == [1, 1, 1]
    Notice.objects.update(at=timezone.now() - timedelta(hours=25))
    assert notices_after_another() == 2
    Notice.objects.update(is_read=True)
    assert notices_after_another() == 3


def test_retiring_a_winner_by_mistake_can_be_reversed(benchmark, contributor, organiser):
    question = make_question(benchmark, contributor, State.ACCEPTED)
    Award.objects.create(benchmark=benchmark, person=contributor, question=question, amount=1)
    retire_question(actor=organiser, question=question, reason="Leaked.")
    reinstate_question(actor=organiser, question=question, reason="It has not.")
    assert state_of(question) == State.ACCEPTED
