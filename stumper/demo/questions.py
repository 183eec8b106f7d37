"""The demo's questions, with what simulated models and reviewers say about them."""

import tomllib
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Any

from curation.content import CATEGORIES, Content
from stumper.images import clean_image

FOLDER = Path(__file__).parent


@dataclass(frozen=True, slots=True)
class DemoQuestion:
    content: Content
    mistakes: tuple[tuple[str, str], ...]  # A wrong answer, and the reasoning given for it.
    feedback: str


def load_questions() -> list[DemoQuestion]:
    """The categories take turns, so that any stretch of the list has a mix of them."""
    rows = tomllib.loads((FOLDER / "questions.toml").read_text(encoding="utf-8"))["question"]
    by_category: dict[str, list[DemoQuestion]] = {category: [] for category in CATEGORIES}
    for row in rows:
        by_category[row["category"]].append(_read_question(row))
    return [
        question for turn in zip_longest(*by_category.values()) for question in turn if question
    ]


def _read_question(row: dict[str, Any]) -> DemoQuestion:
    figure = row.get("figure")
    content = Content(
        text=row["text"],
        answer=row["answer"],
        choices=tuple(row.get("choices", ())),
        alternatives=tuple(row.get("alternatives", ())),
        tolerance=row.get("tolerance"),
        image=clean_image((FOLDER / "figures" / figure).read_bytes()) if figure else None,
        image_description=row.get("image_description", ""),
        rationale=row["rationale"],
        subject=row["subject"],
        category=row["category"],
    )
    mistakes = tuple((answer, explanation) for answer, explanation in row["mistakes"])
    return DemoQuestion(content, mistakes, row["feedback"])
