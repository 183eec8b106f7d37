"""Finding what a provider said in an error body, which may have any shape."""

import re
import string
from dataclasses import dataclass
from typing import Any

MAX_MESSAGE_LENGTH = 500
MAX_DEPTH = 8
# Fields in which providers name an error. Others may quote the question, and so prove nothing.
NAMING_FIELDS = (
    *("code", "http_status", "status", "error_type", "type", "param", "error_code"),
    *("provider_code", "reason", "limit_source", "quotaId", "excluded_by"),
)
NESTING_FIELDS = ("error", "metadata", "details", "violations", "innererror", "availability")
# Servers that validate with pydantic repeat the request after this.
QUOTED_REQUEST = re.compile(r"""['"]input['"]: |input_value=""")


@dataclass(frozen=True, slots=True)
class Complaint:
    message: str
    names: list[str]  # Codes, types and the like, outermost first.
    parameter: str
    retry_delay: str

    @property
    def clues(self) -> str:
        return " ".join([*self.names, self.message]).lower()


def read_complaint(body: Any) -> Complaint:
    objects = _objects(body)

    def values(*fields: str) -> list[str]:
        found = (each.get(field) for each in objects for field in fields)
        return [str(value) for value in found if value and not isinstance(value, dict)]

    # OpenRouter passes on the words of the provider behind it as `raw`.
    words = values("message", "detail", "raw") if objects else [str(body or "")]
    message = " ".join(" ".join(words).split())
    return Complaint(
        message="" if message.startswith("<") else _shortened(QUOTED_REQUEST.split(message)[0]),
        names=[name[:MAX_MESSAGE_LENGTH] for name in values(*NAMING_FIELDS)],
        parameter=next(iter(values("param")), ""),
        retry_delay=next(iter(values("retryDelay", "retry_after")), "").removesuffix("s"),
    )


def _objects(value: Any, depth: int = 0) -> list[dict[str, Any]]:
    if depth > MAX_DEPTH:
        return []
    if isinstance(value, list):  # Gemini wraps even its error in a list.
        return [found for item in value for found in _objects(item, depth + 1)]
    if not isinstance(value, dict):
        return []
    if isinstance(value.get("error"), str):
        value = {"message": value["error"], **value}
    inner = (_objects(value.get(field), depth + 1) for field in NESTING_FIELDS)
    return [value, *(found for objects in inner for found in objects)]


def _shortened(message: str) -> str:
    if len(message) <= MAX_MESSAGE_LENGTH:
        return message
    # Part of an API key could not be recognised and hidden later, so no word is left in part.
    word_characters = string.ascii_letters + string.digits + string.punctuation
    return f"{message[:MAX_MESSAGE_LENGTH].rstrip(word_characters)}…"
