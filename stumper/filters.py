"""Template filters, available in every template."""

from collections.abc import Mapping

from django import template
from django.utils.safestring import SafeString, mark_safe

from stumper.markup import mark_bare_formula, render_excerpt, render_inline, render_markdown

register = template.Library()
UNKNOWN = "–"
register.filter("formula", mark_bare_formula)


@register.filter
def markdown(text: str) -> SafeString:
    return mark_safe(render_markdown(text))


@register.filter
def inline(text: str) -> SafeString:
    return mark_safe(render_inline(text))


@register.filter
def excerpt(text: str, length: int = 140) -> SafeString:
    return mark_safe(render_excerpt(text, length))


@register.filter
def percent(value: float | None) -> str:
    return UNKNOWN if value is None else f"{value:.1f}%"


@register.filter
def interval(bounds: tuple[float, float] | None) -> str:
    return f"{bounds[0]:.1f} to {bounds[1]:.1f}" if bounds else UNKNOWN


@register.filter
def number(value: float | None) -> str:
    return UNKNOWN if value is None else f"{value:,.0f}"


@register.filter
def dollars(value: float | None) -> str:
    if value is None:
        return "unknown"
    return f"${value:,.4f}" if 0 < value < 0.1 else f"${value:,.2f}"


@register.filter
def duration(seconds: float | None) -> str:
    if seconds is None:
        return UNKNOWN
    if seconds < 100:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"


@register.filter
def pairs(mapping: Mapping[str, str]) -> list[tuple[str, str]]:
    """For keys that users chose: in a template, one named "items" would hide the method."""
    return sorted(mapping.items())
