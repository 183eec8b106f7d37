import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from grading.metrics.outcomes import Floats, Integers, Outcomes
from stumper.intervals import Z_95, Interval

SIGNIFICANCE = 0.05
MOST_EXACT_TERMS = 100_000


@dataclass(frozen=True)
class Comparison:
    """Two runs on the questions that both hold. Accuracies count unscored as not right."""

    questions: int
    accuracy_a: float
    accuracy_b: float
    difference: float  # a minus b, in percentage points.
    difference_ci: Interval
    p_value: float
    significant: bool
    same: int
    a_better: list[Hashable]  # Question ids, in the order of run a.
    b_better: list[Hashable]


def compare(a: Outcomes, b: Outcomes) -> Comparison | None:
    """A paired test in which each question counts once. None when no question is in both."""
    partners = _partners(a, b)
    ours = np.flatnonzero(partners >= 0)
    if not len(ours):
        return None
    theirs = partners[ours]
    right_a, attempts_a = a.per_question(a.right)[ours], a.per_question()[ours]
    right_b, attempts_b = b.per_question(b.right)[theirs], b.per_question()[theirs]
    # One division, so that equal fractions are equal floats.
    gaps = (right_a * attempts_b - right_b * attempts_a) / (attempts_a * attempts_b)
    p_value = _sign_flip_p_value(gaps)
    return Comparison(
        questions=len(gaps),
        accuracy_a=100 * _mean(right_a / attempts_a),
        accuracy_b=100 * _mean(right_b / attempts_b),
        difference=100 * _mean(gaps),
        difference_ci=_paired_interval(gaps),
        p_value=p_value,
        significant=p_value < SIGNIFICANCE,
        same=int((gaps == 0).sum()),
        a_better=[a.question_ids[position] for position in ours[gaps > 0].tolist()],
        b_better=[a.question_ids[position] for position in ours[gaps < 0].tolist()],
    )


def shared_ranks(runs: Sequence[Outcomes]) -> list[int]:
    """Each run's rank by `accuracy_all`, such as 1, 1, 3, in the order given.

    A run shares the rank above it unless the best run of that rank is significantly ahead.
    Testing against the neighbour instead would let small steps chain the last run to the first.
    """
    by_accuracy = defaultdict(list)
    for position, run in enumerate(runs):
        by_accuracy[run.right.mean() if len(run) else -1].append(position)

    ranks: dict[int, int] = {}
    leaders: list[int] = []
    for _, equals in sorted(by_accuracy.items(), reverse=True):
        if all(_is_ahead(runs[leader], runs[other]) for leader, other in product(leaders, equals)):
            leaders, rank = equals, len(ranks) + 1
        ranks |= dict.fromkeys(equals, rank)
    return [ranks[position] for position in range(len(runs))]


def _partners(a: Outcomes, b: Outcomes) -> Integers:
    """Where each of a's questions is in b, or -1."""
    if a.question_ids == b.question_ids:  # As on a leaderboard.
        return np.arange(len(a.question_ids))
    in_b = {question: position for position, question in enumerate(b.question_ids)}
    return np.array([in_b.get(question, -1) for question in a.question_ids], dtype=np.intp)


def _is_ahead(leader: Outcomes, other: Outcomes) -> bool:
    comparison = compare(leader, other)
    # With nothing to pair, accuracy alone decides.
    return comparison is None or (comparison.significant and comparison.difference > 0)


def _mean(values: Floats) -> float:
    return math.fsum(values.tolist()) / len(values)  # fsum is the same in any order.


def _paired_interval(gaps: Floats) -> Interval:
    """Bonett and Price's: a Wald interval after one imagined win for each side."""
    padded = np.append(gaps, [1, -1])
    centre = _mean(padded)
    half_width = Z_95 * math.sqrt(_mean((padded - centre) ** 2) / len(padded))
    return 100 * max(-1.0, centre - half_width), 100 * min(1.0, centre + half_width)


def _sign_flip_p_value(gaps: Floats) -> float:
    """The chance of so large a total, were each gap as likely to favour either run.

    Without repeats every gap has one size, and this is McNemar's exact test.
    """
    observed = abs(math.fsum(gaps.tolist()))
    sizes, counts = np.unique(np.abs(gaps[gaps != 0]), return_counts=True)
    if math.prod((counts + 1).tolist()) > MOST_EXACT_TERMS:
        return math.erfc(observed / math.sqrt(2 * (counts * sizes**2).sum()))

    totals, chances = np.zeros(1), np.ones(1)
    for size, count in zip(sizes.tolist(), counts.tolist(), strict=True):
        totals = np.add.outer(totals, size * np.arange(-count, count + 1, 2)).ravel()
        chances = np.outer(chances, _fair_coin_chances(count)).ravel()
    return min(1.0, float(chances[np.abs(totals) >= observed - 1e-9].sum() / chances.sum()))


def _fair_coin_chances(tosses: int) -> Floats:
    """The chance of each number of heads, through logarithms so that nothing overflows."""
    heads = np.arange(1, tosses + 1)
    log_ways = np.append(0, np.log((tosses - heads + 1) / heads).cumsum())
    return np.asarray(np.exp(log_ways - tosses * math.log(2)))
