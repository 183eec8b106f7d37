"""Reading the answer and the confidence out of a reply."""

import re
from dataclasses import dataclass

from stumper.judging.choices import BARE_STATEMENT
from stumper.judging.confidence import read_confidence
from stumper.judging.labels import Label, find_labels
from stumper.judging.markup import INVISIBLE, last_box, unwrap
from stumper.judging.thinking import visible_text

# Both bound the time. No model writes this much; a reply that is longer reads as having no answer.
_LONGEST_REPLY = 10_000_000
_CHARACTERS_READ = 200_000

_PARAGRAPH_END = re.compile(r"\n[^\S\n]*+(?:\n|(?:-{3,}+|\*{3,}+|```)[^\S\n]*+(?:\n|\Z))")
_BLOCKS = {"```": "```", "$$": "$$", "\\[": "\\]"}
_END_TOKEN = re.compile(r"</answer>|<\|\w{1,20}\|>|</s>")
_TAGGED = re.compile(r"<answer>\s*+([^<\n]{1,200})\s*+</answer>")
_CLOSING_CHOICE = re.compile(
    r"(?i:\banswer is)[*:]{0,3} (?i:option |choice )?[*$]{0,2}"
    r"(?:\((?P<bracketed>[A-Za-z])\)|(?P<bare>[A-Z])(?=[*$.]*\Z))(?P<rest>(?:(?!answer is).)*)\Z"
)
_LAST_STATEMENTS = re.compile(rf"(?:\A|(?<=[.\n]))\s*+((?:{BARE_STATEMENT.pattern}){{2,}}+)\Z")
_DOUBT = re.compile(r"(?i:\b(?:if|whether|doubt|unlikely|not)|n['’]t)\b[^.,;:]{0,24}\Z")


@dataclass(frozen=True, slots=True)
class ParsedReply:
    answer: str | None
    confidence: float | None  # From 0 to 100.


def parse_reply(text: str) -> ParsedReply:
    """The last labelled answer, else the last box, else a closing "the answer is (C)"."""
    if len(text) > _LONGEST_REPLY:
        return ParsedReply(None, None)
    text = visible_text(text)[-_CHARACTERS_READ:]
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")

    # The last labels win, so a reply in the usual form needs only its last lines read.
    start = text.rfind("\n", 0, max(0, text.rfind("Answer"))) + 1
    parts = _parts(text[start:])
    if start and not ("answer" in parts and "confidence" in parts):
        parts = _parts(text)

    answer = _answer(parts.get("answer", "")) or _unlabelled_answer(text, parts)
    return ParsedReply(answer or None, read_confidence(parts.get("confidence", "")))


def _parts(text: str) -> dict[str, str]:
    """The text under the last label of each kind."""
    if not text.isascii() or "\0" in text:
        text = INVISIBLE.sub("", text)
    labels = find_labels(text)
    ends = [label.start for label in labels[1:]] + [len(text)]
    last = {label.part: (label, end) for label, end in zip(labels, ends, strict=False)}
    return {part: _value(text, label, end) for part, (label, end) in last.items()}


def _value(text: str, label: Label, end: int) -> str:
    value = text[label.end : end].lstrip()
    if "\n" in value:
        # A blank line inside code or display maths does not end the answer.
        closing = _BLOCKS.get(value[:3]) or _BLOCKS.get(value[:2])
        block_end = max(0, value.find(closing, 2)) if closing else 0
        if paragraph_end := _PARAGRAPH_END.search(value, block_end):
            value = value[: paragraph_end.start()]
    elif end < len(text):  # What separates it from the next label on the same line.
        value = value.rstrip(" ,;|(，；").removesuffix(" -").removesuffix(" —")
    if label.unclosed:
        head, _, tail = value.rpartition(label.unclosed)
        value = head + tail
    return value.strip()


def _answer(value: str) -> str:
    if "<" in value:
        value = _END_TOKEN.split(value, maxsplit=1)[0]
    # A label inside a box or a formula leaves their closing marks behind.
    if "}" in value and (extra := value.count("}") - value.count("{")) > 0:
        head, *tails = value.rsplit("}", extra)
        if head.strip() and not "".join(tails).strip("$\\]). \n"):
            value = head
    return unwrap(value)


def _unlabelled_answer(text: str, parts: dict[str, str]) -> str:
    if box := last_box(text):
        return unwrap(box)
    if tagged := _TAGGED.findall(text):
        return unwrap(tagged[-1])
    lines = text[-1_000:].splitlines()
    if "confidence" in parts:
        lines = [line for line in lines if line.strip() and "onfidence" not in line]
    # Letter after letter with no word between them takes nothing back, so all of them are kept.
    statements = _LAST_STATEMENTS.search("\n".join(lines).strip())
    if statements and len({*"".join(BARE_STATEMENT.findall(statements[1]))}) > 1:
        return " ".join(statements[1].split())
    if lines and (closing := _CLOSING_CHOICE.search(lines[-1].strip())):
        if _DOUBT.search(closing.string, 0, closing.start()):
            return ""
        letter = closing["bracketed"] or closing["bare"]
        # What follows is kept, since it may be "or (D)".
        rest = closing["rest"].lstrip("*$").rstrip("*. ")
        return unwrap(f"({letter}){rest}") if rest else letter
    return ""
