from collections.abc import Mapping
from typing import TypeVar

Name = TypeVar("Name")


def places_of(scores: Mapping[Name, float]) -> dict[Name, int]:
    """The highest first. Ties share a place (1, 1, 3), also where only rounding parts them."""
    order = sorted((round(score, 12) for score in scores.values()), reverse=True)
    return {name: order.index(round(score, 12)) + 1 for name, score in scores.items()}
