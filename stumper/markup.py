"""Markdown with TeX, written by people or by models, to HTML that is safe to show.

A question must read as it was typed, so whatever Markdown would silently swallow stays text.
Maths is lifted out before parsing, because block syntax (the bars of `$|x|$` in a table, a line
of a formula that starts with a minus) would break it up before any inline rule saw it.
"""

import re
from collections.abc import Iterator
from html import escape, unescape
from itertools import groupby

import nh3
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, table
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline, emphasis

# Each pattern is possessive and gives up at its own next opener, which keeps the scan linear.
_ENVIRONMENT = (
    r"(?:equation|align|aligned|alignat|alignedat|gather|gathered|multline|eqnarray|split"
    r"|[dr]?cases|d?array|[pbBvV]?matrix|CD)\*?"
)
_SAME_PARAGRAPH = r"\n(?![ \t]*+\n)"
_IN_DOLLARS = rf"(?:[^\\$`\n]|(?!\\text\{{[^{{}}]*+\}})\\[^([]|{_SAME_PARAGRAPH})*+"
_IN_BRACES = r"(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+"
_SPAN = re.compile(
    rf"""
      \$\$ (?P<double_dollars> (?:[^\\$]|\\.|\$(?!\$))++ ) \$\$
    | \\\[ (?P<brackets> (?:[^\\]|\\[^][])++ ) \\\]
    | (?P<environment> \\begin\{{(?P<name>{_ENVIRONMENT})\}}
        (?:(?!\\(?:begin|end)\{{(?P=name)\}}).)*+ \\end\{{(?P=name)\}} )
    | \\\( (?P<parentheses> (?:[^\\\n]|\\[^()]|{_SAME_PARAGRAPH})++ ) \\\)
    | (?P<chemistry> \\(?:ce|pu)\{{{_IN_BRACES}\}} )
    | \$(?!\$) (?P<dollars> {_IN_DOLLARS} (?:\\text\{{[^{{}}]*+\}}{_IN_DOLLARS}){{0,12}}+ ) \$
    # The rest is stepped over: code, addresses, escapes and stray markers.
    | (?P<ticks>`{{1,8}}+)(?!`) (?:[^`\n]|{_SAME_PARAGRAPH}|(?!(?P=ticks)(?!`))`++)*+ (?P=ticks)
    | https?://[^\s<>()`]*+ | \\. | `++ | \$\$
    """,
    re.VERBOSE | re.DOTALL,
)
_DISPLAY = ("double_dollars", "brackets", "environment")
_INLINE = ("dollars", "parentheses", "chemistry")
_TEX_SIGN = re.compile(r"[\\^_{=]")
_PROSE = re.compile(r"\s(?:[a-z]{3,}+|or|to)\s")
_QUOTE_MARKS = re.compile(r"\n(?: {0,3}>)++")

# NUL marks a formula's place: it is removed from the input, so it cannot be forged.
_UNUSABLE = re.compile(r"[\0\ud800-\udfff]")
_PLACE = re.compile(r"\0(\d+)\0")
_BREAK_BY_DISPLAY = re.compile(r'(?:<br>\n)?(<span class="math display">[^<]*</span>)(?:<br>\n)?')
_OPERAND = re.compile(r"[0-9A-Za-zΑ-ω)\]}^'|!\0]")
_SAFE_LINK = re.compile(r"https?://|mailto:", re.IGNORECASE)
_MAX_TOKENS_FOR_TABLES = 50_000
_TABLE_OR_CODE = re.compile(r"\n(?:\||```)")
_FORMULA_WIDTH = 10
_OBJECT = re.compile("\ufffc")  # A formula's place in an excerpt.
_UNMARKED = re.compile(r"[^*_`\\\[<]*(?:[ \n]|\Z)")
_TAG = re.compile(r"<[^>]*>")
_MAX_BARE_FORMULA = 250
_TEX_COMMAND = re.compile(r"\\(?:text|math|operatorname)[a-z]*+\{[^{}]*+\}|\\[A-Za-z]{2,}+|[_^]\{")
# Signs of marked-up maths, code, a file's path, or words and signs that TeX would garble.
_NO_BARE_FORMULA = re.compile(r"[$`\n]|\\[][()]|:\\|(?<!\\)[%#&]")
_WORDS = re.compile(r"[^\W\d]{4}|[^\W\d]{2} [^\W\d]{2}|\b(?:and|or|to)\b")


def render_markdown(text: str) -> str:
    """Sanitised HTML. Maths is left as TeX in `<span class="math">`, for math.js to typeset."""
    formulas: list[str] = []
    source = "".join(
        part if is_code else _lift_maths(part, formulas)
        for is_code, part in _split_code_blocks(_normalise(text))
    )
    return _finish(_MARKDOWN.render(source), formulas)


def render_inline(text: str) -> str:
    """The same with no blocks, so that a key such as "- 1" or "> 0" is not a list or a quote."""
    formulas: list[str] = []
    source = _lift_maths(_normalise(text).strip(), formulas)
    return _finish(_MARKDOWN.renderInline(source), formulas)


def render_excerpt(text: str, length: int) -> str:
    """The start of a text on one line, with whole formulas and no other markup, so no links."""
    opening = _TABLE_OR_CODE.split(text[: length * 5].strip(), maxsplit=1)[0]
    formulas: list[str] = []
    source = _lift_maths(_normalise(opening), formulas)
    words, pending, room = [], iter(formulas), length
    for word in _plain_words(source, len(formulas)):
        if room <= 0:
            opening = ""
            break
        kept = word if len(word) <= room + 20 else f"{word[:room]}…"
        words.append(_OBJECT.sub(lambda place: next(pending, ""), escape(kept)))
        room -= len(word) + 1 + _FORMULA_WIDTH * word.count("\ufffc")
    ending = "" if opening == text.strip() else "\xa0…"
    return " ".join(words).replace('"math display"', '"math"') + ending


def _plain_words(source: str, formulas: int) -> Iterator[str]:
    """Most excerpts end before the first sign of Markdown, and then nothing is parsed."""
    unmarked = _UNMARKED.match(source)
    start = _PLACE.sub("\ufffc", unmarked[0] if unmarked else "").split()
    yield from start
    if not unmarked or unmarked.end() < len(source):
        html = _finish(_MARKDOWN.renderInline(source), ["\ufffc"] * formulas)
        yield from unescape(_TAG.sub("", html)).split()[len(start) :]


def mark_bare_formula(answer: str) -> str:
    """An answer that is one formula, as in a box, with the delimiters that make it typeset."""
    if len(answer) > _MAX_BARE_FORMULA or _NO_BARE_FORMULA.search(answer):
        return answer
    rest, commands = _TEX_COMMAND.subn("0", answer)
    return f"\\({answer}\\)" if commands and not _WORDS.search(rest) else answer


def _normalise(text: str) -> str:
    return _UNUSABLE.sub("\ufffd", text).replace("\r\n", "\n").replace("\r", "\n")


def _split_code_blocks(text: str) -> Iterator[tuple[bool, str]]:
    code_lines = {
        number
        for token in _BLOCKS.parse(text)
        if token.type in ("fence", "code_block") and token.map
        for number in range(*token.map)
    }
    lines = enumerate(text.split("\n"))
    for is_code, run in groupby(lines, key=lambda line: line[0] in code_lines):
        yield is_code, "".join(f"{line}\n" for _, line in run)


def _lift_maths(text: str, formulas: list[str]) -> str:
    """Move each formula's HTML to `formulas`, and leave its number in the text."""
    pieces, copied, position = [], 0, 0
    while span := _SPAN.search(text, position):
        kind, position = span.lastgroup, span.end()
        if kind == "dollars" and _is_money(span):
            position = span.start() + 1  # The second sign may yet open a formula.
        elif kind in _DISPLAY + _INLINE and (tex := _read_tex(span, kind)):
            pieces += [text[copied : span.start()], f"\0{len(formulas)}\0"]
            classes = "math display" if kind in _DISPLAY else "math"
            formulas.append(f'<span class="{classes}">{escape(tex)}</span>')
            copied = position
    return "".join(pieces) + text[copied:]


def _read_tex(span: re.Match[str], kind: str) -> str:
    tex, text = span[kind], span.string
    if "\n" in tex and text.startswith(">", text.rfind("\n", 0, span.start()) + 1):
        tex = _QUOTE_MARKS.sub("\n", tex)
    tex = tex.strip()
    # A final "\ " is a space, and an error without it.
    return f"{tex} " if tex.endswith("\\") else tex


def _is_money(span: re.Match[str]) -> bool:
    """Whether two dollar signs only happen to follow each other, as in "$5 and $10"."""
    body = span["dollars"]
    before = span.string[span.start() - 1 : span.start()]
    after = span.string[span.end() : span.end() + 1]
    first, last = body[0], body[-1]
    if body.isspace() or (after.isdigit() and (first.isdigit() or last.isspace())):
        return True
    if last.isspace() and not first.isspace() and (after.isalpha() or after == "\\"):
        return True  # "$5 for $n$ days": the second sign opens something.
    if _TEX_SIGN.search(body):
        return False
    if first == ")" or (before.isdigit() and not first.isalpha()):
        return True  # "cost ($) and price ($)", "5$ or 10$".
    if first.isdigit() and body.rstrip()[-1] in ",.;:(":
        return True  # "for $10 ($n$ days)".
    return (first.isdigit() or first.isspace() or last.isspace()) and bool(_PROSE.search(body))


def _finish(html: str, formulas: list[str]) -> str:
    html = _PLACE.sub(lambda place: formulas[int(place[1])], html)
    return _CLEANER.clean(_BREAK_BY_DISPLAY.sub(r"\1", html))


def _emphasis(state: StateInline, silent: bool) -> bool:
    """Emphasis that leaves `2*3*7`, `(a)_n` and `__init__` alone."""
    start, known = state.pos, len(state.delimiters)
    if not emphasis.tokenize(state, silent):
        return False
    if state.src.startswith("__", start) or (start and _OPERAND.match(state.src, start - 1)):
        for delimiter in state.delimiters[known:]:
            delimiter.open = False
    return True


def _table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    # Short rows are padded, so a little text could otherwise ask for millions of cells.
    return len(state.tokens) < _MAX_TOKENS_FOR_TABLES and table(state, start, end, silent)


def _fit_page(state: StateCore) -> None:
    """The page owns h1 and h2, and its security policy forbids style attributes."""
    headings = [token for token in state.tokens if token.type.startswith("heading_")]
    shift = 3 - min((int(token.tag[1]) for token in headings), default=3)
    for token in headings:
        token.tag = f"h{min(int(token.tag[1]) + shift, 6)}"
    for token in state.tokens:
        if style := token.attrs.pop("style", None):
            token.attrs["align"] = str(style).removeprefix("text-align:")


class _Markdown(MarkdownIt):
    def __init__(self) -> None:
        super().__init__("commonmark", {"html": False, "breaks": True, "xhtmlOut": False})
        # `normalize` would remove our NULs; the others would hide something that was typed.
        self.disable(["normalize", "image", "entity", "reference", "lheading"])

    def validateLink(self, url: str) -> bool:
        """Anything else, such as `R[x](y)`, stays text."""
        return bool(_SAFE_LINK.match(url))


_BLOCKS = _Markdown().disable("inline")
_MARKDOWN = _Markdown().enable("table")
_MARKDOWN.block.ruler.at("table", _table, {"alt": ["paragraph"]})
_MARKDOWN.inline.ruler.at("emphasis", _emphasis)
_MARKDOWN.core.ruler.push("fit_page", _fit_page)

_CLEANER = nh3.Cleaner(
    tags={
        *("p", "br", "hr", "blockquote", "pre", "ul", "ol", "li", "h3", "h4", "h5", "h6"),
        *("table", "thead", "tbody", "tr", "th", "td", "a", "em", "strong", "code", "span"),
    },
    attributes={"a": {"href"}, "ol": {"start"}, "th": {"align"}, "td": {"align"}},
    allowed_classes={"span": {"math", "display"}},
    url_schemes={"http", "https", "mailto"},
    link_rel="nofollow noopener noreferrer",
)
