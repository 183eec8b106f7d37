"""Keeping what people and models wrote as text, in a terminal and in Markdown."""

import re

MARKDOWN_SPECIALS = re.compile(r"[\\`*_\[\]<>|~$&#@]|:(?=//|\w+:)|(?<=www)\.", re.IGNORECASE)


def one_line(text: str) -> str:
    """Without line breaks, or the control characters that a terminal would obey."""
    return "".join(filter(str.isprintable, " ".join(text.split())))


def in_markdown(text: str) -> str:
    return MARKDOWN_SPECIALS.sub(r"\\\g<0>", one_line(text))
