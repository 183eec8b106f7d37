"""The tokens and money that went into replies. What a provider did not report stays unknown."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Avg, Count, F, QuerySet, Sum
from django.db.models.functions import Coalesce

from stumper.inference.models import Attempt


@dataclass(frozen=True)
class Usage:
    """Tokens and `cost_per_reply` are means over the replies that report them."""

    replies: int
    with_tokens: int
    input_tokens: float | None
    completion_tokens: float | None  # Reasoning and output together.
    reasoning_tokens: float | None
    output_tokens: float | None
    with_cost: int
    cost: float | None
    cost_per_reply: float | None


def _aggregates() -> dict[str, Any]:
    completion = F("reply__completion_tokens")
    return {
        "replies": Count("reply"),
        "with_tokens": Count(completion),
        "input_tokens": Avg("reply__input_tokens"),
        "completion_tokens": Avg(completion),
        "reasoning_tokens": Avg("reply__reasoning_tokens"),
        "output_tokens": Avg(completion - Coalesce("reply__reasoning_tokens", 0)),
        "with_cost": Count("reply__cost"),
        "cost": Sum("reply__cost"),
        "cost_per_reply": Avg("reply__cost"),
    }


def usage_by(attempts: QuerySet[Attempt], column: str) -> dict[Any, Usage]:
    rows = attempts.order_by().values(column).annotate(**_aggregates())
    return {row.pop(column): Usage(**row) for row in rows}
