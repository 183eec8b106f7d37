"""What a reviewer would say at a glance, said to the author first. Advice never blocks."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from stumper.markup import render_markdown

LONGEST_KEY_WORDS, LONGEST_KEY_CHARACTERS = 15, 200
ENOUGH_CHOICES = 5
PROSE_WORD = re.compile(r"(?<![\\\w])[^\W\d]{2,}")
GUESSABLE = re.compile(r"yes|no|true|false|correct|incorrect|(im)?possible", re.IGNORECASE)
PICTURE = r"(?:figure|image|picture|diagram|photo(?:graph)?|illustration|drawing)"
POINTS_AT_A_PICTURE = re.compile(
    # "The image of f" and "the figure of merit" are not pictures.
    rf"\b(?:the|this|attached|following|above) {PICTURE}\b(?![- ](?:of|under|eight|charge)\b)"
    r"|\b(?:graph|plot|spectrum|structure|circuit) (?:shown|pictured)\b|\bfig(?:ure|\.) ?\d",
    re.IGNORECASE,
)
TYPESET = re.compile(r'<span class="math[^>]*>[^<]*</span>|<code.*?</code>', re.DOTALL)
STRAY_TEX = re.compile(r"\\[a-zA-Z]{2,}|\$\$")
DELIMITER = re.compile(r"(?<!\\)\\[][()]")


def advice_on(question: Mapping[str, Any]) -> list[str]:
    """`question` has a revision's fields, so unsaved text will do."""
    text, choices = question["text"], question["choices"]
    advice = [*(_on_choices(choices) if choices else _on_key(text, question["answer"]))]
    if not question["image"] and (found := POINTS_AT_A_PICTURE.search(text)):
        advice.append(f"The question says “{found[0]}”, but has no image.")
    if question["image"] and not question["image_description"]:
        advice.append("Describe the image, for people and models that cannot see it.")
    parts = {"question": text, "choices": "\n\n".join(choices), "rationale": question["rationale"]}
    for name, part in parts.items():
        if stray := _stray_tex(part):
            advice.append(f"In the {name}, {stray} is outside a formula. Is a $ or \\) missing?")
    return advice


def _stray_tex(text: str) -> str:
    marks = DELIMITER.findall(text)
    for opening, closing in ((r"\(", r"\)"), (r"\[", r"\]")):
        if marks.count(opening) != marks.count(closing):
            return max(opening, closing, key=marks.count)
    found = STRAY_TEX.search(TYPESET.sub("", render_markdown(text)))
    return found[0] if found else ""


def _on_choices(choices: Sequence[str]) -> Iterator[str]:
    if len({" ".join(choice.split()).rstrip(".") for choice in choices}) < len(choices):
        yield "Two of the choices are the same."
    if len(choices) < ENOUGH_CHOICES:
        yield f"With fewer than {ENOUGH_CHOICES} choices, guessing does too well. Add more."


def _on_key(text: str, answer: str) -> Iterator[str]:
    key = answer.strip("$. \n")
    if GUESSABLE.fullmatch(key):
        yield "A yes-or-no answer is guessed half the time. Ask for a number, name or formula."
    elif len(key) > LONGEST_KEY_CHARACTERS or len(PROSE_WORD.findall(key)) > LONGEST_KEY_WORDS:
        yield "The answer is too long to match. Ask for less, and put the rest in the rationale."
    elif _gives_away(text, key):
        yield "The answer appears in the question. Check that this does not give it away."


def _gives_away(text: str, key: str) -> bool:
    """A short key turns up by chance, as a 2 does in most formulas."""
    whole = rf"(?<![\w.]){re.escape(key)}(?!\w|\.\d)"
    return len(key) >= 3 and re.search(whole, text, re.IGNORECASE) is not None
