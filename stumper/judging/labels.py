"""Finding the labelled parts of a reply: explanation, answer and confidence."""

import re
from typing import NamedTuple

_ANSWER = (
    r"(?:(?:my|the) )?(?:(?:exact|final|correct|short|corrected|revised|updated|new)[ _]){0,2}"
    r"answer(?![ _]confidence)"
    r"|(?:endgültige |finale |exakte |genaue |end)?antwort"
    r"|r[ée]ponse(?: finale| exacte)?|respuesta(?: final| exacta| correcta)?"
    r"|(?:最终|最終|正确|正確|确切|精确)?答案|(?:最終的な|最終)?(?:答え|回答|解答)|正解"
    r"|(?:최종 ?)?(?:정답|답변|답)"
)
_CONFIDENCE = (
    r"(?:(?:my|final|overall|answer) )?confidence(?:[ _](?:score|level|rating))?"
    r"(?: (?:in|for|of) (?:(?:my|the|this) )?(?:final )?answer)?"
    r"|konfidenz(?:niveau|wert)?|vertrauen|zuversicht|sicherheit"
    r"|(?:(?:niveau|score|degré) de )?confiance|(?:(?:nivel|grado) de )?confianza"
    r"|置信度|可信度|信心|自信度|信頼度|確信度|신뢰도|확신도|자신감"
)
_OTHER = (
    r"(?:explanation|reasoning|rationale|justification)(?: (?:for|of) (?:my |the |this )?answer)?"
    r"|notes?|erklärung|begründung|explication|explicaci[óo]n|解释|解釋|解析|说明|説明|解説|理由|설명|해설"
)
_LABEL = re.compile(
    rf"(?<![A-Za-z])(?:(?P<answer>{_ANSWER})|(?P<confidence>{_CONFIDENCE})|(?P<other>{_OTHER}))"
    r"(?P<aside> \([^()\n]{1,24}\)(?=[*_]{0,3}:))?(?P<closer>[*_}]{0,3})"
    r"(?:[ \xa0\u202f]{0,2}(?P<colon>[:：])|[ \t#]{0,8}(?=\n|\Z)"
    r"| [-–—=] |(?(confidence) (?=\d)|(?!)))",
    re.IGNORECASE,
)
_DECORATION = re.compile(r"[\s>#*_•+-]*(?:\d\d?[.)] [*_ ]*)?(?:[^\w\s\x00-\x7f]{1,2} ?[*_ ]*)?")
_OPENER = re.compile(r"(?:\*{1,3}|_{1,2}|\\[a-z]+\{)\Z")
_DISOWNED = re.compile(r"(?i:wrong|incorrect|previous|your|tempting|naive) \Z")
_QUALIFIER = re.compile(r"(?:\w|(?<!\w)\w\)) \Z")
_PERCENTAGE = re.compile(r"[\s*_]{0,4}[\d.]{1,6} ?%")
_LOOK_BEHIND = 24


class Label(NamedTuple):
    part: str  # "answer", "confidence" or "other"
    start: int  # Includes its bullet, heading mark or emphasis.
    end: int
    unclosed: str  # Emphasis that closes only after the value, as in "**Answer: B**".
    is_qualified: bool = False  # As in "Alternative Answer:", "(b) Answer:" or "Answer (b):".


def find_labels(text: str, start: int = 0) -> list[Label]:
    return [label for found in _LABEL.finditer(text, start) if (label := _label(text, found))]


def _label(text: str, found: re.Match[str]) -> Label | None:
    part = "answer" if found["answer"] else "confidence" if found["confidence"] else "other"
    start, end = found.span()
    is_qualified = bool(found["aside"])
    if found["colon"] and (start == 0 or text[start - 1] == "\n"):
        return Label(part, start, end, "", is_qualified)

    _, newline, before = text[max(0, start - _LOOK_BEHIND) : start].rpartition("\n")
    opener = opening[0] if (opening := _OPENER.search(before)) else ""
    if (newline or start <= _LOOK_BEHIND) and _DECORATION.fullmatch(before):
        if not (found["colon"] or before) and found[0][0].islower():
            return None  # A word alone on a line, not a heading.
        start -= len(before)
    elif found["colon"] and _is_label_within_line(found, before.removesuffix(opener)):
        start -= len(opener)
        is_qualified |= bool(_QUALIFIER.search(before.removesuffix(opener)))
    else:
        return None

    closer = "}" if opener.endswith("{") else opener
    if found["closer"]:
        closer = ""
    elif text.startswith(closer, end):
        end, closer = end + len(closer), ""
    return Label(part, start, end, closer, is_qualified)


def _is_label_within_line(found: re.Match[str], before: str) -> bool:
    """Tells "... so it falls. Answer: 5" from "... a tempting answer: 5"."""
    if not found[0][0].islower():
        return not _DISOWNED.search(before)
    if found["confidence"] and _PERCENTAGE.match(found.string, found.end()):
        return True
    return before.rstrip().endswith((".", "!", "?", ";", "|"))
