"""Screening through the real engine. Every question here has the key 42, or choice A."""

from functools import partial

import pytest
from django.urls import reverse

from curation.actions.questions import withdraw_question
from curation.actions.screening import screen_question, settle_screenings
from curation.actions.submitting import submit_question
from curation.models import ChoiceRule, ModelPolicy, Screening, State
from curation.screening.results import screening_of
from stumper.accounts.models import Role
from stumper.errors import InputError
from stumper.images import clean_image
from stumper.inference.engine import retries
from stumper.simulated import Wire
from tests.curation.screening.steps import CHOICE, revise, screened
from tests.factories import make_member, make_question, work
from tests.pictures import png
from tests.racing import race, successes


def test_a_question_that_every_model_gets_wrong_can_be_submitted(seat, write, provider):
    seat("41", "43", attempts_per_model=2)
    question = write()
    assert screened(question) == State.STUMPED
    found = screening_of(question.current)
    assert [attempt.answer for attempt in found["attempts"]] == ["41", "41", "43", "43"]
    assert "0 right, 4 wrong" in found["screening"].summary
    assert "secret rationale" not in str(provider.requests)

    submit_question(actor=question.author, question=question)
    assert question.state == State.ROUND_1


@pytest.mark.parametrize("right", ["42", "42.0", "forty-two"])
def test_one_right_answer_makes_it_too_easy_for_good(seat, write, right):
    seat("41", right)
    question = write(alternatives=("forty-two",))
    assert screened(question) == State.TOO_EASY
    for step in (submit_question, screen_question):
        with pytest.raises(InputError, match="Too easy"):
            step(actor=question.author, question=question)


@pytest.mark.parametrize(
    "failure",
    [
        Wire.error(401, "invalid_api_key"),
        Wire.error(404, "model_not_found"),
        Wire.error(429, "insufficient_quota"),
        Wire.error(500, "server_error"),
        Wire(drop=True),
        Wire(200, {"choices": [{"message": {"content": "Answer: 4"}, "finish_reason": "length"}]}),
        Wire(200, {"choices": [{"message": {"content": ""}, "finish_reason": "content_filter"}]}),
        "I would rather talk about the weather.",
    ],
    ids=["key", "model", "credit", "500", "dropped", "cut off", "filtered", "no answer"],
)
def test_a_failed_call_never_passes_a_question_and_is_made_again_next_time(
    seat, write, replies, provider, monkeypatch, failure
):
    monkeypatch.setattr(retries, "MAX_FAILURES", 1)
    seat("41", failure)
    question = write()
    assert screened(question) == State.INCONCLUSIVE
    with pytest.raises(InputError, match="Inconclusive"):
        submit_question(actor=question.author, question=question)

    provider.requests.clear()
    replies["m1"] = "Answer: 40"
    assert screened(question) == State.STUMPED
    assert [request["model"] for request in provider.requests] == ["m1"]


@pytest.mark.parametrize(
    ("judge", "outcome"),
    [("working", State.STUMPED), ("broken", State.INCONCLUSIVE), (None, State.INCONCLUSIVE)],
)
def test_an_answer_that_no_rule_settles_counts_only_once_judged(
    seat, write, replies, judge, outcome
):
    seat("Answer: the Duke of Somerset", judge=judge)
    if judge == "broken":
        replies["judge"] = Wire.error(401, "invalid_api_key")
    assert screened(write(answer="Edward Seymour")) == outcome


@pytest.mark.parametrize(
    ("answers", "rule", "outcome"),
    [
        ("ABC", ChoiceRule.BELOW_CHANCE, State.TOO_EASY),
        ("ABCDEB", ChoiceRule.BELOW_CHANCE, State.STUMPED),
        ("ABC", ChoiceRule.ALL_BUT_ONE, State.STUMPED),
        ("AAC", ChoiceRule.ALL_BUT_ONE, State.TOO_EASY),
    ],
)
def test_multiple_choice_follows_the_benchmarks_rule(seat, write, answers, rule, outcome):
    seat(*answers, choice_rule=rule)
    assert screened(write(**CHOICE)) == outcome


def test_a_question_with_an_image_goes_only_to_models_that_see(seat, write, provider):
    seat("42", "41", seeing=[1])
    images = {"image": clean_image(png()), "rationale_image": clean_image(png("blue"))}
    assert screened(write(**images)) == State.STUMPED
    [request] = provider.requests
    assert request["model"] == "m1"
    assert str(request).count("data:image/png") == 1


@pytest.mark.parametrize("panel", [[], ["41"]])
def test_a_question_that_no_model_can_take_is_inconclusive(seat, write, panel):
    seat(*panel)
    assert screened(write(image=clean_image(png()))) == State.INCONCLUSIVE


def test_asking_the_same_again_is_no_second_roll_of_the_dice(seat, write, replies, provider):
    seat("42")
    question = write()
    assert screened(question) == State.TOO_EASY
    replies["m0"] = "Answer: 41"

    revise(question, rationale="Other words.")
    assert screened(question) == screened(write()) == State.TOO_EASY
    assert len(provider.requests) == 1

    revise(question, text="How many are there really?")
    assert screened(question) == State.STUMPED


def test_a_pass_won_with_a_wrong_key_is_lost_when_the_key_is_put_right(seat, write, provider):
    seat("42")
    question = write(answer="7")
    assert screened(question) == State.STUMPED

    revise(question)
    with pytest.raises(InputError, match="Draft"):
        submit_question(actor=question.author, question=question)
    assert screened(question) == State.TOO_EASY
    assert len(provider.requests) == 1


def test_the_screening_of_a_withdrawn_revision_says_nothing_of_the_next(seat, write, provider):
    seat("42")
    question = write(text="An earlier text.")
    screen_question(actor=question.author, question=question)
    withdraw_question(actor=question.author, question=question)
    revise(question)
    screen_question(actor=question.author, question=question)

    settle_screenings()
    question.refresh_from_db()
    assert question.state == State.SCREENING
    work()
    question.refresh_from_db()
    assert question.state == State.TOO_EASY
    assert "earlier text" not in str(provider.requests)


@pytest.mark.django_db(transaction=True)
def test_copies_that_are_screened_side_by_side_share_one_reply(seat, write, contributor, provider):
    seat("41")
    copies = [write(rationale=f"Copy {n}.") for n in range(4)]
    results = race(*(partial(screen_question, actor=contributor, question=q) for q in copies))
    assert len(successes(results)) == 4
    work()
    assert [each.outcome for each in Screening.objects.all()] == [State.STUMPED] * 4
    assert len(provider.requests) == 1


def test_a_copy_that_waits_tells_nothing_and_counts_against_the_limit(
    seat, write, benchmark, client
):
    seat("41")
    ModelPolicy.objects.update(daily_limit=1)
    first, other = write(), make_member(benchmark, Role.CONTRIBUTOR)
    screen_question(actor=first.author, question=first)
    copy, another = (make_question(benchmark, other, text=first.current.text) for _ in range(2))
    client.force_login(other)
    page = client.post(reverse("question-screen", args=["exam", copy.pk]), follow=True)
    assert page.context["question"].state == State.SCREENING
    assert "copy" not in page.text.lower()
    with pytest.raises(InputError, match="limit of 1"):
        screen_question(actor=other, question=another)


@pytest.mark.django_db(transaction=True)
def test_different_questions_can_all_start_screening_at_once(seat, write, contributor):
    seat("41", "41", seeing=[1])
    questions = [write(text=f"{n}?", image=clean_image(png()) if n % 2 else None) for n in range(6)]
    results = race(*(partial(screen_question, actor=contributor, question=q) for q in questions))
    assert len(successes(results)) == 6
