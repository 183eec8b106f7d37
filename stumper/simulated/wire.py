"""One HTTP response, or the lack of one."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from http.client import responses
from typing import Any, Self

Json = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Wire:
    """A dict or list is sent as JSON, a string as text. `headers` override the usual ones."""

    status: int = 200
    body: Json | list[Any] | str = ""
    headers: Mapping[str, str] = field(default_factory=dict)
    delay: float = 0.0
    drop: bool = False  # Hang up: at once without a body, or else just before the body's end.

    @classmethod
    def error(
        cls,
        status: int,
        code: str,
        message: str = "",
        *,
        param: str | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> Self:
        """An error in OpenAI's shape."""
        error = {
            "message": message or code.replace("_", " "),
            "type": "invalid_request_error" if status in (400, 401) else code,
            "param": param,
            "code": code,
        }
        return cls(status, {"error": error}, headers or {})

    @classmethod
    def events(cls, events: Iterable[Json | str], *, drop: bool = False) -> Self:
        """An event stream of just these events: end with "[DONE]" if you want one."""
        body = "".join(map(_encode_event, events))
        return cls(200, body, {"Content-Type": "text/event-stream"}, drop=drop)

    def encode(self) -> bytes:
        if self.drop and not self.body:
            return b""
        if isinstance(self.body, str):
            kind, data = "text/plain; charset=utf-8", self.body.encode(errors="surrogatepass")
        else:
            kind, data = "application/json", json.dumps(self.body).encode()
        # Promising one byte too many is what makes a client notice the hang-up.
        headers = {"Content-Type": kind, "Content-Length": str(len(data) + self.drop)}
        headers.update((name.title(), value) for name, value in self.headers.items())
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        phrase = responses.get(self.status, "Unknown")
        return f"HTTP/1.1 {self.status} {phrase}\r\n{lines}\r\n".encode() + data


def _encode_event(event: Json | str) -> str:
    if isinstance(event, str):
        return f"data: {event}\n\n"
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"
