"""Requests that a provider refuses for their form (p01 to p03, p18)."""

import pytest

from stumper.inference.prompts import INSTRUCTIONS
from stumper.inference.wire.request import Quirk
from stumper.simulated import Wire
from tests.inference.wire.scripts import IN_WORDS, VERDICT, chat, error, response, said


def unsupported(parameter, message="", code="unsupported_parameter"):
    return Wire.error(400, code, message, param=parameter)


@pytest.mark.parametrize(
    ("settings", "refused", "taken"),
    [
        ({"max_tokens": 50}, "max_tokens", "max_completion_tokens"),
        ({"extra": {"max_tokens": 50}}, "max_tokens", "max_completion_tokens"),
        (
            {"max_tokens": 50, "token_parameter": "max_completion_tokens"},
            "max_completion_tokens",
            "max_tokens",
        ),
    ],
)
def test_p01_the_token_limit_changes_its_name_once_and_is_never_dropped(
    exam, settings, refused, taken
):
    exam.sit(unsupported(refused), chat(), questions=2, **settings)

    limits = [(body.get(refused), body.get(taken)) for body in exam.sent]
    assert limits == [(50, None), (None, 50), (None, 50)]
    assert exam.outcomes == ["right", "right"]
    assert exam.model.quirks == [Quirk.OTHER_TOKEN_PARAMETER]


def test_p01_a_limit_refused_under_both_names_is_a_settings_error(exam):
    exam.sit(unsupported("max_tokens"), unsupported("max_completion_tokens"), max_tokens=50)

    assert (exam.outcomes, len(exam.sent)) == (["settings"], 2)


@pytest.mark.parametrize(
    "refusal",
    [
        unsupported("temperature"),
        unsupported("temperature", code="unsupported_value"),
        error(400, "`temperature` is deprecated for this model."),
    ],
)
def test_p02_a_refused_temperature_is_left_out_and_the_call_records_that(exam, refusal):
    attempt = exam.sit(refusal, chat(), temperature=0)

    assert [body.get("temperature") for body in exam.sent] == [0, None]
    assert attempt.correct
    assert attempt.reply.settings == {"model": "sim", "adapted": [Quirk.NO_TEMPERATURE]}


def test_p02_a_refused_request_is_not_repeated(exam):
    exam.sit(unsupported("temperature"), temperature=0)

    assert (exam.outcomes, len(exam.sent)) == (["settings"], 2)


@pytest.mark.parametrize(
    "refusal",
    [
        unsupported("top_p", "Use temperature instead."),
        error(400, "temperature must be at most 1"),
        error(400, "The system message is too long."),
    ],
)
def test_p02_a_setting_that_is_only_mentioned_is_kept(exam, refusal):
    exam.sit(refusal, chat(), temperature=1.5)

    assert (exam.outcomes, exam.model.quirks) == (["settings"], [])


@pytest.mark.parametrize(
    "refusal",
    [
        unsupported("messages[0].role", code="unsupported_value"),
        error(400, "System role not supported"),
        Wire(400, [{"error": {"message": "Developer instruction is not enabled for this model"}}]),
    ],
)
def test_p03_refused_instructions_move_into_the_user_message(exam, refusal):
    attempt = exam.sit(refusal, chat())

    first, second = (body["messages"] for body in exam.sent)
    assert [turn["role"] for turn in first] == ["system", "user"]
    assert second == [{"role": "user", "content": f"{INSTRUCTIONS}\n\nWhat is 3 + 4?"}]
    assert attempt.correct
    assert attempt.reply.settings["adapted"] == [Quirk.NO_SYSTEM_ROLE]


def test_p18_a_judge_falls_back_to_json_mode_and_then_to_plain_text(exam):
    refusal = error(400, "This response_format type is unavailable now")
    attempt = exam.sit(chat(IN_WORDS), refusal, refusal, chat(f"```json\n{VERDICT}\n```"), judge={})

    schema, json_mode, plain = exam.sent[1:]
    assert schema["response_format"]["json_schema"]["strict"] is True
    assert json_mode["response_format"] == {"type": "json_object"}
    assert "response_format" not in plain
    assert '"extracted_final_answer"' in plain["messages"][0]["content"]
    assert attempt.correct


def test_p18_a_judge_on_the_responses_api_falls_back_too(exam):
    refusal = unsupported("text.format")
    judge = {"api": "responses", "extra": {"text": {"verbosity": "low"}}}
    attempt = exam.sit(chat(IN_WORDS), refusal, refusal, response(said(VERDICT)), judge=judge)

    schema, json_mode, plain = (body["text"] for body in exam.sent[1:])
    assert schema["format"]["name"] == "verdict"
    assert json_mode == {"verbosity": "low", "format": {"type": "json_object"}}
    assert plain == {"verbosity": "low"}
    assert attempt.correct


def test_a_server_that_refuses_stream_options_is_still_streamed(exam):
    refusal = error(422, "stream_options: Extra inputs are not permitted")
    attempt = exam.sit(lambda body: refusal if "stream_options" in body else None, stream=True)

    assert exam.sent[1]["stream"] is True
    assert attempt.correct is not None
    assert attempt.reply.completion_tokens is None


def test_a_refused_reasoning_effort_stops_the_run_and_is_not_dropped(exam):
    exam.sit(unsupported("reasoning_effort"), chat(), questions=3, reasoning_effort="high")

    assert (exam.outcomes, len(exam.sent)) == (["settings"] * 3, 1)
