"""Reading the value that follows a confidence label."""

import re
import unicodedata

_NUMBER = r"(?:\d+(?:[.,]\d+)?|\.\d+)"
_PERCENT = r"(?:%|per ?cent\b|prozent\b|pour ?cent\b|por ciento\b)"
_VALUE = re.compile(
    rf"(?P<minus>(?<!\w)[-−])?(?P<low>{_NUMBER}) ?(?P<low_percent>%)?"
    rf"(?: ?(?:[-–—~〜]|to|and|bis|à|a) ?(?P<high>{_NUMBER}))? ?"
    rf"(?:(?P<percent>{_PERCENT})|(?:/|out of|of|sur|von|de) ?(?P<scale>{_NUMBER}))?",
    re.IGNORECASE,
)
_MARKUP = re.compile(r"\\frac\{(\d+)\}\{(\d+)\}|\\[A-Za-z]+|\\[,;!()\[\]]|[\\$*_`{}]")
_COUNTS_SOMETHING = re.compile(r" ?[^\W\d]")


def read_confidence(text: str) -> float | None:
    """The confidence, from 0 to 100, that the first line of the text states."""
    line = unicodedata.normalize("NFKC", text[:200])
    line = _MARKUP.sub(lambda found: f"{found[1]}/{found[2]}" if found[1] else "", line)
    line = line.strip().partition("\n")[0]
    for found in _VALUE.finditer(line):
        is_percent = found["percent"] or found["low_percent"]
        # In "high, though 2 steps are unchecked" the number is no confidence.
        in_prose = found.start() > 0 and _COUNTS_SOMETHING.match(line, found.end())
        if is_percent or found["scale"] or not in_prose:
            return _percentage(found, bool(is_percent))
    return None


def _percentage(found: re.Match[str], is_percent: bool) -> float | None:
    low = _number(found["low"])
    high = _number(found["high"]) if found["high"] else low
    if high < low:  # A dash before a remark, as in "90% - 2 steps are unchecked".
        high = low
    if found["scale"]:
        scale = _number(found["scale"])
    elif not is_percent and high <= 1 and not (found["high"] or found["low"]).isdigit():
        scale = 1
    else:
        scale = 100
    echoes_the_prompt = (low, high) == (0, 100)
    if found["minus"] or not scale or high > scale or echoes_the_prompt:
        return None
    return round((low + high) / 2 * 100 / scale, 6)


def _number(digits: str) -> float:
    return float(digits.replace(",", "."))
