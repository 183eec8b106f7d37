"""What a revision says, before it is stored."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from string import ascii_uppercase

from stumper.images import Image

CATEGORIES = (
    "Math",
    "Physics",
    "Chemistry",
    "Biology/Medicine",
    "Computer Science/AI",
    "Engineering",
    "Humanities/Social Science",
    "Other",
)
IMAGE_FIELDS = ("image", "rationale_image")
MAX_CHOICES = 26
MAX_CLASSES = 200  # Of a label task.
MAX_TEXT_LENGTH = 100_000
MAX_LABEL_LENGTH = 200
MAX_LANGUAGE_LENGTH = 35
MAX_TAGS = 20
# Thai, Lao, Tibetan, Burmese, Khmer, kana, Han and Hangul, where spaces do not part all words.
UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003ffff"


@dataclass(slots=True, kw_only=True)
class Content:
    text: str
    answer: str  # The key: with choices, the capital letter of the right one.
    choices: tuple[str, ...] = ()
    alternatives: tuple[str, ...] = ()
    tolerance: float | None = None  # Relative: 0.01 accepts a number within 1% of the key.
    image: Image | None = None
    image_description: str = ""
    rationale: str = ""
    rationale_image: Image | None = None
    subject: str = ""
    category: str = "Other"
    language: str = ""  # A BCP 47 code, such as en or pt-BR.
    tags: dict[str, str] = field(default_factory=dict)  # Such as {"exam": "AIME", "year": "2024"}.
    about_date: date | None = None
    variant_of: str = ""  # The id of the question of which this is a variant.


def letter_of(typed: str, choices: Sequence[str]) -> str:
    """Of the choice that is named by its letter or in full, or "" if none is."""
    letters = list(ascii_uppercase[: len(choices)])
    if (letter := typed.strip("(). ").upper()) in letters:
        return letter
    return letters[choices.index(typed)] if typed in choices else ""
