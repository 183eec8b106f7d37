from functools import partial

import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse

from curation.actions.disputes import decide_dispute, dispute_verdict
from curation.actions.screening import screen_question, settle_screenings
from curation.actions.submitting import submit_question
from curation.models import Coauthor, State
from curation.screening.results import screening_of
from stumper.accounts.models import Role
from stumper.errors import InputError
from stumper.inference.engine.worker import Engine
from stumper.notices.models import Notice
from stumper.simulated import Wire
from tests.api.conftest import Api
from tests.curation.screening.steps import ASKED, asked, finish, latest, limit, revise, screened
from tests.factories import make_member, make_question
from tests.racing import race, successes


def dispute(question):
    attempt = screening_of(question.current)["attempts"][0]
    return dispute_verdict(actor=question.author, question=question, attempt=attempt, reason="No.")


def decided(organiser, question, correct):
    decide_dispute(actor=organiser, dispute=dispute(question), correct=correct, response="Read.")
    finish()
    question.refresh_from_db()
    return question.state


@pytest.mark.parametrize(
    ("answers", "correct", "outcome", "calls"),
    [
        (("42", "41"), False, State.STUMPED, 2),
        (("42", "42"), False, State.TOO_EASY, 2),
        (("42", "41"), True, State.TOO_EASY, 1),
        (("41", "41"), True, State.TOO_EASY, 2),
        (("Answer: the Duke of York", "41"), False, State.STUMPED, 2),
    ],
)
def test_an_upheld_dispute_settles_the_screening_again_with_the_stages_it_had_spared(
    seat, write, organiser, provider, answers, correct, outcome, calls
):
    seat(*answers, first=[0], judge=False)
    question = write()
    screened(question)
    assert decided(organiser, question, correct) == latest(question).outcome == outcome
    assert len(asked(provider)) == calls
    assert question.current.screenings.count() == 1


def test_an_upheld_dispute_takes_up_the_calls_that_were_stopped(
    seat, write, organiser, contributor, provider
):
    quick, _ = seat("42", "41")
    question = write()
    screen_question(actor=contributor, question=question)
    Engine(quick.jobs.all()).run(until_idle=True)
    settle_screenings()
    assert (decided(organiser, question, False), asked(provider)) == (State.STUMPED, ["m0", "m1"])


def test_an_upheld_dispute_spends_nothing_beyond_the_budget(
    seat, write, organiser, benchmark, provider
):
    seat("42", "41", first=[0])
    question = write()
    screened(question)
    limit(organiser, benchmark, budget=1)
    assert (decided(organiser, question, False), asked(provider)) == (State.INCONCLUSIVE, ["m0"])


def test_a_persons_verdict_outlasts_a_trivial_edit(seat, write, organiser):
    seat("41")
    question = write()
    screened(question)
    decided(organiser, question, True)
    revise(question, text="how many?")
    assert screened(question) == State.TOO_EASY


def test_a_question_in_review_stays_there(seat, write, organiser, contributor):
    seat("41")
    question = write()
    screened(question)
    submit_question(actor=contributor, question=question)
    assert decided(organiser, question, True) == State.ROUND_1
    assert latest(question).outcome == State.TOO_EASY


def test_nobody_marks_their_own_question_or_its_copy(seat, write, benchmark, contributor, reviewer):
    seat("42")
    question = write()
    screened(question)
    coauthor, copier = (make_member(benchmark, Role.ORGANISER) for _ in range(2))
    Coauthor.objects.create(question=question, user=coauthor, share=10)
    screened(make_question(benchmark, copier, **ASKED | {"text": "how many"}))
    decide = partial(decide_dispute, dispute=dispute(question), correct=False, response="Mine.")
    for actor in (contributor, reviewer):
        with pytest.raises(PermissionDenied):
            decide(actor=actor)
    for actor in (coauthor, copier):
        with pytest.raises(InputError, match="Another organiser"):
            decide(actor=actor)


def test_a_failed_call_cannot_be_argued_into_a_wrong_answer(seat, write):
    seat(Wire(200, {"choices": [{"message": {"content": "Answer: 4"}, "finish_reason": "length"}]}))
    question = write()
    screened(question)
    with pytest.raises(InputError, match="finished reply"):
        dispute(question)


@pytest.mark.django_db(transaction=True)
def test_a_dispute_is_raised_once_and_decided_once(seat, write, organiser):
    seat("42")
    question = write()
    screened(question)
    [raised] = successes(race(*[partial(dispute, question)] * 3))
    copies = [type(raised).objects.get() for _ in range(3)]
    decide = partial(decide_dispute, actor=organiser, correct=False, response="Read.")
    assert len(successes(race(*(partial(decide, dispute=each) for each in copies)))) == 1


def test_a_dispute_goes_through_the_pages(seat, write, client, organiser, contributor):
    seat("42")
    question = write()
    screened(question)
    attempt = screening_of(question.current)["attempts"][0]
    url = reverse("dispute-new", args=["exam", question.pk, attempt.pk])
    client.force_login(contributor)
    assert url in client.get(reverse("question", args=["exam", question.pk])).text
    assert client.post(url, {"reason": "A lucky <b>guess</b>."}).status_code == 302

    path = Notice.objects.get(user=organiser).path
    assert client.get(path).status_code == 404
    client.force_login(organiser)
    assert path in client.get(reverse("screening-disputes", args=["exam"])).text
    assert "A lucky &lt;b&gt;guess" in client.get(path).text
    client.post(path, {"verdict": "wrong", "response": "It hedges."})
    assert latest(question).outcome == State.STUMPED
    assert Notice.objects.filter(user=contributor, text__contains="upheld").exists()


def test_a_dispute_goes_through_the_api(seat, write, organiser, contributor, benchmark):
    seat("42")
    question = write()
    screened(question)
    author, stranger = Api(contributor), Api(make_member(benchmark, Role.CONTRIBUTOR))
    [attempt] = author("GET", f"questions/{question.pk}/").json()["screening"]["attempts"]
    path = f"questions/{question.pk}/dispute/{attempt['id']}/"
    assert stranger("POST", path, {"reason": "No."}).status_code == 404
    path = f"screening/disputes/{author('POST', path, {'reason': 'No.'}).json()['id']}/decide/"
    assert stranger("GET", "screening/disputes/").json()["results"] == []
    ruling = {"verdict": "right", "response": "It is."}
    assert author("POST", path, ruling).status_code == 404
    assert Api(organiser)("POST", path, ruling).json()["status"] == "dismissed"
