"""Reading the answer and the confidence out of a reply."""

import json
import re
from dataclasses import dataclass

from stumper.judging.choices import BARE_STATEMENT
from stumper.judging.confidence import read_confidence
from stumper.judging.labels import Label, find_labels
from stumper.judging.markup import INVISIBLE, ends_in_open_box, last_box, unwrap
from stumper.judging.thinking import visible_text

# Both bound the time. No model writes this much; a reply that is longer reads as having no answer.
_LONGEST_REPLY = 10_000_000
_CHARACTERS_READ = 200_000
_MOST_PARAGRAPHS = 50

_PARAGRAPH_END = re.compile(r"\n[^\S\n]*+(?:\n|(?:-{3,}+|\*{3,}+|```)[^\S\n]*+(?:\n|\Z))")
_USUAL_LABEL = re.compile(r"[ #*_-]*+(?:Exact |Final )?Answer[*_]*+[:\n]")
_BLOCKS = {"```": "```", "$$": "$$", "\\[": "\\]"}
# A blank line after "The integral is", or between the items of a list, does not end an answer.
_LEAD_IN = re.compile(r"(?::|[a-z] (?:is|are|be|to|by|as|equals)|=)\**\Z")
_NEXT_ITEM = re.compile(r"\s*+[*(]{0,3}(?:[-•*]|(?:\d\d?|[a-z]|i[iv]i?)[.)])\*{0,2} ")
_ONE_BULLET = re.compile(r"[^\S\n]*+\n\s*+[-•*] (?=[^\n]*+\s*+\Z|[^\n]*+\n\n(?!\s*[-•*] ))")
_SECOND_THOUGHT = re.compile(
    r"(?:\n|\. )[*_]{0,2}(?:(?:But |Oh,? |No, )?[Ww]ait|Actually|Correction|On second thought)\b"
)
_CONCLUSION = re.compile(r"\\boxed|answer (?:is|should be|must be)")
_JSON = re.compile(r"(?:```(?:json)?\s*+)?(\{\s*+\".*\})\s*+(?:```)?", re.DOTALL)
_END_TOKEN = re.compile(r"</answer>|<\|\w{1,20}\|>|</s>")
_BOX_TOKEN = re.compile(r"<\|(?:begin|end)_of_box\|>")
_TAGGED_CONFIDENCE = re.compile(r"<confidence>([^<]{1,40})</confidence>")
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
    if text.endswith(("}", "```")) and (found := _JSON.fullmatch(text)):
        text = _with_labels(found[1]) or text
    if "<" in text:
        text = _TAGGED_CONFIDENCE.sub(r"\nConfidence: \1\n", _BOX_TOKEN.sub("", text))

    # The last labels win, so a reply in the usual form needs only its last lines read.
    start = text.rfind("\n", 0, max(0, text.rfind("Answer"))) + 1
    parts, in_doubt = _parts(text[start:])
    if start and not (
        _USUAL_LABEL.match(text, start) and "answer" in parts and "confidence" in parts
    ):
        parts, in_doubt = _parts(text)

    confidence = read_confidence(parts.get("confidence", ""))
    if in_doubt:
        return ParsedReply(None, confidence)
    answer = _answer(parts.get("answer", "")) or _unlabelled_answer(text, parts)
    return ParsedReply(answer or None, confidence)


def parse_boxed_reply(text: str) -> ParsedReply:
    """For a model that was told to box its answer: the last box, else as `parse_reply`."""
    parsed = parse_reply(text)
    if len(text) > _LONGEST_REPLY:
        return parsed
    text = visible_text(text)[-_CHARACTERS_READ:]
    if ends_in_open_box(text):
        return ParsedReply(None, parsed.confidence)
    return ParsedReply(unwrap(last_box(text) or "") or parsed.answer, parsed.confidence)


def _with_labels(document: str) -> str:
    """A reply that is one JSON object, in the usual form."""
    try:
        fields = json.loads(document, parse_int=str, parse_float=str)
    except (ValueError, RecursionError):
        return ""
    said = {name.lower(): value for name, value in fields.items() if isinstance(value, str)}
    answer = said.get("final_answer") or said.get("answer")
    if not answer or "\n" in answer:
        return ""
    return f"Answer: {answer}\nConfidence: {said.get('confidence', '')}"


def _parts(text: str) -> tuple[dict[str, str], bool]:
    """The text under the last label of each kind, and whether that answer may not be final."""
    if not text.isascii() or "\0" in text:
        text = INVISIBLE.sub("", text)
    labels = find_labels(text)
    ends = [label.start for label in labels[1:]] + [len(text)]
    last = {label.part: (label, end) for label, end in zip(labels, ends, strict=False)}
    parts = {part: _value(text, label, end) for part, (label, end) in last.items()}
    if "answer" not in last:
        return parts, False
    label = last["answer"][0]
    doubt = _SECOND_THOUGHT.search(text, label.end)
    in_doubt = bool(doubt and _CONCLUSION.search(text, doubt.end()))
    if label.is_qualified:
        answers = [pair for pair in zip(labels, ends, strict=True) if pair[0].part == "answer"]
        in_doubt |= len({_answer(_value(text, *pair)) for pair in answers[-2:]} - {""}) > 1
    return parts, in_doubt


def _value(text: str, label: Label, end: int) -> str:
    bullet = _ONE_BULLET.match(text, label.end, end)  # It would be read as a minus sign.
    value = text[bullet.end() if bullet else label.end : end].lstrip()
    if "\n" in value:
        value = value[: _end_of_value(value)]
    elif end < len(text):  # What separates it from the next label on the same line.
        value = value.rstrip(" ,;|(，；").removesuffix(" -").removesuffix(" —")
    if label.unclosed:
        head, _, tail = value.rpartition(label.unclosed)
        value = head + tail
    return value.strip()


def _end_of_value(value: str) -> int:
    start = 0
    for _ in range(_MOST_PARAGRAPHS):
        # A blank line inside code or display maths does not end the answer.
        closing = _BLOCKS.get(value[start : start + 3]) or _BLOCKS.get(value[start : start + 2])
        block_end = max(start, value.find(closing, start + 2)) if closing else start
        if not (found := _PARAGRAPH_END.search(value, block_end)):
            break
        is_list = _NEXT_ITEM.match(value, start) and _NEXT_ITEM.match(value, found.end())
        if not (is_list or _LEAD_IN.search(value[start : found.start()].rstrip()[-12:])):
            return found.start()
        start = len(value) - len(value[found.end() :].lstrip())
    return len(value)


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
