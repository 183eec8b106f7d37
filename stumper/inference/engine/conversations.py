"""An attempt's conversation with the Python tool: read when it is leased, added to when saved."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, QuerySet

from stumper.inference.models import ModelConfig, PythonCall, Trace, Turn
from stumper.inference.protocols import ToolSettings
from stumper.inference.wire.reply import Reply, ToolRequest
from stumper.inference.wire.tool_requests import Dialogue, Exchange

CHARACTERS_PER_TOKEN = 4  # Where a provider reports no usage.
# How far a conversation has come: its trace, its turns and its Python calls.
Position = tuple[int | None, int, int]
START: Position = (None, 0, 0)


@dataclass(frozen=True, slots=True)
class Conversation:
    tools: ToolSettings
    turns: Sequence[Turn]
    calls: Sequence[Sequence[PythonCall]]  # By turn.

    @property
    def position(self) -> Position:
        if not self.turns:
            return START
        return self.turns[0].trace_id, len(self.turns), len(self.python_calls)

    @property
    def python_calls(self) -> list[PythonCall]:
        return [call for calls in self.calls for call in calls]

    @property
    def waiting(self) -> list[ToolRequest]:
        """The last turn's tool calls, until they have been answered."""
        if not self.turns or self.calls[-1]:
            return []
        return [ToolRequest(*request) for request in self.turns[-1].requests]

    @property
    def tokens_left(self) -> int:
        return self.tools.total_tokens - sum(map(tokens_in, self.turns))

    @property
    def seconds(self) -> float:
        return sum(t.seconds for t in self.turns) + sum(c.seconds for c in self.python_calls)

    @property
    def seconds_left(self) -> float:
        return self.tools.question_seconds - self.seconds

    @property
    def characters(self) -> int:
        return sum(len(t.echo) for t in self.turns) + sum(len(c.output) for c in self.python_calls)

    def token_limit(self, model: ModelConfig) -> int:
        return min(self.tokens_left, model.max_tokens or self.tokens_left)

    def dialogue(self, model: ModelConfig) -> Dialogue:
        past = [
            Exchange(turn.echo, [(turn.requests[c.number - 1][0], c.output) for c in calls])
            for turn, calls in zip(self.turns, self.calls, strict=True)
        ]
        seconds = min(self.tools.request_seconds, self.seconds_left)
        return Dialogue(self.tools, past, self.token_limit(model), seconds)


def tokens_in(turn: Turn | Reply) -> int:
    if turn.completion_tokens is not None:
        return turn.completion_tokens
    return max(len(turn.echo), len(turn.text) + len(turn.reasoning)) // CHARACTERS_PER_TOKEN


def _under_way(attempt_ids: Iterable[int]) -> QuerySet[Trace]:
    return Trace.objects.filter(attempt__in=attempt_ids, reply=None, abandoned="")


def read(attempt_ids: Sequence[int], tools: ToolSettings) -> list[Conversation]:
    traces = dict(_under_way(attempt_ids).values_list("attempt", "pk"))
    turns: dict[int | None, list[Turn]] = defaultdict(list)
    calls: dict[int, list[PythonCall]] = defaultdict(list)
    if traces:
        for turn in Turn.objects.filter(trace__in=traces.values()).defer("settings"):
            turns[turn.trace_id].append(turn)
        for call in PythonCall.objects.filter(turn__trace__in=traces.values()):
            calls[call.turn_id].append(call)
    each = (turns[traces.get(attempt_id)] for attempt_id in attempt_ids)
    return [Conversation(tools, own, [calls[turn.pk] for turn in own]) for own in each]


def positions(attempt_ids: Sequence[int]) -> dict[int, Position]:
    counts = (Count("turns", distinct=True), Count("turns__python_calls"))
    rows: Any = _under_way(attempt_ids).values_list("attempt", "pk").annotate(*counts)
    return {row[0]: row[1:] for row in rows}
