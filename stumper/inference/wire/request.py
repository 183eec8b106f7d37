"""Building a request body, for either API."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from stumper.inference.models import ModelConfig
from stumper.inference.presets import preset_at
from stumper.inference.wire.tool_requests import Dialogue, past_messages, tool_offer

Json = dict[str, Any]
# Extra parameters may not replace the model or the question, or ask for replies that go unread.
RESERVED_PARAMETERS = frozenset((
    "model", "models", "messages", "input", "instructions", "previous_response_id", "conversation",
    "stream", "n", "background",
))  # fmt: skip
# Each name of the token limit, and its other name.
TOKEN_PARAMETERS = {"max_tokens": "max_completion_tokens", "max_completion_tokens": "max_tokens"}
WEB_SEARCH: dict[str, Json] = {
    ModelConfig.Api.CHAT: {"web_search_options": {}},
    ModelConfig.Api.RESPONSES: {"tools": [{"type": "web_search"}]},
}


class Quirk(StrEnum):
    OTHER_TOKEN_PARAMETER = "the token limit goes under its other name"
    NO_TEMPERATURE = "temperature is left out"
    NO_SYSTEM_ROLE = "instructions go in the user message"
    NO_STREAM_OPTIONS = "usage is not asked for in streams"
    NO_JSON_SCHEMA = "JSON schemas are not sent"
    NO_JSON_MODE = "JSON mode is not asked for"
    NO_REASONING_BACK = "reasoning is not sent back between tool calls"


@dataclass(slots=True)
class Message:
    instructions: str
    text: str
    image_uri: str = ""
    schema: Json | None = None
    dialogue: Dialogue | None = None


def request_settings(
    model: ModelConfig, schema: Json | None, dialogue: Dialogue | None = None
) -> Json:
    """Everything in the body but the messages."""
    settings: Json = {"model": model.model_id}
    if model.temperature is not None:
        settings["temperature"] = model.temperature
    if model.stream:
        settings["stream"] = True
    of_api = _chat_settings if model.api == ModelConfig.Api.CHAT else _responses_settings
    settings |= of_api(model, schema and {"name": "verdict", "strict": True, "schema": schema})
    preset = preset_at(model.endpoint.base_url)
    settings = _merged(settings, preset.always)
    if model.web_search:
        settings = _merged(settings, preset.web_search or WEB_SEARCH[model.api])
    settings = _merged(settings, model.extra)
    return _adapted(_for_turn(settings, model, dialogue) if dialogue else settings, model.quirks)


def _for_turn(settings: Json, model: ModelConfig, dialogue: Dialogue) -> Json:
    """Applied last, so that no extra parameter can lift the protocol's limits."""
    usual = model.token_parameter if model.api == ModelConfig.Api.CHAT else "max_output_tokens"
    named = [name for name in (*TOKEN_PARAMETERS, "max_output_tokens") if name in settings]
    for name in named or [usual]:
        if not isinstance(settings.get(name), int) or not 0 < settings[name] < dialogue.max_tokens:
            settings[name] = dialogue.max_tokens
    return _merged(settings, tool_offer(dialogue, **_manner(model, dialogue)))


def _manner(model: ModelConfig, dialogue: Dialogue) -> dict[str, bool]:
    is_refused = Quirk.NO_REASONING_BACK in model.quirks
    return {
        "is_chat": model.api == ModelConfig.Api.CHAT,
        "with_reasoning": dialogue.tools.returns_reasoning and not is_refused,
    }


def reply_format(settings: Json) -> object:
    """The type of reply that is asked for, such as "json_schema"."""
    match settings:
        case {"response_format": {"type": kind}} | {"text": {"format": {"type": kind}}}:
            return kind
    return None


def _chat_settings(model: ModelConfig, schema: Json | None) -> Json:
    settings: Json = {}
    if model.max_tokens:
        settings[model.token_parameter] = model.max_tokens
    if model.reasoning_effort:
        settings["reasoning_effort"] = model.reasoning_effort
    if model.stream:
        settings["stream_options"] = {"include_usage": True}
    if schema:
        settings["response_format"] = {"type": "json_schema", "json_schema": schema}
    return settings


def _responses_settings(model: ModelConfig, schema: Json | None) -> Json:
    settings: Json = {"store": False}  # This API keeps what it is sent unless told not to.
    if model.max_tokens:
        settings["max_output_tokens"] = model.max_tokens
    if model.reasoning_effort:
        settings["reasoning"] = {"effort": model.reasoning_effort}
    if schema:
        settings["text"] = {"format": {"type": "json_schema", **schema}}
    return settings


def _merged(settings: Json, more: Json) -> Json:
    """Add without discarding: a reasoning summary keeps the effort, and a tool keeps the search."""
    merged = settings | more
    for name in settings.keys() & more.keys():
        old, new = settings[name], more[name]
        if isinstance(old, dict) and isinstance(new, dict):
            merged[name] = old | new
        elif isinstance(old, list) and isinstance(new, list):
            kinds = [_kind(item) for item in new]
            merged[name] = [item for item in old if _kind(item) not in kinds] + new
    return merged


def _kind(item: Any) -> Any:
    """What tells one tool or plugin from another."""
    return item.get("type") or item.get("id") if isinstance(item, dict) else item


def _adapted(settings: Json, quirks: list[str]) -> Json:
    if Quirk.OTHER_TOKEN_PARAMETER in quirks:
        settings = {TOKEN_PARAMETERS.get(name, name): value for name, value in settings.items()}
    if Quirk.NO_TEMPERATURE in quirks:
        settings.pop("temperature", None)
    if Quirk.NO_STREAM_OPTIONS in quirks:
        settings.pop("stream_options", None)
    if Quirk.NO_JSON_SCHEMA in quirks and reply_format(settings) == "json_schema":
        _ask_for(settings, "json_object")
    if Quirk.NO_JSON_MODE in quirks and reply_format(settings) == "json_object":
        _ask_for(settings, None)
    return settings


def _ask_for(settings: Json, kind: str | None) -> None:
    holder, name = settings, "response_format"
    if name not in settings:
        settings["text"] = holder = dict(settings["text"])  # It may be the model's own `extra`.
        name = "format"
    if kind:
        holder[name] = {"type": kind}
    else:
        del holder[name]


def request_messages(model: ModelConfig, message: Message) -> Json:
    is_chat = model.api == ModelConfig.Api.CHAT
    turns: list[Json] = []
    text = message.text
    if Quirk.NO_SYSTEM_ROLE in model.quirks:
        text = f"{message.instructions}\n\n{text}"
    else:
        turns.append({"role": "system", "content": message.instructions})
    content: str | list[Json] = text
    if (uri := message.image_uri) and is_chat:
        content = [{"type": "text", "text": text}, {"type": "image_url", "image_url": {"url": uri}}]
    elif uri:
        content = [
            {"type": "input_text", "text": text},
            {"type": "input_image", "image_url": uri, "detail": "auto"},
        ]
    turns.append({"role": "user", "content": content})
    if message.dialogue:
        turns += past_messages(message.dialogue, **_manner(model, message.dialogue))
    return {"messages" if is_chat else "input": turns}
