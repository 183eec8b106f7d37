"""Verdicts given elsewhere: HLE's judged JSON, or a table."""

import re
import unicodedata
from collections.abc import Hashable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from grading.metrics import Outcomes
from grading.prediction_files import NotJsonError, load_json
from stumper.errors import InputError
from stumper.tables import NoHeaderError, read_rows

Unit = Literal["percent", "fraction"]

VERDICT_COLUMNS = {"correct", "judge_response"}
CONFIDENCE_COLUMNS: dict[str, Unit | None] = {
    "confidence_percent": "percent",
    "confidence_fraction": "fraction",
    "confidence": None,
}
SCORED_STATUSES = {"", "judged", "scored", "right", "wrong"}
VERDICTS = {
    **dict.fromkeys(["1", "1.0", "true", "yes", "y"], True),
    **dict.fromkeys(["0", "0.0", "false", "no", "n"], False),
}
MISSING = {"", "-", "na", "n/a", "nan", "none", "null"}
DECORATION = (None, "", "-", "```")  # A row of only these is a rule or a fence, not an attempt.
NUMBER = re.compile(r"\+?((?:\d++[.,]?\d*+|[.,]\d++)(?:e[+-]?\d++)?)\s*+(%?)")
UNIT_ADVICE = (
    'Write "%" after each percentage, or name the column confidence_percent or confidence_fraction.'
)


class Confidence(NamedTuple):
    value: float
    unit: Unit | None  # None until the whole column has been seen.


class Result(NamedTuple):
    place: str
    question: Hashable
    correct: bool | None
    confidence: Confidence | None


def read_outcomes(path: Path) -> Outcomes:
    """From HLE's judged JSON, or from a table with a `correct` column."""
    results: list[Result] = []
    for place, row in _rows(path):
        try:
            correct, confidence = _table_verdict(row) if "correct" in row else _judged_verdict(row)
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
        # A row without an id is a question of its own. Ids are text, so a number is none of them.
        question = _text(row.get("question_id")) or _text(row.get("id")) or len(results)
        results.append(Result(place, question, correct, confidence))
    if not results:
        raise InputError(f"{path.name} holds no results.")
    unit = _unit_of_bare_numbers(results)
    return Outcomes.from_rows(
        (result.question, result.correct, _percent(result.confidence, unit)) for result in results
    )


def _rows(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    if entries := _hle_entries(path):
        for key, entry in entries.items():
            yield f"Entry {key!r}", {"id": key} | (entry if isinstance(entry, dict) else {})
        return

    advice = 'A table of results needs a column named "correct".'
    columns: set[str] = set()
    try:
        for number, row in read_rows(path, lambda names: bool(names & VERDICT_COLUMNS)):
            columns.update(row)
            if not all(cell in DECORATION for cell in row.values()):
                yield f"Row {number}", row
    except NoHeaderError as error:
        raise InputError(f"{error} {advice}") from None
    if columns and not columns & VERDICT_COLUMNS:  # JSON and Parquet have no header row to check.
        raise InputError(advice)


def _hle_entries(path: Path) -> dict[str, Any] | None:
    """The file's entries if it is in HLE's format. Other JSON may still be a table."""
    if path.suffix.lower() != ".json":
        return None
    try:
        document = load_json(path)
    except NotJsonError:
        return None
    if isinstance(document, dict) and any(
        isinstance(entry, dict) and entry.keys() & {"response", "judge_response"}
        for entry in document.values()
    ):
        return document
    return None


def _judged_verdict(entry: dict[str, Any]) -> tuple[bool | None, Confidence | None]:
    judged = entry.get("judge_response")
    if isinstance(judged, str) and judged.lstrip().startswith("{"):
        raise InputError("judge_response is JSON inside text. Give the judged JSON file itself.")
    if not isinstance(judged, dict):
        return None, None
    correct = VERDICTS.get(_plain(judged.get("correct")))
    return correct, None if correct is None else _confidence(judged.get("confidence"), "percent")


def _table_verdict(row: dict[str, Any]) -> tuple[bool | None, Confidence | None]:
    column = next(filter(row.__contains__, CONFIDENCE_COLUMNS), "confidence")
    cells = row.get("status"), row["correct"], row.get(column)
    is_our_export = "verdict_source" in row
    return _read_cells(
        *map(_text, cells), "percent" if is_our_export else CONFIDENCE_COLUMNS[column]
    )


@lru_cache(maxsize=1024)  # A long table repeats a few hundred combinations.
def _read_cells(
    status: str, correct: str, confidence: str, unit: Unit | None
) -> tuple[bool | None, Confidence | None]:
    if _plain(status) not in SCORED_STATUSES:
        return None, None
    verdict = _plain(correct)
    if verdict not in VERDICTS and verdict not in MISSING:
        raise InputError(
            f"correct is {correct[:80]!r}. Use 1 or 0, true or false, yes or no, "
            "or leave it empty for an unscored attempt."
        )
    # Read even without a verdict, or a row of units would pass for an unscored attempt.
    stated = _confidence(confidence, unit)
    return (VERDICTS[verdict], stated) if verdict in VERDICTS else (None, None)


def _confidence(cell: Any, unit: Unit | None) -> Confidence | None:
    if (text := _plain(cell)) in MISSING:
        return None
    match = NUMBER.fullmatch(text)
    unit = "percent" if match and match[2] else unit
    highest = 1 if unit == "fraction" else 100
    # No confidence reaches a thousand, so a comma can only be a decimal mark.
    if not match or (value := float(match[1].replace(",", "."))) > highest:
        raise InputError(
            f"confidence is {_text(cell)[:80]!r}. "
            f"Use a number from 0 to {highest}, or leave it empty."
        )
    return Confidence(value, unit)


def _unit_of_bare_numbers(results: list[Result]) -> Unit:
    """Whether 0.9 means 90% or 0.9%. The rest of the column decides, or else its author must."""
    stated = [(result.place, result.confidence) for result in results if result.confidence]
    low = [(place, value) for place, (value, unit) in stated if not unit and 0 < value <= 1]
    below_one = [(place, value) for place, value in low if value < 1]
    if any(unit or value > 1 for _, (value, unit) in stated):
        # A model does say 0.5% now and then. Many such values suggest that files were joined.
        if len(below_one) <= len(stated) / 10:
            return "percent"
    elif below_one or not low:
        return "fraction"
    place, value = (below_one or low)[0]
    raise InputError(
        f"{place}: confidence {value:g} could mean {value:g}% or {100 * value:g}%. {UNIT_ADVICE}"
    )


def _percent(confidence: Confidence | None, usual_unit: Unit) -> float | None:
    if confidence is None:
        return None
    if (confidence.unit or usual_unit) == "fraction":
        return round(100 * confidence.value, 12)  # 100 * 0.07 is not quite 7.
    return confidence.value


def _text(cell: Any) -> str:
    return "" if cell is None else str(cell).strip()


def _plain(cell: Any) -> str:
    """Without capitals, full-width characters or a closing full stop."""
    return unicodedata.normalize("NFKC", _text(cell)).lower().removesuffix(".")
