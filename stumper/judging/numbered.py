"""Choices that are numbered, not lettered: ①, (1), 1) or 1., and in Korean 1번."""

import re
import unicodedata
from collections.abc import Sequence

CIRCLED = "①-⑳➀-➉❶-❿⑴-⒇"
_MARKED = re.compile(
    r"(?i:(?:option|choice|정답은?|답은?|보기|선택지):? ?)?"
    rf"(?:(?P<circled>[{CIRCLED}])(?: ?번)?|\\textcircled ?\{{ ?(?P<drawn>\d\d?) ?\}}"
    r"|\( ?(?P<enclosed>\d\d?) ?\)|(?P<closed>\d\d?)(?: ?번|\)|\.(?= )))"
    r"(?:입니다|이다)?[.:]? ?(?P<text>.*)",
    re.DOTALL,
)
_NAMED = re.compile(r"(?i:option|choice|보기|선택지) ?(\d\d?)")
_LABELS = [
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        rf"([{CIRCLED}])",
        r"(?<!\S)\((\d\d?)\)",
        r"(?<!\S)(\d\d?)\)(?=\s)",
        r"(?<!\S)(\d\d?)\.(?=\s)",
    )
]
_CHARACTERS_READ = 5_000


def marked_number(text: str) -> tuple[int, str] | None:
    """The number in "③ 12", "(3)" or "3번", and the words after it. A bare 3 has no mark."""
    if named := _NAMED.fullmatch(text):
        return int(named[1]), ""
    if not (found := _MARKED.fullmatch(text)):
        return None
    label = found["circled"] or found["drawn"] or found["enclosed"] or found["closed"]
    return _value(label), found["text"].strip()


def without_numbers(choices: Sequence[str]) -> list[str] | None:
    """The choices' own words, if they are numbered in order from 1."""
    marked = [found for choice in choices if (found := marked_number(choice)) and found[1]]
    if not marked or [number for number, _ in marked] != list(range(1, len(choices) + 1)):
        return None
    return [words for _, words in marked]


def numbered_choices(question: str) -> list[str]:
    """The last list in the text that is numbered in order from 1, without its numbers."""
    text = question[-_CHARACTERS_READ:]
    for style in _LABELS:
        last: list[re.Match[str]] = []
        labels: list[re.Match[str]] = []
        for label in style.finditer(text):
            if _value(label[1]) == 1:
                labels = [label]
            elif labels and _value(label[1]) == len(labels) + 1:
                labels.append(label)
                last = labels
        if last:
            ends = [label.start() for label in last[1:]] + [len(text)]
            written = (text[label.end() : end] for label, end in zip(last, ends, strict=True))
            return [choice.strip().partition("\n")[0].strip(" ,;") for choice in written]
    return []


def _value(label: str) -> int:
    return int(label) if label.isdecimal() else int(unicodedata.numeric(label))
