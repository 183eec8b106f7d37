"""What a run is likely to cost, before it starts."""

from dataclasses import dataclass

from django.db.models import Avg, Count, Q, Sum
from django.db.models.functions import Length

from curation.models import Release
from stumper.inference.actions.jobs import instructions_for
from stumper.inference.engine.allowance import ASSUMED_COMPLETION_TOKENS, IMAGE_TOKENS
from stumper.inference.models import Call, ModelConfig

CHARACTERS_PER_TOKEN = 4
RECENT_CALLS = 1000


@dataclass(frozen=True)
class Estimate:
    calls: int
    completion_tokens: int  # For each call.
    is_from_history: bool
    cost: float | None
    cost_at_token_limit: float | None


def estimate_run(
    release: Release, model: ModelConfig, repeats: int, describe_images: bool = False
) -> Estimate:
    """For asking every question anew. Judge calls, often few, are not counted."""
    takes_all = model.sees_images or describe_images
    items = release.items.all() if takes_all else release.items.filter(revision__image="")
    size = items.aggregate(
        questions=Count("pk"),
        characters=Sum(Length("revision__text"), default=0),
        images=Count("pk", filter=~Q(revision__image="")),
    )
    characters = size["characters"] + size["questions"] * len(instructions_for(model))
    input_tokens = repeats * (characters / CHARACTERS_PER_TOKEN + size["images"] * IMAGE_TOKENS)
    calls = repeats * size["questions"]

    replies = model.jobs.filter(benchmark=release.benchmark).values("attempts__reply")
    recent = Call.objects.filter(pk__in=replies).order_by("-pk")[:RECENT_CALLS]
    usual = recent.aggregate(mean=Avg("completion_tokens"))["mean"]
    assumed = min(model.max_tokens or ASSUMED_COMPLETION_TOKENS, ASSUMED_COMPLETION_TOKENS)
    each = round(usual or assumed)
    most = model.cost(input_tokens, calls * model.max_tokens) if model.max_tokens else None
    return Estimate(calls, each, bool(usual), model.cost(input_tokens, calls * each), most)
