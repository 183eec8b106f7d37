"""Answers that are the same text, up to what cannot change their meaning."""

import re
import unicodedata

from stumper.judging.markup import unwrap
from stumper.judging.numbers import with_plain_powers

# NFKC would do this too, but it also turns 2² into 22.
_LOOK_ALIKES = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    {"−": "-", "‐": "-", "‑": "-", "–": "-", "’": "'", "“": '"', "”": '"', "µ": "μ", "⁄": "/"}
)
_LOOK_ALIKES |= {
    ord(glyph): "\\frac{{{}}}{{{}}}".format(*unicodedata.normalize("NFKC", glyph).split("⁄"))
    for glyph in "½⅓⅔¼¾⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
}
_RESPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(?<!\\)\\(?:[,;: ]|q?quad\b)|(?<=[\w}])~(?=[^\W\d]|\\| )", " "),
        (r"\\(?:!|(?:left|right|displaystyle)(?![A-Za-z]))", ""),
        (r"\\[dtc]frac", r"\\frac"),
        (r"\\([%$])", r"\1"),
        (r"\{,\}", ","),
        (r"(?:\{\})?\^ ?(?:\\circ|\{ ?\\circ ?\})|\\degree\b", "°"),
    )
]
_LEAD_IN = re.compile(r"(?:the )?(?:final |correct )?answer is:? (?=\S)", re.IGNORECASE)
_SIGN_OFF = ". I hope it is correct"
_BREAK_BETWEEN_NUMBERS = re.compile(r"(?<=\d)[^\S\n]*+\n\s*+(?=\d|\\frac)")
_ONE_POWER = re.compile(r"\^\{(\w)\}(?!\w)")
_INFINITY = re.compile(r"\+?(?:\\infty|∞|[Ii]nfinity)")
_SPACE_BY_SYMBOL = re.compile(r" (?=[^\w.])|(?<=[^\w.]) ")
_PROSE = re.compile(r"(?:[^\W_]|[ ,.'&:-])+")
_WORD_BREAK = re.compile(r"([ ,.&:-]+)")
_GENOTYPE = re.compile(r"(?:(.)\1)+")
_SMALL_WORDS = frozenset({"an", "as", "at", "by", "de", "in", "is", "it", "of", "on", "or", "to"})
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


def normalise(text: str) -> str:
    """The one spelling that every rule reads."""
    if text.isascii() and text.isalnum():
        return text
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).translate(_LOOK_ALIKES)
    text = unwrap(text.replace("rm{~", "rm{ "))
    if "\\" in text or "{" in text or "~" in text:
        for pattern, replacement in _RESPELLINGS:
            text = pattern.sub(replacement, text)
    if "\n" in text:  # Or 2 above 3/4 would be a mixed number.
        text = _BREAK_BETWEEN_NUMBERS.sub(", ", text)
    text = " ".join(text.split()).removesuffix(_SIGN_OFF)
    return text[lead_in.end() :] if (lead_in := _LEAD_IN.match(text)) else text


def compare_text(key: str, answer: str) -> bool | None:
    """Different words may mean the same, so only yes against no is ever False."""
    if same_text(_plain_symbols(key), _plain_symbols(answer)):
        return True
    truths = _TRUTHS.get(key.lower()), _TRUTHS.get(answer.lower())
    if None in truths or "NO" in (key, answer):  # NO is also a gas.
        return None
    return truths[0] == truths[1]


def _plain_symbols(text: str) -> str:
    return "∞" if _INFINITY.fullmatch(text) else _ONE_POWER.sub(r"^\1", with_plain_powers(text))


def same_text(key: str, answer: str) -> bool:
    if key.replace(" ", "") == answer.replace(" ", ""):
        return _SPACE_BY_SYMBOL.sub("", key) == _SPACE_BY_SYMBOL.sub("", answer)
    key, answer = _bare(key), _bare(answer)
    if key.lower() != answer.lower() or not _PROSE.fullmatch(key):
        return False
    ours, theirs = _WORD_BREAK.split(key), _WORD_BREAK.split(answer)
    # After a number comes a unit, where case matters: 5 mbar is not 5 Mbar.
    after_number = [False, False, *(word.isdigit() for word in ours)]
    return all(
        one == other or (not is_unit and _case_is_style(one, other, in_phrase=len(ours) > 1))
        for one, other, is_unit in zip(ours, theirs, after_number, strict=False)
    )


def _bare(text: str) -> str:
    if text[:1] == text[-1:] == '"':
        text = text[1:-1]
    return text[4:] if text.startswith(("the ", "The ")) and len(text) > 6 else text


def _case_is_style(one: str, other: str, *, in_phrase: bool) -> bool:
    """True of Paris and paris, but not of CO and Co, or of Aabb and aabb."""
    word = one.lower()
    if len(word) < 3:
        return in_phrase and word in _SMALL_WORDS and not (one.isupper() or other.isupper())
    if not word.replace("'", "").isalpha() or _GENOTYPE.fullmatch(word):
        return False
    styles = {word, word.capitalize()}
    if len(word) > 4 or in_phrase:
        styles.add(word.upper())
    return one in styles and other in styles
