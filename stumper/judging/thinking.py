"""Think blocks, under the tags that model families use for them."""

import re

_NAME = (
    r"(?=[\w:]{5})(?i:(?:\w{1,10}+:)?(?:think|thinking|thoughts?|reason|reasoning|reflection|analysis"
    r"|scratch_?pad|inner_monologue))"
)
# A tag in backticks is being talked about, not used.
_BLOCK = re.compile(rf"<(?<!`<)({_NAME})(?: [^<>\n]{{0,80}})?>.*?(?:</(?i:\1) ?>|\Z)", re.DOTALL)
_CLOSING = re.compile(rf"</{_NAME} ?>(?!`)")
# By a character that is rare in a reply, since looking for one character is by far the fastest.
_OTHER_TAGS = {
    "K": [("[THINK]", "[/THINK]")],
    "◁": [("◁think▷", "◁/think▷")],
    "|": [
        ("<|begin_of_thought|>", "<|end_of_thought|>"),
        ("<|START_THINKING|>", "<|END_THINKING|>"),
        ("<|channel|>analysis", "<|channel|>final<|message|>"),
    ],
}


def visible_text(text: str) -> str:
    """The reply without its think blocks, closed or not."""
    for character, tags in _OTHER_TAGS.items():
        if character in text:
            for opening, closing in tags:
                text = text.replace(opening, "<think>").replace(closing, "</think>")
    if "<" in text:
        # Some chat templates put the opening tag in the prompt, so only its closing is here.
        text = _CLOSING.split(_BLOCK.sub("\n", text))[-1]
    return text.strip()
