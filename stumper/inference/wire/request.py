"""Building a request body, for either API."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from stumper.inference.models import ModelConfig

Json = dict[str, Any]
# Extra parameters may not replace the question, or ask for replies that we would not read.
RESERVED_PARAMETERS = frozenset(
    ("model", "messages", "input", "instructions", "stream", "n", "background")
)


class Quirk(StrEnum):
    OTHER_TOKEN_PARAMETER = "the token limit goes under its other name"
    NO_TEMPERATURE = "temperature is left out"
    NO_SYSTEM_ROLE = "instructions go in the user message"
    NO_STREAM_OPTIONS = "usage is not asked for in streams"
    NO_JSON_SCHEMA = "JSON schemas are not sent"
    NO_JSON_MODE = "JSON mode is not asked for"


@dataclass(slots=True)
class Message:
    instructions: str
    text: str
    image_uri: str = ""
    schema: Json | None = None


def request_settings(model: ModelConfig, schema: Json | None) -> Json:
    """Everything in the body but the messages."""
    quirks, is_chat = model.quirks, model.api == ModelConfig.Api.CHAT
    settings: Json = {"model": model.model_id}
    if model.temperature is not None:
        settings["temperature"] = model.temperature
    if model.stream:
        settings["stream"] = True
    if is_chat:
        settings |= _chat_settings(model, _format(quirks, schema))
    else:
        settings |= _responses_settings(model, _format(quirks, schema))
    for name, value in model.extra.items():
        # So that {"reasoning": {"summary": ...}} does not discard the effort.
        both_objects = isinstance(value, dict) and isinstance(settings.get(name), dict)
        settings[name] = settings[name] | value if both_objects else value
    if Quirk.NO_TEMPERATURE in quirks:
        settings.pop("temperature", None)
    return settings


def _format(quirks: list[str], schema: Json | None) -> Json | None:
    if schema is None or Quirk.NO_JSON_MODE in quirks:
        return None
    if Quirk.NO_JSON_SCHEMA in quirks:
        return {"type": "json_object"}
    return {"type": "json_schema", "name": "verdict", "strict": True, "schema": schema}


def _chat_settings(model: ModelConfig, reply_format: Json | None) -> Json:
    settings: Json = {}
    if model.max_tokens:
        name = model.token_parameter
        if Quirk.OTHER_TOKEN_PARAMETER in model.quirks:
            name = "max_completion_tokens" if name == "max_tokens" else "max_tokens"
        settings[name] = model.max_tokens
    if model.reasoning_effort:
        settings["reasoning_effort"] = model.reasoning_effort
    if model.web_search:
        settings["web_search_options"] = {}
    if model.stream and Quirk.NO_STREAM_OPTIONS not in model.quirks:
        settings["stream_options"] = {"include_usage": True}
    if reply_format:
        kind = reply_format.pop("type")
        settings["response_format"] = {"type": kind} | (
            {kind: reply_format} if reply_format else {}
        )
    return settings


def _responses_settings(model: ModelConfig, reply_format: Json | None) -> Json:
    settings: Json = {"store": False}  # This API keeps what it is sent unless told not to.
    if model.max_tokens:
        settings["max_output_tokens"] = model.max_tokens
    if model.reasoning_effort:
        settings["reasoning"] = {"effort": model.reasoning_effort}
    if model.web_search:
        settings["tools"] = [{"type": "web_search"}]
    if reply_format:
        settings["text"] = {"format": reply_format}
    return settings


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
    return {"messages" if is_chat else "input": turns}
