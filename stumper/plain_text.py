"""Keeping what people and models wrote as text, in a terminal and in Markdown."""

import re

MARKDOWN_SPECIALS = re.compile(r"[\\`*_\[\]<>|~$&#@]|:(?=//|\w+:)|(?<=www)\.", re.IGNORECASE)


def printable(text: str) -> str:
    """Without line breaks, or the control characters that a terminal would obey."""
    return "".join(filter(str.isprintable, text))


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def indented(text: str) -> list[str]:
    """Its lines, to go under a heading. Code keeps its spaces."""
    return [f"  {printable(line.expandtabs(4))}" for line in text.splitlines()]


def in_markdown(text: str) -> str:
    return MARKDOWN_SPECIALS.sub(r"\\\g<0>", one_line(text))
