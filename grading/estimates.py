"""What a run is likely to cost, before it starts."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models import Avg, Count, Q, Sum
from django.db.models.functions import Length

from curation.models import Release
from stumper.inference.actions.jobs import instructions_for
from stumper.inference.engine.allowance import ASSUMED_COMPLETION_TOKENS, IMAGE_TOKENS
from stumper.inference.models import Call, ModelConfig
from stumper.inference.protocols import ToolSettings
from stumper.keeping import kept

CHARACTERS_PER_TOKEN = 4
RECENT_CALLS = 1000


@dataclass(frozen=True)
class Estimate:
    calls: int  # With the Python tool, whole conversations.
    turns: int  # The most in each.
    completion_tokens: int  # For each call.
    is_from_history: bool
    cost: float | None
    cost_at_token_limit: float | None


def estimate_run(
    release: Release,
    model: ModelConfig,
    repeats: int,
    describe_images: bool = False,
    tools: ToolSettings | None = None,
) -> Estimate:
    """For asking every question anew. Judge calls, often few, are not counted."""
    takes_all = model.sees_images or describe_images
    items = release.items.all() if takes_all else release.items.filter(revision__image="")
    size = kept(
        ("size", release.pk, release.sealed_at, takes_all),
        lambda: items.aggregate(**size_of("revision")),
    )
    jobs = model.jobs.filter(benchmark=release.benchmark, tools=tools.as_json() if tools else {})
    # A mean that moved with each private reply would tell how long that reply was.
    jobs = jobs.exclude(run__release__is_private=True)
    recent = Call.objects.filter(pk__in=jobs.values("attempts__reply")).order_by("-pk")
    usual = recent[:RECENT_CALLS].aggregate(
        completion=Avg("completion_tokens"), input=Avg("input_tokens")
    )
    return estimate_of(size, usual, model, repeats, tools)


def size_of(problem: str) -> dict[str, Any]:
    """Aggregates over rows that each lead to a problem."""
    return {
        "questions": Count("pk"),
        "characters": Sum(Length(f"{problem}__text"), default=0),
        "images": Count("pk", filter=~Q(**{f"{problem}__image": ""})),
    }


def estimate_of(
    size: Mapping[str, int],
    usual: Mapping[str, float | None],
    model: ModelConfig,
    repeats: int,
    tools: ToolSettings | None,
) -> Estimate:
    """`usual` has the mean `completion` and `input` tokens of earlier replies."""
    instructions = instructions_for(model, tools=tools)
    characters = size["characters"] + size["questions"] * len(instructions)
    tokens = characters / CHARACTERS_PER_TOKEN + size["images"] * IMAGE_TOKENS
    prompt, calls = tokens / max(size["questions"], 1), repeats * size["questions"]
    limit = tools.total_tokens if tools else model.max_tokens

    def cost(completion: float, seen: float | None = None) -> float | None:
        taken = (seen or tools.input_tokens(prompt, completion)) if tools else prompt
        return model.cost(calls * taken, calls * completion)

    assumed = min(limit or ASSUMED_COMPLETION_TOKENS, ASSUMED_COMPLETION_TOKENS)
    each = round(usual["completion"] or assumed)
    return Estimate(
        calls=calls,
        turns=tools.turns + 1 if tools else 1,
        completion_tokens=each,
        is_from_history=bool(usual["completion"]),
        cost=cost(each, usual["input"]),
        cost_at_token_limit=cost(limit) if limit else None,
    )
