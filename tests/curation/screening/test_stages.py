import pytest

from curation.actions.questions import withdraw_question
from curation.actions.screening import choose_models, screen_question, settle_screenings
from curation.models import ChoiceRule, State
from stumper.errors import InputError
from stumper.inference.engine.worker import Engine
from stumper.inference.models import Job
from stumper.simulated import Wire
from tests.curation.screening.steps import CHOICE, asked, finish, latest, screened

REFUSED = Wire.error(404, "model_not_found")


@pytest.mark.parametrize(
    ("answers", "outcome", "calls"),
    [
        (("41", "41", "42"), State.TOO_EASY, ["m2"]),
        (("41", "42", "41"), State.TOO_EASY, ["m2", "m1"]),
        (("42", "41", "41"), State.TOO_EASY, ["m2", "m1", "m0"]),
        (("41", "41", "41"), State.STUMPED, ["m2", "m1", "m0"]),
        (("41", "41", REFUSED), State.INCONCLUSIVE, ["m2"]),
        ((REFUSED, "41", "41"), State.INCONCLUSIVE, ["m2", "m1", "m0"]),
    ],
)
def test_a_later_stage_is_asked_only_while_the_question_can_still_pass(
    seat, write, provider, answers, outcome, calls
):
    seat(*answers, first=[2], last=[0])
    assert screened(write()) == outcome
    assert asked(provider) == calls


def test_a_certain_pass_spares_the_last_model(seat, write, provider):
    seat("B", "C", "A", last=[2], choice_rule=ChoiceRule.ALL_BUT_ONE)
    question = write(**CHOICE)
    assert screened(question) == State.STUMPED
    assert sorted(asked(provider)) == ["m0", "m1"]
    assert "0 right, 2 wrong, 1 not waited for" in latest(question).summary


def test_one_right_answer_ends_it_without_waiting_for_the_rest(seat, write, contributor):
    quick, slow = seat("42", "41")
    question = write()
    screen_question(actor=contributor, question=question)
    Engine(quick.jobs.all()).run(until_idle=True)
    settle_screenings()
    assert latest(question).outcome == State.TOO_EASY
    assert slow.jobs.get().state == Job.State.CANCELLED


def test_a_screening_keeps_the_policy_that_it_began_under(
    seat, write, provider, organiser, benchmark, contributor
):
    cheap, dear = seat("41", "42", first=[0], judge=False)
    question = write()
    screen_question(actor=contributor, question=question)
    choose_models(actor=organiser, benchmark=benchmark, panel=[cheap], judge=None, for_runs=[dear])
    finish()
    assert latest(question).outcome == State.TOO_EASY
    assert [[s["name"] for s in each] for each in latest(question).policy["stages"]] == [
        ["m0"],
        ["m1"],
    ]


def test_a_model_that_loses_its_approval_part_way_is_not_asked_and_gives_no_pass(
    seat, write, provider, organiser, benchmark, contributor
):
    cheap, _ = seat("41", "41", first=[0], judge=False)
    question = write()
    screen_question(actor=contributor, question=question)
    choose_models(actor=organiser, benchmark=benchmark, panel=[cheap], judge=None)
    finish()
    assert (latest(question).outcome, asked(provider)) == (State.INCONCLUSIVE, ["m0"])


def test_a_withdrawn_question_starts_no_further_stage(seat, write, provider, contributor):
    cheap, _ = seat("41", "41", first=[0])
    question = write()
    screen_question(actor=contributor, question=question)
    Engine(cheap.jobs.all()).run(until_idle=True)
    withdraw_question(actor=contributor, question=question)
    finish()
    assert asked(provider) == ["m0"]


def test_models_are_refused_parts_that_they_cannot_play(model, organiser, benchmark):
    plain, searching = model("plain", "1"), model("searching", "1", web_search=True)
    usual = {"panel": [plain], "judge": None, "web_search": True}
    for parts, message in [
        ({"panel": [searching]}, "cannot be on the panel"),
        ({"searcher": plain}, "does not search"),
        ({"searcher": searching, "web_search": False}, "Approve web search"),
        ({"ask_first": [plain], "ask_last": [plain]}, "both first and last"),
        ({"panel": [], "ask_last": [plain]}, "not on the panel"),
    ]:
        with pytest.raises(InputError, match=message):
            choose_models(actor=organiser, benchmark=benchmark, **usual | parts)
    assert not benchmark.approvals.exists()
