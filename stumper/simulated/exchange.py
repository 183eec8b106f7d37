"""A request and its reply, apart from the API that carries them."""

from dataclasses import dataclass

from stumper.simulated.wire import Json

REASONING_TOKENS = 256
PIECE_LENGTH = 200


@dataclass(frozen=True, slots=True)
class Prompt:
    model: str
    text: str  # Of the last user message.
    schema: Json | None
    fingerprint: int  # Equal for the same model and messages.


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    input_tokens: int
    truncated: bool = False

    @property
    def output_tokens(self) -> int:
        return len(self.text) // 4 + REASONING_TOKENS

    def pieces(self) -> list[str]:
        """The text as it is streamed."""
        return [self.text[i : i + PIECE_LENGTH] for i in range(0, len(self.text), PIECE_LENGTH)]


def read_messages(model: str, messages: list[Json], schema: Json | None) -> Prompt:
    content = next((m["content"] for m in reversed(messages) if m.get("role") == "user"), "")
    if not isinstance(content, str):
        content = "\n".join(part["text"] for part in content if "text" in part)
    return Prompt(model, content, schema, hash((model, repr(messages))))
