import re
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

UNSTORABLE = re.compile("[\0\ud800-\udfff]")
CUT_OFF_ADVICE = "The reply reached the token limit. Try a higher limit."


class Remedy(Enum):
    """What to do about a call that failed."""

    NONE = auto()
    ADAPT = auto()  # Send it again at once, changed as the provider asked.
    WAIT = auto()  # Rate limited.
    RECONNECT = auto()  # Nothing is listening.
    RETRY = auto()
    RETRY_SPARINGLY = auto()  # Each try may be billed.
    STOP_MODEL = auto()
    STOP_ENDPOINT = auto()


class ToolRequest(NamedTuple):
    id: str
    code: str
    objection: str  # Why it will not be run, in words for the model.


@dataclass(slots=True)
class Reply:
    text: str = ""
    reasoning: str = ""
    input_tokens: int | None = None
    completion_tokens: int | None = None  # Reasoning included.
    reasoning_tokens: int | None = None
    failure: str = ""
    error: str = ""
    remedy: Remedy = Remedy.NONE
    retry_after: float | None = None
    quirk: str = ""
    may_be_billed: bool = True
    settings: str = "{}"  # The request without its messages, as JSON.
    seconds: float = 0
    requests: tuple[ToolRequest, ...] = ()
    echo: str = ""  # With requests, the turn as it is to be sent back: a JSON list of messages.

    def fail(self, failure: str, error: str, remedy: Remedy = Remedy.NONE) -> "Reply":
        self.failure, self.error, self.remedy = failure, error, remedy
        return self


def storable(text: str) -> str:
    """Replace NUL and lone surrogates, which JSON can carry and databases cannot."""
    if text.isascii() and "\0" not in text:
        return text
    # A stream may have split a surrogate pair between two chunks.
    whole = text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
    return UNSTORABLE.sub("\ufffd", whole)
