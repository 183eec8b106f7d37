"""Reading a model's reply and matching its answer to a key. Pure functions, no Django."""

from stumper.judging.matching import match, match_quickly
from stumper.judging.replies import ParsedReply, parse_boxed_reply, parse_reply
from stumper.judging.thinking import visible_text

__all__ = [
    "ParsedReply",
    "match",
    "match_quickly",
    "parse_boxed_reply",
    "parse_reply",
    "visible_text",
]
