"""A leaderboard as files."""

from collections.abc import Callable, Iterator

from grading import plots
from grading.exports import SVG
from grading.exports.formats import BoardFormat, table_formats
from grading.exports.summaries import ACCURACY_NOTE, FIGURES, PANEL_NOTE, figure_cells
from grading.exports.typesetting import Table
from grading.leaderboard import Leaderboard
from grading.names import name_of
from grading.private.board import Standing, Standings, describe_standings
from grading.private.totals import STAND_IN_NOTE
from stumper.errors import InputError
from stumper.filters import number
from stumper.tables import csv_lines

RANK_NOTE = "Runs share a rank where a paired test finds no difference (p of 0.05 or more)."
GAP_NOTE = (
    "The gap is public minus private accuracy, in points. One that stands out from the other "
    "models’ gaps is a sign of overfitting."
)
ZERO_SHOT_NOTE = "Zero-shot is the share of the sets not declared as training data."
CSV_COLUMNS = (
    *("rank", "why_unranked", "run", "model", "settings", "prompt", "marking", "on_panel"),
    *("marked_by_hand", "questions", "scored", "right", "unscored", "accuracy", "accuracy_all"),
    *("accuracy_all_low", "accuracy_all_high", "rms_calibration_error"),
    *("rms_calibration_error_hle", "reasoning_tokens", "output_tokens", "cost_per_reply"),
    *("release", "content_hash", "text_only", "private_accuracy_all", "private_unscored"),
    *("private_status", "gap", "gap_stands_out", "places_lost", "zero_shot"),
)
AXES = {
    "completion_tokens": "Completion tokens per reply",
    "cost_per_reply": "Dollars per reply",
}


def board_table(standings: Standings) -> Table:
    board, extra = standings.board, _extra_columns(standings)
    prompts = {entry.run.prompt for entry in board.entries}
    is_mixed = len(prompts) > 1
    rows = [
        [
            str(entry.rank or entry.why_unranked),
            name_of(entry, board) + " †" * entry.on_panel,
            *[entry.run.prompt] * is_mixed,
            *figure_cells(entry.result.figures),
            *(cell(row) for cell in extra.values()),
        ]
        for entry, row in zip(board.entries, standings.rows, strict=True)
    ]
    scope = "questions without an image" if board.text_only else "all questions"
    notes = [
        f"Release {board.release} ({board.release.content_hash[:12]}), {scope}.",
        *board.warnings,
        f"{ACCURACY_NOTE} {RANK_NOTE}",
    ]
    if len(prompts) == 1:
        notes.append(f"Prompt: {prompts.pop()}.")
    if markings := sorted({entry.run.marking for entry in board.entries}):
        notes.append(f"Marking: {'; '.join(markings)}.")
    if by_hand := [
        f"{entry.result.marked_by_hand:,} of {name_of(entry, board)}"
        for entry in board.entries
        if entry.result.marked_by_hand
    ]:
        notes.append(f"Attempts marked by hand: {'; '.join(by_hand)}.")
    if any(entry.on_panel for entry in board.entries):
        notes.append(f"† {PANEL_NOTE}")
    notes += [GAP_NOTE] * bool(standings.private_part) + [STAND_IN_NOTE] * standings.has_stand_in
    notes += [ZERO_SHOT_NOTE] * standings.has_declarations
    names = ["Rank", "Model", *["Prompt"] * is_mixed]
    return Table([*names, *FIGURES, *extra], rows, len(names), notes)


def _extra_columns(standings: Standings) -> dict[str, Callable[[Standing], str]]:
    columns: dict[str, Callable[[Standing], str]] = {}
    if standings.private_part:
        columns |= {"Private (%)": _private_cell, "Gap": _gap_cell}
    if standings.has_declarations:
        columns["Zero-shot (%)"] = lambda row: number(row.zero_shot)
    return columns


def _private_cell(row: Standing) -> str:
    if not (row.total and (figures := row.total.figures)):
        return "–"
    remarks = [f"{figures.unscored:,} unscored"] * bool(figures.unscored)
    remarks += ["text only"] * row.total.run.is_text_only
    score = f"{figures.accuracy_all:.1f}{' ‡' * row.total.is_stand_in}"
    return f"{score} ({', '.join(remarks)})" if remarks else score


def _gap_cell(row: Standing) -> str:
    return f"{row.gap.gap:+.1f}{' (stands out)' * row.gap.stands_out}" if row.gap else "–"


def as_csv(standings: Standings) -> Iterator[str]:
    described, rows = describe_standings(standings), []
    for entry in described["entries"]:
        entry["accuracy_all_low"], entry["accuracy_all_high"] = entry["accuracy_all_ci"]
        private, gap = entry["private"] or {}, entry["gap"] or {}
        figures = private.get("figures") or {}
        cells = described | entry | entry["usage"]
        cells |= {
            "private_accuracy_all": figures.get("accuracy_all"),
            "private_unscored": figures.get("unscored"),
            "private_status": private.get("status"),
            "gap": round(gap["gap"], 1) if gap else None,
            "gap_stands_out": gap.get("stands_out"),
            "places_lost": gap.get("places_lost"),
        }
        rows.append([cells[name] for name in CSV_COLUMNS])
    return csv_lines(CSV_COLUMNS, rows)


def accuracy_plot(board: Leaderboard, against: str) -> str | None:
    """Of the ranked runs that report it. None if there is none."""
    points = [
        (name_of(entry, board), x, entry.result.figures.accuracy_all or 0)
        for entry in board.entries
        if entry.rank and (x := getattr(entry.result.usage, against)) is not None
    ]
    return plots.scatter_plot(points, AXES[against], "Accuracy (%)") if points else None


def _plot_file(standings: Standings, against: str) -> list[str]:
    if plot := accuracy_plot(standings.board, against):
        return [plot]
    raise InputError(f"No ranked run has a figure for this: {AXES[against].lower()}.")


BOARD_FORMATS = table_formats(as_csv, board_table) | {
    "tokens": BoardFormat(
        "Tokens SVG", "-tokens.svg", SVG, lambda board: _plot_file(board, "completion_tokens")
    ),
    "cost": BoardFormat(
        "Cost SVG", "-cost.svg", SVG, lambda board: _plot_file(board, "cost_per_reply")
    ),
}
