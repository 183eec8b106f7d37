"""Reading the value that follows a confidence label."""

import re
import unicodedata

_NUMBER = r"(?<![\d.,])(?<!\de)(?>\d+(?:\.\d+|,\d\d?)?|\.\d+)(?!\d|,\d|e\d)"
_PERCENT = r"(?:%|per ?cent\b|prozent\b|pour ?cent\b|por ciento\b)"
_VALUE = re.compile(
    rf"(?P<minus>(?<!\w)[-−])?(?P<low>{_NUMBER}) ?(?P<low_percent>%)?"
    rf"(?: ?(?:[-–—~〜]|to|and|bis|à|a) ?(?P<high>{_NUMBER}))? ?"
    rf"(?:(?P<percent>{_PERCENT})|(?:/|out of|of|sur|von|de) ?(?P<scale>{_NUMBER}))?",
    re.IGNORECASE,
)
_MARKUP = re.compile(r"\\frac\{(\d+)\}\{(\d+)\}|\\[A-Za-z]+|\\[,;!()\[\]]|[\\$*_`{}]")
_WORD_AFTER = re.compile(r" ?[^\W\d]")
_WORD_BEFORE = re.compile(r"(?i)[a-z](?<!about)(?<!around)(?<!roughly)(?<!approximately) \Z")


def read_confidence(text: str) -> float | None:
    """The confidence, from 0 to 100, that the first line of the text states."""
    if text[-1:] == "%" and len(text) <= 3 and text[:-1].isdecimal():  # Nearly every reply.
        return float(text[:-1])
    line = unicodedata.normalize("NFKC", text[:200])
    line = _MARKUP.sub(lambda found: f"{found[1]}/{found[2]}" if found[1] else "", line)
    line = line.strip().partition("\n")[0]
    for found in _VALUE.finditer(line):
        is_percent = found["percent"] or found["low_percent"]
        # In "high, though 2 steps are unchecked" the number is no confidence.
        in_prose = found.start() > 0 and (
            _WORD_AFTER.match(line, found.end()) or _WORD_BEFORE.search(line, 0, found.start())
        )
        if is_percent or found["scale"] or not in_prose:
            return _percentage(found, bool(is_percent))
    return None


def _percentage(found: re.Match[str], is_percent: bool) -> float | None:
    low = _number(found["low"])
    high = _number(found["high"]) if found["high"] else low
    # A dash may also open a remark, as in "90% - 2 steps are unchecked".
    if high < low or (found["low_percent"] and not found["percent"]):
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
