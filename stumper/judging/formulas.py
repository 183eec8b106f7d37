"""Telling formulas from everything else, since a maths parser reads any word as a product."""

import re

from stumper.judging.numbers import read_number, with_plain_powers

_LONGEST = 300
_FUNCTIONS = "sqrt|arcsin|arccos|arctan|sinh|cosh|tanh|sin|cos|tan|cot|sec|csc|ln|exp"
_GREEK = "alpha|beta|delta|epsilon|theta|kappa|lambda|mu|nu|rho|sigma|tau|phi|psi|omega"
_SYMBOLS = str.maketrans({"π": r"\pi ", "×": "*", "·": "*", "⋅": "*", "÷": "/", "√": r"\sqrt"})
_RESPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\*\*", "^"),
        (rf"(?<![A-Za-z\\])(pi|{_FUNCTIONS})(?![A-Za-z])", r"\\\1"),
        (r"\\frac ?(\d) ?(\d)", r"\\frac{\1}{\2}"),
        (r"(\^|\\sqrt) ?(-?\d+(?:\.\d+)?)", r"\1{\2}"),
        (r"(\^|\\sqrt) ?\(((?:[^()]|\([^()]*\))*)\)", r"\1{\2}"),
    )
]
_COMMAND = re.compile(rf"\\(?:frac|binom|cdot|times|pi|{_FUNCTIONS}|{_GREEK})(?![A-Za-z])")
_GRAMMAR = re.compile(r"[A-Za-z0-9 .+\-*/^_!(){}#]+")
_CROSS_PRODUCT = re.compile(r"[A-Za-z] ?(?:\\times|×) ?[A-Za-z]")
_OPERATION = re.compile(r"[-+*/^!#]|\d[a-z]")
_UNCLEAR = re.compile(
    r"""
      [A-Za-z]{3} | [A-Z][A-Za-z0-9_]           # A word or a chemical formula.
    | !! | \^\{[^{}]*\}\^ | \d[ ]+\d | \d[eE][-+]?\d | \.(?!\d) | \.\d+\. | (?<![\d.])0\d
    | /[ ]?(?:[\d.]+[ ]?|[A-Za-z][ ]?)[A-Za-z(\#]  # 1/2x
    | (?<![A-Za-z])[fgA-Z]\( | \.\d+[({]\d+[)}]     # A function; the repeating decimal 0.1(6).
    | \A[\d. ]+(?:-[\d. ]+)+\Z | \A\d+(?:/\d+){2}\Z # A range, a score or a date.
    | \A[A-Za-z]+(?:[-/][A-Za-z]+)+\Z               # A-B
    | [a-z]\^\{\d+\}[ ]?\d                          # The electron shells 1s^2 2s^1.
    | \{d[ ]?[a-z]\} | /[ ]?d[a-z] | \^\{?T         # A derivative or a transpose.
    """,
    re.VERBOSE,
)


def as_latex(text: str) -> str | None:
    """The text as LaTeX, if it is a number or a formula that has only one reading."""
    if len(text) > _LONGEST:
        return None
    if number := read_number(text):
        return rf"\frac{{{number.value.numerator}}}{{{number.value.denominator}}}"
    if _CROSS_PRODUCT.search(text):
        return None
    text = with_plain_powers(text).translate(_SYMBOLS)
    for pattern, replacement in _RESPELLINGS:
        text = pattern.sub(replacement, text)
    outline = _COMMAND.sub("#", re.sub(r"\\(?:cdot|times)", "*", text))
    outline = re.sub(r"#\[\d\]", "#", outline)  # The index of a root.
    if _GRAMMAR.fullmatch(outline) and _OPERATION.search(outline) and not _UNCLEAR.search(outline):
        return text
    return None
