"""Taking Markdown and LaTeX dress off an answer without changing what it says."""

import re

# Beyond this an answer is an essay, and no rule reads it.
LONGEST_ANSWER = 2_000

INVISIBLE = re.compile(
    r"[\x00-\x08\x0e-\x1f\x7f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff]"
)
_PLAIN = re.compile(r"[^\W_]+(?:[ .,/-][^\W_]+)*")
_CODE = re.compile(r"```(?:[\w+-]*\n)?(.+?)```|`([^`]+)`\.?", re.DOTALL)
_BRACE = re.compile(r"\\(?:boxed|fbox)\s{0,4}\{|\\.|[{}]", re.DOTALL)
_GAP = r"(?:[ \n$*}]|\\(?:[ ,;()\[\]]|q?quad|text\{)){0,12}+"
_JOINT = re.compile(
    rf"{_GAP}(?:,?{_GAP}(and|or|또는|혹은|或者?|または|oder|ou)\b|,){_GAP}(?:\w{{1,3}} ?= ?{_GAP})?"
)
_EMPTY = re.compile(
    r"\s*+(?:\.\.\.|…|\\[lc]?dots)?\s*+"
)  # As when a model repeats its instructions.
_BOX_BEGINS = re.compile(r"\s{0,4}[{\d]")
_WRAPPER = re.compile(
    r"\\(?:boxed|fbox|mbox|text(?:bf|it|rm|tt|sf|normal)?|math(?:rm|bf|it))\s?\{|\\.|[{}]",
    re.DOTALL,
)
_COMMAND_AT_END = re.compile(r"\\[A-Za-z]+\Z")
_DELIMITER = re.compile(r"[*_$\\]")
_PAIRS = [
    re.compile(pattern, re.DOTALL)
    for pattern in (
        r"(?<![\w*)])\*\*(?![\s*])(.+?)\*\*(?![\w(])",  # Not the powers in 2**3**4.
        r"\A\*([^*]+)\*\Z",
        r"\A(?!__[a-z_]+__\Z)__?([^_]+)__?\Z",  # Not Python's __len__.
        r"\$\$(.+?)\$\$",
        r"(?<!\\)\\\(((?:(?!\\\().)+?)\\\)",
        r"(?<!\\)\\\[((?:(?!(?<!\\)\\\[).)+?)\\\]",
        r"(?<!\\)\$((?:\\.|[^$\\])+)\$(?!\d)",  # Not the prices in "$5 and $10".
        r"\A\\displaystyle\b(.+)",
    )
]
_FULL_STOP = re.compile(r"(?<=[^.])(?<!\\right)[.。]\Z")


def unwrap(text: str) -> str:
    """The text without emphasis, maths delimiters, boxes and its final full stop."""
    if len(text) > LONGEST_ANSWER:
        return text.strip()
    if _PLAIN.fullmatch(text):
        return text
    text = INVISIBLE.sub("", text).strip()
    for _ in range(4):  # Wrappers nest in any order, but never deeply.
        if code := _CODE.fullmatch(text):
            return (code[1] or code[2]).strip()
        before = text
        text = _FULL_STOP.sub("", _without_wrappers(text)).strip()
        for pair in _PAIRS if _DELIMITER.search(text) else ():
            text = pair.sub(_inside, text).strip()
        if text == before or _PLAIN.fullmatch(text):
            break
    return text


def last_box(text: str) -> str | None:
    r"""What the last complete \boxed{} holds, after any that a comma, "and" or "or" joins to it."""
    if "\\boxed" not in text and "\\fbox" not in text:
        return None
    found: list[tuple[str, slice]] = []  # Each with the words that join it to the one before.
    opened: list[re.Match[str]] = []
    for token in _BRACE.finditer(text):
        if token[0] == "}":
            if opened and (opening := opened.pop())[0] != "{":
                inside = slice(opening.end(), token.start())
                if _EMPTY.fullmatch(text, inside.start, inside.stop):
                    continue
                joint = found and _JOINT.fullmatch(text, found[-1][1].stop + 1, opening.start())
                if joint:
                    found.append((f" {joint[1]} " if joint[1] else ", ", inside))
                else:
                    found = [("", inside)]
        elif _opens_group(token[0]):
            opened.append(token)
    if len({text[inside] for _, inside in found}) > 1:
        return "".join(joint + text[inside] for joint, inside in found)
    return text[found[-1][1]] if found else None


def ends_in_open_box(text: str) -> bool:
    r"""Whether the last \boxed has no complete pair of braces, so that an earlier box is stale."""
    _, box, rest = text.rpartition("\\boxed")
    if not box or not _BOX_BEGINS.match(rest):
        return False
    if not rest.lstrip().startswith("{"):
        return True
    depth = 0
    for token in _BRACE.finditer(rest):
        depth += -1 if token[0] == "}" else _opens_group(token[0])
        if not depth:
            return False
    return True


def _without_wrappers(text: str) -> str:
    if "\\" not in text:
        return text
    edits = []
    opened: list[re.Match[str]] = []
    for token in _WRAPPER.finditer(text):
        if token[0] == "}":
            if opened and (opening := opened.pop())[0] != "{":
                start, end = opening.span()
                before = text[max(0, start - 12) : start]
                if before.endswith(("_", "^")):  # The braces of x_\text{max} still group.
                    edits.append((start, end, "{"))
                    continue
                if before.endswith(" ") and text[end] == " ":
                    end += 1
                gap = " " if _COMMAND_AT_END.search(before) and text[end].isalpha() else ""
                edits += [(start, end, gap), (*token.span(), "")]
        elif _opens_group(token[0]):
            opened.append(token)
    for start, end, replacement in sorted(edits, reverse=True):
        text = text[:start] + replacement + text[end:]
    return text


def _opens_group(token: str) -> bool:
    return token.endswith("{") and token != "\\{"


def _inside(pair: re.Match[str]) -> str:
    return pair[1].strip()
