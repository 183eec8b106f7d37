"""Models set against each other over several data sets."""

import math
from collections.abc import Hashable, Mapping
from typing import NamedTuple, TypeVar

from grading.metrics.places import places_of

Model = TypeVar("Model", bound=Hashable)
Name = TypeVar("Name", bound=Hashable)


class Standing(NamedTuple):
    mean: float
    rank: int
    borda_points: float
    borda_rank: int


def standings(scores: Mapping[Model, Mapping[Name, float]]) -> dict[Model, Standing]:
    """Best mean first, from scores by model and data set. A model that lacks one is left out."""
    datasets = {dataset for of_model in scores.values() for dataset in of_model}
    complete = {model: own for model, own in scores.items() if own and len(own) == len(datasets)}
    means = {model: math.fsum(own.values()) / len(own) for model, own in complete.items()}
    points = dict.fromkeys(complete, 0.0)
    for dataset in datasets:
        column = [own[dataset] for own in complete.values()]
        for model, value in zip(complete, column, strict=True):
            points[model] += sum(value > other for other in column) + (column.count(value) - 1) / 2
    by_mean, by_points = places_of(means), places_of(points)
    return {
        model: Standing(means[model], by_mean[model], points[model], by_points[model])
        for model in sorted(complete, key=by_mean.__getitem__)
    }
