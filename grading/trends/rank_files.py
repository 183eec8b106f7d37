"""Rankings from a table: a row for each model, or a column of names for each ranking."""

import math
import re
import unicodedata
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from stumper.errors import InputError
from stumper.tables import NoHeaderError, column_name, read_rows

MODEL_COLUMNS = ("model", "model_name", "models", "system", "name")
MAX_MODELS, MAX_RANKINGS = 10_000, 50
_RANK_TITLE = re.compile(r"(?:^|_)(?:rank|ranking|position|place)(?:_|$)")
_SUMMARY = re.compile(r"(?:grand )?(?:totals?|sum|average|avg|mean|median):?", re.IGNORECASE)
_EMPTY = ("", "-", "–", "—", "na", "n/a", "nan", "none", "null")

Column = list[tuple[int, str]]  # Each row's number and text.


@dataclass(frozen=True)
class Ranking:
    merits: dict[str, float]  # By model. Higher is better.
    read_as: str


def read_rankings(
    path: Path, wanted: Sequence[str] = (), lower_is_better: Collection[str] = ()
) -> dict[str, Ranking]:
    """The wanted columns, or all that hold numbers."""
    titles, lowest = [*map(column_name, wanted)], {*map(column_name, lower_is_better)}
    columns = _columns(path, set(titles))
    if missing := [title for title in (*titles, *lowest) if title not in columns]:
        raise InputError(f'There is no column "{missing[0]}". Found: {", ".join(columns)[:300]}.')
    spellings: dict[str, str] = {}
    if names := next((name for name in MODEL_COLUMNS if name in columns), None):
        models = _models(columns.pop(names), spellings)
        titles = titles or [t for t, cells in columns.items() if _has_numbers(cells)]
        rankings = {t: _ranking(t, columns.get(t, []), models, t in lowest) for t in titles}
    else:
        if any(_has_numbers(columns[title]) for title in titles):
            raise InputError('Name the column of the models "model".')
        listed = {title: _models(columns[title], spellings).values() for title in titles}
        rankings = {
            title: Ranking({model: -at for at, model in enumerate(models)}, "names in order")
            for title, models in listed.items()
        }
    if not 2 <= len(rankings) <= MAX_RANKINGS:
        raise InputError(f"Give from 2 to {MAX_RANKINGS} rankings. Found: {len(rankings):,}.")
    return rankings


def _columns(path: Path, titles: set[str]) -> dict[str, Column]:
    def is_header(names: set[str]) -> bool:
        return len(names) > 1 and (not names.isdisjoint(MODEL_COLUMNS) or bool(titles & names))

    columns: dict[str, Column] = {}
    try:
        for count, (number, row) in enumerate(read_rows(path, is_header)):
            if count == MAX_MODELS:
                raise InputError(f"There are more than {MAX_MODELS:,} models.")
            if any(_SUMMARY.fullmatch(_text(row.get(name))) for name in MODEL_COLUMNS):
                continue
            for title, cell in row.items():
                column = columns.setdefault(title, [])
                if (text := _text(cell)).lower() not in _EMPTY:
                    column.append((number, text))
    except NoHeaderError as error:
        advice = 'Name the column of the models "model", or give --columns.'
        raise InputError(f"{error} {advice}") from None
    return columns


def _text(cell: Any) -> str:
    return "" if cell is None else " ".join(unicodedata.normalize("NFKC", str(cell)).split())


def _models(column: Column, spellings: dict[str, str]) -> dict[int, str]:
    """By row. A model keeps the letter case that it first had."""
    rows: dict[str, int] = {}
    for row, typed in column:
        name = spellings.setdefault(typed.casefold(), typed)
        if (first := rows.setdefault(name, row)) != row:
            raise InputError(f'Row {row}: the model "{typed[:80]}" is already in row {first}.')
    return {row: name for name, row in rows.items()}


def _number(text: str) -> float | None:
    plain = re.sub(r"^[#=']|(?:%|st|nd|rd|th)$", "", text).replace("−", "-").replace(",", ".")
    with suppress(ValueError):
        return value if math.isfinite(value := float(plain)) else None
    return None


def _has_numbers(column: Column) -> bool:
    return any(_number(text) is not None for _, text in column)


def _ranking(title: str, column: Column, models: dict[int, str], is_lowest_first: bool) -> Ranking:
    values = {}
    # 1,250 is read as 1.25, which keeps its order only among numbers that also have a comma.
    has_only_commas = all("," in text for _, text in column)
    has_decimal_comma = any(re.search(r"^0,|,(?!\d{3}\b)\d", text) for _, text in column)
    for row, text in column:
        if row not in models:
            raise InputError(f"Row {row}: the model’s name is missing.")
        if (value := _number(text)) is None:
            raise InputError(f'Row {row}: "{text[:80]}" under {title} is not a number.')
        if "," in text and not (has_only_commas or has_decimal_comma):
            raise InputError(f'Row {row}: "{text}" under {title} is ambiguous. Drop its comma.')
        values[models[row]] = value
    if _RANK_TITLE.search(title) or _are_places(title, values.values(), len(models)):
        return Ranking({model: -value for model, value in values.items()}, "ranks")
    sign, read_as = (-1, "scores, lowest first") if is_lowest_first else (1, "scores")
    return Ranking({model: sign * value for model, value in values.items()}, read_as)


def _are_places(title: str, values: Collection[float], models: int) -> bool:
    if "score" in title or not 1 <= min(values, default=0) < 2:
        return False
    if not all((2 * value).is_integer() for value in values):  # Tied ranks end in a half.
        return False
    if max(values) > models:
        raise InputError(f'{title} could hold ranks or scores. Put "rank" or "score" in its name.')
    return True
