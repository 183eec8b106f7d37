"""What is sent, on both APIs (p20 among them)."""

import base64

import pytest
from django.core.files.storage import default_storage

from stumper.errors import InputError
from stumper.inference import presets
from stumper.inference.actions.endpoints import clean_base_url, save_model
from stumper.inference.models import Endpoint, ModelConfig
from stumper.inference.prompts import INSTRUCTIONS
from stumper.inference.wire.request import request_settings
from tests.factories import make_model
from tests.inference.wire.scripts import IN_WORDS, chat, error, in_every_mode, picture

TURNS = [{"role": "system", "content": INSTRUCTIONS}, {"role": "user", "content": "What is 3 + 4?"}]
SETTINGS = {"max_tokens": 900, "temperature": 0.5, "reasoning_effort": "high", "web_search": True}


def model_at(preset, **values):
    """Never saved, and so never called."""
    url = presets.PRESETS[preset].base_url
    values = presets.model_defaults(url) | values
    return ModelConfig(endpoint=Endpoint(base_url=url), model_id="m", **values)


@in_every_mode
def test_a_reply_and_its_usage_are_stored_and_scored(exam, mode):
    text = f"{'Long. ' * 100}\nAnswer: 7\nConfidence: 80%"
    exam.provider.options.answer = lambda model, question: text
    attempt = exam.sit(**mode)

    reply = attempt.reply
    assert (attempt.correct, attempt.confidence, reply.text) == (True, 80, text)
    assert (reply.completion_tokens, reply.reasoning_tokens) == (len(text) // 4 + 256, 256)
    assert exam.sent[0].get("stream", False) == mode["stream"]


@in_every_mode
def test_a_judge_gives_a_verdict(exam, mode):
    attempt = exam.sit(lambda body: chat(IN_WORDS) if body["model"] == "sim" else None, judge=mode)

    assert (attempt.verdict.judge.model_id, attempt.verdict.answer) == ("judge", "the fourth prime")


def test_a_setting_that_is_not_given_is_not_sent(exam):
    exam.sit()

    assert exam.sent == [{"model": "sim", "messages": TURNS}]


def test_chat_completions_gets_every_setting_and_the_call_records_them(exam):
    attempt = exam.sit(stream=True, extra={"seed": 1}, **SETTINGS)

    assert attempt.reply.settings == {
        "model": "sim",
        "max_tokens": 900,
        "temperature": 0.5,
        "reasoning_effort": "high",
        "web_search_options": {},
        "stream": True,
        "stream_options": {"include_usage": True},
        "seed": 1,
    }
    assert exam.sent == [{**attempt.reply.settings, "messages": TURNS}]


def test_the_responses_api_gets_every_setting_and_extras_discard_none(exam):
    extra = {"reasoning": {"summary": "auto"}, "tools": [{"type": "code_interpreter"}]}
    attempt = exam.sit(api="responses", extra=extra, **SETTINGS)

    assert attempt.reply.settings == {
        "model": "sim",
        "max_output_tokens": 900,
        "temperature": 0.5,
        "reasoning": {"effort": "high", "summary": "auto"},
        "tools": [{"type": "web_search"}, {"type": "code_interpreter"}],
        "store": False,
    }
    assert exam.sent == [{**attempt.reply.settings, "input": TURNS}]


def test_an_extra_search_tool_replaces_the_plain_one():
    tools = [{"type": "web_search", "search_context_size": "low"}]
    model = model_at("openai", api="responses", web_search=True, extra={"tools": tools})

    assert request_settings(model, None)["tools"] == tools


@pytest.mark.parametrize("name", ["model", "models", "messages", "previous_response_id", "n"])
def test_extra_parameters_cannot_replace_the_model_or_the_question(provider, administrator, name):
    with pytest.raises(InputError, match=name):
        save_model(actor=administrator, model=make_model(provider, extra={name: "other"}))


@pytest.mark.parametrize("api", ["chat", "responses"])
def test_p20_a_gif_is_sent_as_a_png_beside_its_question(exam, api):
    image = picture("GIF")
    attempt = exam.sit(image=image, api=api)

    assert image.data.startswith(b"\x89PNG")
    uri = f"data:image/png;base64,{base64.b64encode(image.data).decode()}"
    if api == "chat":
        assert exam.sent[0]["messages"][1]["content"] == [
            {"type": "text", "text": "What is 3 + 4?"},
            {"type": "image_url", "image_url": {"url": uri}},
        ]
    else:
        assert exam.sent[0]["input"][1]["content"] == [
            {"type": "input_text", "text": "What is 3 + 4?"},
            {"type": "input_image", "image_url": uri, "detail": "auto"},
        ]
    assert "base64" not in str(attempt.reply.settings)


@pytest.mark.parametrize(
    "refusal",
    [
        error(400, "Too large.", code="image_too_large"),
        error(404, "No endpoints found that support image input"),
        error(500, "image input is not supported - hint: provide the mmproj"),
    ],
    ids=["OpenAI", "OpenRouter", "llama.cpp"],
)
def test_p20_a_refused_image_is_not_left_out_and_stops_no_other_question(exam, refusal):
    attempt = exam.sit(refusal, chat(), questions=2, image=picture())

    assert exam.outcomes == ["settings", "right"]
    assert "did not take the question's image" in attempt.error
    assert [len(body["messages"][1]["content"]) for body in exam.sent] == [2, 2]


def test_p20_a_question_whose_image_is_lost_is_not_sent(exam):
    image = picture("BMP")
    exam.sit(error(400, "Not now."), image=image)
    default_storage.delete(image.name)
    attempt = exam.resume(chat())

    assert (attempt.reason, len(exam.sent)) == ("settings", 1)
    assert "image could not be read" in attempt.error


def test_a_preset_is_recognised_after_its_address_is_saved():
    for preset in presets.PRESETS.values():
        assert presets.preset_at(clean_base_url(f"{preset.base_url}/")) is preset


def test_openai_is_told_not_to_store_and_gemini_which_refuses_that_is_not():
    settings = request_settings(model_at("openai", max_tokens=9), None)
    assert (settings["store"], settings["max_completion_tokens"]) == (False, 9)
    assert "store" not in request_settings(model_at("gemini"), None)


def test_openrouter_searches_by_its_plugin_and_never_shortens_a_question():
    settings = request_settings(model_at("openrouter", web_search=True), None)

    assert settings["plugins"] == [{"id": "context-compression", "enabled": False}, {"id": "web"}]
    assert "web_search_options" not in settings


def test_a_setting_that_a_provider_would_ignore_is_refused(administrator):
    presets.refuse_ignored_settings(model_at("deepseek", reasoning_effort="high"))
    with pytest.raises(InputError, match="Anthropic would ignore the reasoning effort"):
        save_model(actor=administrator, model=model_at("anthropic", reasoning_effort="high"))
