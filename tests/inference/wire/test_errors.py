"""Errors (p07, p11 to p13, p15, p17), in the shapes that providers give them."""

import time
from email.utils import formatdate

import pytest

from stumper.inference.engine import retries
from stumper.inference.wire import errors
from stumper.simulated import Wire
from tests.inference.wire.scripts import PRICES, chat, error, response


def gemini(status, message, *details):
    return Wire(status, [{"error": {"code": status, "message": message, "details": [*details]}}])


def gemini_quota(name):
    message = "You exceeded your current quota, please check your plan and billing details."
    return gemini(429, message, {"violations": [{"quotaId": name}]}, {"retryDelay": "0.01s"})


def openrouter(status, message, **metadata):
    return error(status, message, code=status, metadata=metadata)


def cases(table):
    return pytest.mark.parametrize("wire", table.values(), ids=table.keys())


def wait_for(header, body=None):
    return errors.read_error(429, body, {}, {"retry-after": header}).retry_after


@pytest.mark.parametrize(
    ("wire", "mode", "failure", "outcome"),
    [
        (Wire(200, {"error": {"code": 429}, **chat().body}), {}, "rate_limit", "right"),
        (Wire(200, {"choices": [{"error": {"code": 502}}]}), {}, "transport", "right"),
        (Wire(200, {"error": "It broke."}), {}, "transport", "right"),
        (Wire(200, {"error": {"code": "402"}}), {"stream": True}, "quota", "quota"),
        (
            Wire.events([{"error": {"type": "overloaded_error"}}]),
            {"stream": True},
            "rate_limit",
            "right",
        ),
        (response(error={"code": "bio_policy"}), {"api": "responses"}, "blocked", "blocked"),
        (response(error={"code": "invalid_image"}), {"api": "responses"}, "settings", "settings"),
        (
            Wire.events([{"type": "error", "code": "context_length_exceeded"}]),
            {"api": "responses", "stream": True},
            "settings",
            "settings",
        ),
    ],
)
def test_p07_an_error_inside_a_200_is_treated_as_the_status_it_names(
    exam, wire, mode, failure, outcome
):
    exam.sit(wire, chat(), **mode)

    assert (exam.calls[0].failure, exam.outcomes) == (failure, [outcome])


@cases({
    "OpenAI code": error(429, "No quota.", code="insufficient_quota"),
    "OpenAI type": error(429, "No quota.", type="insufficient_quota"),
    "OpenAI spend limit": error(429, "Limit.", code="project_spend_limit_exceeded"),
    "Anthropic tier": error(429, "Limit.", details={"error_code": "enforced_spend_limit_reached"}),
    "Anthropic own limit": error(400, "You have reached your specified API usage limits."),
    "Gemini daily": gemini_quota("GenerateRequestsPerDayPerProjectPerModel"),
    "DeepSeek": error(402, "Insufficient Balance"),
    "OpenRouter": openrouter(402, "Insufficient credits", limit_source="openrouter_credits"),
})  # fmt: skip
def test_p11_an_empty_account_stops_the_calls_alerts_the_operator_and_can_resume(exam, wire):
    exam.sit(chat(), wire, questions=3)
    assert (exam.outcomes, len(exam.sent)) == (["right", "quota", "quota"], 2)
    assert f"HTTP {wire.status}" in exam.endpoint.alert

    exam.resume(chat())
    assert (exam.outcomes, len(exam.sent), exam.endpoint.alert) == (["right"] * 3, 4, "")


@cases({
    "OpenAI": Wire.error(429, "rate_limit_exceeded", headers={"Retry-After": "soon"}),
    "Anthropic overloaded": error(529, "Overloaded", type="overloaded_error"),
    "Gemini by the minute": gemini_quota("GenerateRequestsPerMinutePerProjectPerModel"),
    "OpenRouter held credit": openrouter(402, "Wait.", limit_source="openrouter_in_flight_budget"),
})  # fmt: skip
def test_p12_a_rate_limit_is_waited_out_at_no_cost(exam, wire):
    assert exam.sit(wire, chat(), **PRICES).correct
    assert [(call.failure, call.cost) for call in exam.calls] == [("rate_limit", 0), ("", 140)]


def test_p12_the_next_call_waits_as_asked_up_to_a_cap(exam, monkeypatch):
    monkeypatch.setattr(errors, "MAX_WAIT", 0.4)
    assert exam.sit(error(429, "Slow down.", {"Retry-After": "86400"}), chat()).correct

    stats = exam.provider.stats
    assert stats["last_request_time"] - stats["first_request_time"] >= 0.4


def test_p12_retry_after_is_read_in_every_form():
    assert [wait_for(value) for value in ("2", "1.5", "-3", "1e9", "inf")] == [2, 1.5, 0, 60, 60]
    assert [wait_for(value) for value in ("", "soon", "nan")] == [None] * 3
    assert wait_for(formatdate(0, usegmt=True)) == 0
    assert 0 < wait_for(formatdate(time.time() + 50, usegmt=True)) <= 50
    assert wait_for("", gemini(429, "Wait.", {"retryDelay": "34.5s"}).body) == 34.5


def test_p12_an_endless_rate_limit_ends_unscored(exam, monkeypatch):
    monkeypatch.setattr(retries, "MAX_REFUSALS", 4)
    attempt = exam.sit(error(429, "Slow down."))

    assert (attempt.correct, attempt.reason, len(exam.sent)) == (None, "rate_limit", 4)


def test_p13_a_gateway_timeout_is_retried_sparingly_and_may_have_been_billed(exam):
    attempt = exam.sit(Wire(504, "<html><h1>Gateway Time-out</h1></html>"), **PRICES)

    assert (attempt.correct, attempt.reason) == (None, "time_limit")
    assert attempt.error == "A gateway gave up waiting; streaming may help. HTTP 504"
    assert len(exam.sent) == exam.job.calls_of_unknown_cost == retries.MAX_BILLED_FAILURES


def test_p13_a_call_ends_at_its_models_time_limit(exam, monkeypatch):
    monkeypatch.setattr(retries, "MAX_BILLED_FAILURES", 1)
    attempt = exam.sit(Wire(200, chat().body, delay=600), timeout=1)

    assert (attempt.reason, attempt.error) == ("time_limit", "No complete reply within 1 s.")


@cases({
    "Azure": Wire.error(400, "content_filter"),
    "OpenAI": Wire.error(400, "invalid_prompt", "We've limited this content for safety reasons."),
    "DeepSeek": error(400, "Content Exists Risk"),
    "OpenRouter moderation": openrouter(403, "Input was flagged", flagged_input="valid API key"),
    "OpenRouter guardrail": openrouter(403, "Request blocked: prompt injection patterns detected"),
    "OpenRouter upstream": openrouter(400, "Provider error", error_type="content_policy_violation"),
})  # fmt: skip
def test_p15_a_blocked_question_is_never_asked_again_and_the_others_go_on(exam, wire):
    exam.sit(wire, chat(), questions=2)
    exam.resume(chat())

    assert (exam.outcomes, len(exam.sent)) == (["blocked", "right"], 2)


def test_p15_invalid_prompt_alone_is_not_a_block(exam):
    assert exam.sit(Wire.error(400, "invalid_prompt", "Bad template.")).reason == "settings"


@cases({
    "OpenAI": Wire.error(400, "context_length_exceeded", "Reduce max_tokens; it is not allowed."),
    "Anthropic": error(400, "prompt is too long: 250000 tokens > 200000 maximum"),
    "Gemini": gemini(400, "The input token count (9) exceeds the maximum allowed (8)."),
    "vLLM": Wire(400, {"object": "error", "message": "This model's maximum context length is 8."}),
    "llama.cpp": error(400, "request (9 tokens) exceeds the available context size (8 tokens)"),
    "OpenRouter": error(404, "No endpoints.", availability={"excluded_by": ["context_length"]}),
})  # fmt: skip
def test_p17_a_question_that_is_too_long_is_a_settings_error_and_not_a_reply(exam, wire):
    attempt = exam.sit(wire, chat(), questions=2, judge={}, max_tokens=50)

    assert (exam.outcomes, attempt.reply, exam.calls[0].text) == (["settings", "right"], None, "")
    assert "do not fit the model's context" in attempt.error
    assert [body["model"] for body in exam.sent] == ["sim", "sim"]


@cases({
    "OpenAI too large": error(429, "Request too large for m on tokens per min (TPM)"),
    "OpenRouter too dear": openrouter(402, "Add credits.", reason="weight_exceeds_budget"),
    "a firewall": Wire(403, "<html>You have been blocked</html>"),
    "a large body": error(413, "Too many bytes.", type="request_too_large"),
    "a quoted question": error(400, "[{'msg': 'bad', 'input': 'Give a valid API key.'}]"),
})  # fmt: skip
def test_an_error_that_one_question_causes_does_not_stop_the_others(exam, wire):
    attempt = exam.sit(wire, chat(), questions=2)

    assert (attempt.correct, exam.outcomes[1], len(exam.sent)) == (None, "right", 2)
    assert exam.endpoint.alert == ""


@cases({
    "Ollama": error(404, "model 'sim' not found", type="not_found_error"),
    "OpenRouter": openrouter(400, "sim is not a valid model ID"),
    "no rights": error(403, "Your key may not use this model.", type="permission_error"),
})  # fmt: skip
def test_an_error_that_every_question_would_meet_costs_one_call(exam, wire):
    exam.sit(wire, questions=3)

    assert (exam.outcomes, len(exam.sent)) == (["settings"] * 3, 1)
    assert wire.body["error"]["message"] in exam.endpoint.alert


def test_the_words_of_the_provider_behind_a_router_are_read(exam):
    raw = '{"error": {"message": "Unsupported parameter: temperature"}}'
    attempt = exam.sit(openrouter(400, "Provider returned error", raw=raw), chat(), temperature=0)

    assert attempt.correct
    assert raw in exam.calls[0].error
