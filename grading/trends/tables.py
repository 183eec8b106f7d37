"""Both reports as tables, which the pages and the commands show alike."""

from collections.abc import Iterator

from grading.exports.typesetting import Table
from grading.metrics.scores import Score
from grading.trends.drift import DriftReport, ModelDrift
from grading.trends.saturation import DIFFICULTY_COLUMNS, Saturation
from stumper.filters import UNKNOWN, interval, number, percent
from stumper.tables import csv_lines

TITLES = {
    "periods": "Scores by period",
    "cutoff": "Before and after the training cut-off",
    "flips": "Flips on variants",
    "ranks": "The static and the time-aware ranking",
    "saturation": "Best score by release date",
    "difficulty": "Difficulty of each question",
}


def drift_tables(report: DriftReport) -> dict[str, Table]:
    """Under the names of their plots. One that has nothing to say has only a note."""
    return {
        "periods": _periods(report),
        "cutoff": _cutoffs(report),
        "flips": _flips(report),
        "ranks": _ranks(report),
    }


def _name(model: ModelDrift) -> str:
    return f"{model.name} ({why})" if (why := model.entry.why_unranked) else model.name


def _score(score: Score | None) -> str:
    unscored = f" ({score.unscored:,} unscored)" if score and score.unscored else ""
    return percent(score.score if score else None) + unscored


def _periods(report: DriftReport) -> Table:
    if not report.periods:
        return _nothing("No question of this release has a date.")
    rows = [
        [_name(model), percent(model.drift.time_aware), *map(_score, scores)]
        for model, scores in report.scores_by_period
    ]
    notes = [
        f"{report.metric.label} of the scored attempts. In the mean, each {report.period} "
        "counts the same, however many questions it has."
    ]
    if report.undated:
        notes.append(f"Questions without a date, which are in no period: {report.undated:,}.")
    rows.append(["Questions", "", *map(number, report.period_sizes)])
    return Table(["Model", "Mean", *report.periods], rows, 1, notes)


def _cutoffs(report: DriftReport) -> Table:
    rows = [
        [
            _name(model),
            str(split.day),
            *(f"{_score(side)} of {side.scored:,}" for side in (split.before, split.after)),
            UNKNOWN if split.difference is None else f"{split.difference:+.1f}",
            interval(split.difference_ci),
        ]
        for model in report.models
        if (split := model.drift.cutoff)
    ]
    if not rows:
        return _nothing("This needs dated questions, and a model whose training cut-off is set.")
    header = ["Model", "Cut-off", "Up to it", "After it", "Change", "95% interval"]
    note = (
        "A fall may mean that the model saw the earlier questions, that it lacks newer "
        "knowledge, or that the later questions are harder for every model."
    )
    return Table(header, rows, 2, [note])


def _flips(report: DriftReport) -> Table:
    rows = [
        [
            _name(model) + " (always the same answer)" * flips.is_constant,
            percent(flips.flip_rate),
            interval(flips.flip_rate_ci),
            *map(number, (flips.pairs, flips.right_to_wrong, flips.wrong_to_right, flips.unscored)),
        ]
        for model in report.models
        if (flips := model.drift.flips)
    ]
    if not rows:
        return _nothing("No question of this release is a variant of another one in it.")
    header = ["Model", "Flip rate", "95% interval", "Pairs", "Right to wrong", "Wrong to right"]
    notes = [
        "How often the prediction for a variant differs from that for its original, "
        "among pairs with the same key.",
        f"The static ranking and that by fewest flips: {report.flip_agreement}",
    ]
    return Table([*header, "Unscored"], rows, 1, notes)


def _ranks(report: DriftReport) -> Table:
    drifts = {model.name: model.drift for model in report.models}
    rows = [
        [
            name,
            percent(drifts[name].static.score_all),
            f"{static:g}",
            percent(drifts[name].time_aware_all),
            f"{timed:g}",
        ]
        for name, (static, timed) in report.agreement.ranks.items()
    ]
    if not rows:
        return _nothing("This needs dated questions, and runs that are complete.")
    notes = [
        str(report.agreement),
        "The static score pools all questions, and the time-aware one is the mean of the periods. "
        "Both count unscored attempts as not right, so that they cannot raise a rank.",
    ]
    return Table(["Model", "Static", "Rank", "Time-aware", "Rank"], rows, 1, notes)


def _nothing(why: str) -> Table:
    return Table([], [], 0, [why])


def arrivals_table(found: Saturation) -> Table:
    rows = [
        [
            arrival.name,
            str(arrival.released_on or "not set"),
            percent(arrival.score),
            number(arrival.entry.result.figures.unscored),
            percent(arrival.best_so_far),
            percent(arrival.unsolved_so_far),
        ]
        for arrival in found.arrivals
    ]
    if not rows:
        return _nothing("No run on this release is complete.")
    header = ["Model", "Released", "Accuracy", "Unscored", "Best so far", "Unsolved so far"]
    notes = ["Accuracy is the leaderboard’s, which counts unscored attempts as not right."]
    if not all(arrival.released_on for arrival in found.arrivals):
        notes.append("The site’s administrator sets a model’s release date.")
    return Table(header, rows, 2, notes)


def difficulty_lines(found: Saturation) -> Iterator[str]:
    rows = found.rows(found.hardest_first())
    return csv_lines(DIFFICULTY_COLUMNS, (list(row.values()) for row in rows))
