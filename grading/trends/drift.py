"""The drift report on a leaderboard's runs."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from grading.keeping import key_for
from grading.leaderboard import Entry, Leaderboard
from grading.metrics.agreement import Agreement, agreement
from grading.metrics.drift import Drift, drift_of
from grading.metrics.periods import Period, possible_periods, usual_period
from grading.metrics.scores import Metric, Score
from grading.names import named_entries
from grading.trends.arrays import answers_of, questions_of
from stumper.errors import InputError
from stumper.keeping import kept

MAX_PERIODS = 600


@dataclass(frozen=True)
class ModelDrift:
    name: str
    entry: Entry
    drift: Drift


@dataclass(frozen=True)
class DriftReport:
    board: Leaderboard
    metric: Metric
    metrics: list[Metric]  # Those that suit the questions, as do `possible_periods`.
    period: Period
    possible_periods: list[Period]
    periods: dict[str, int]  # Each one's number, in order.
    period_sizes: list[int]  # In questions.
    undated: int
    variants: int
    models: list[ModelDrift]
    agreement: Agreement  # Of the static ranking with the time-aware one.
    flip_agreement: Agreement  # Of the static ranking with that by fewest flips.

    @property
    def scores_by_period(self) -> list[tuple[ModelDrift, list[Score | None]]]:
        return [(m, [m.drift.periods.get(name) for name in self.periods]) for m in self.models]


def drift_report(board: Leaderboard, period: str = "", metric: str = "") -> DriftReport:
    questions = questions_of(board.release)
    days = questions.days[~np.isnat(questions.days)]
    periods = possible_periods(days)
    metrics = [Metric.MACRO_F1, Metric.ACCURACY] if len(questions.classes) else [Metric.ACCURACY]
    if period and period not in periods:
        raise InputError(f"The period must be {' or '.join(periods)}: no finer than the dates.")
    if metric and metric not in metrics:
        raise InputError(f"The metric must be {' or '.join(metrics)}: macro_f1 is for label tasks.")
    step, measure = Period(period or usual_period(days)), Metric(metric or metrics[0])
    numbers, sizes = (each.tolist() for each in np.unique(step.numbers(days), return_counts=True))
    if len(numbers) > MAX_PERIODS and step is not Period.YEAR:
        raise InputError(f"That makes more than {MAX_PERIODS} periods. Choose a longer one.")

    def drift(entry: Entry) -> Drift:
        cutoff = entry.run.job.model.training_cutoff

        def compute() -> Drift:
            answers = answers_of(entry, questions, text_only=board.text_only)
            return drift_of(questions, answers, measure, step, cutoff)

        return kept(key_for(("drift", measure, step, cutoff), entry.result.key), compute)

    models = [ModelDrift(name, entry, drift(entry)) for name, entry in named_entries(board).items()]
    models.sort(key=lambda m: (not m.entry.rank, -(m.drift.static.score_all or 0)))
    ranked = {model.name: model.drift for model in models if model.entry.rank}
    static = {name: found.static.score_all or 0 for name, found in ranked.items()}
    timed = {name: d.time_aware_all for name, d in ranked.items() if d.time_aware_all is not None}
    steady = {
        name: -flips.flip_rate
        for name, found in ranked.items()
        if (flips := found.flips) and flips.flip_rate is not None and not flips.is_constant
    }
    return DriftReport(
        board=board,
        metric=measure,
        metrics=metrics,
        period=step,
        possible_periods=periods,
        periods={step.label(number): number for number in numbers},
        period_sizes=sizes,
        undated=len(questions.days) - len(days),
        variants=int((questions.original >= 0).sum()),
        models=models,
        agreement=agreement(static, timed),
        flip_agreement=agreement(static, steady),
    )


def describe_drift(report: DriftReport) -> dict[str, Any]:
    return {
        "release": report.board.release.name,
        "content_hash": report.board.release.content_hash,
        "warnings": report.board.warnings,
        "metric": report.metric,
        "period": report.period,
        "periods": list(report.periods),
        "undated": report.undated,
        "variants": report.variants,
        "models": [
            {
                "model": model.name,
                "run": model.entry.run.pk,
                "why_unranked": model.entry.why_unranked or None,
                **asdict(model.drift),
            }
            for model in report.models
        ],
        "agreement": asdict(report.agreement),
        "flip_agreement": asdict(report.flip_agreement),
    }
