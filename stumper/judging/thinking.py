"""Think blocks, under the tags that model families use for them."""

import re

_NAME = (
    r"(?i:(?:\w{1,10}:)?(?:think|thinking|thoughts?|reason|reasoning|reflection|analysis"
    r"|scratch_?pad|inner_monologue))"
)
# A tag in backticks is being talked about, not used.
_QUOTED = r"(?<!`.)"
# Each style has its own pattern, since a literal first character makes the search far faster.
_STYLES = [
    ("<", rf"{_QUOTED}({_NAME})(?: [^<>\n]{{0,80}})?>", r"</(?i:\1) ?>", rf"</{_NAME} ?>"),
    ("[", rf"{_QUOTED}THINK\]", r"\[/THINK\]", r"\[/THINK\]"),
    ("◁", "think▷", "◁/think▷", "◁/think▷"),
    ("<|", r"begin_of_thought\|>", r"<\|end_of_thought\|>", r"<\|end_of_thought\|>"),
    ("<|", r"START_THINKING\|>", r"<\|END_THINKING\|>", r"<\|END_THINKING\|>"),
    ("<|", r"channel\|>analysis", *[r"<\|channel\|>final<\|message\|>"] * 2),
]
_BLOCKS = [
    (
        first,
        re.compile(rf"{re.escape(first)}{opening}.*?(?:{closing}|\Z)", re.DOTALL),
        re.compile(rf"{stray}(?!`)"),
    )
    for first, opening, closing, stray in _STYLES
]


def visible_text(text: str) -> str:
    """The reply without its think blocks, closed or not."""
    for first, block, stray_closing in _BLOCKS:
        if first[0] in text and first in text:
            # Some chat templates put the opening tag in the prompt, so only its closing is here.
            text = stray_closing.split(block.sub("\n", text))[-1]
    return text.strip()
