import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from grading.metrics import calibration
from grading.metrics.accuracy import accuracy
from grading.metrics.outcomes import Outcomes
from stumper.intervals import Interval


@dataclass(frozen=True)
class Headline:
    """Counts, and figures in percent but for `brier` and `auroc`, which run from 0 to 1."""

    questions: int
    scored: int
    right: int
    unscored: int
    accuracy: float | None
    accuracy_all: float | None
    accuracy_ci: Interval | None
    accuracy_all_ci: Interval | None
    accuracy_wald: float | None
    accuracy_all_wald: float | None
    with_confidence: int
    rms_calibration_error: float | None = None
    rms_calibration_error_hle: float | None = None
    rms_per_item: float | None = None
    ece: float | None = None
    brier: float | None = None
    auroc: float | None = None


def headline(outcomes: Outcomes) -> Headline:
    right, scored = outcomes.per_question(outcomes.right), outcomes.per_question(outcomes.scored)
    of_scored, of_all = accuracy(right, scored), accuracy(right, outcomes.per_question())
    stated = outcomes.has_confidence
    figures = Headline(
        questions=len(outcomes.question_ids),
        scored=int(scored.sum()),
        right=int(right.sum()),
        unscored=len(outcomes) - int(scored.sum()),
        accuracy=of_scored.percent,
        accuracy_all=of_all.percent,
        accuracy_ci=of_scored.wilson,
        accuracy_all_ci=of_all.wilson,
        accuracy_wald=of_scored.wald,
        accuracy_all_wald=of_all.wald,
        with_confidence=int(stated.sum()),
    )
    if not figures.with_confidence:
        return figures

    tally = calibration.Tally.of(outcomes.confidence[stated], outcomes.right[stated])
    brier = calibration.brier(tally)
    return replace(
        figures,
        rms_calibration_error=calibration.rms_error(tally),
        rms_calibration_error_hle=calibration.rms_error_hle(outcomes),
        rms_per_item=100 * math.sqrt(brier),
        ece=calibration.ece(tally),
        brier=brier,
        auroc=calibration.auroc(tally),
    )


def breakdown(outcomes: Outcomes, labels: Iterable[str]) -> dict[str, Headline]:
    """The headline of each group, sorted by label. There is one label per attempt."""
    groups = defaultdict(list)
    for row, label in zip(range(len(outcomes)), labels, strict=True):
        groups[label].append(row)
    return {label: headline(outcomes.take(np.array(groups[label]))) for label in sorted(groups)}
