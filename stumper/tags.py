"""Template tags for links within a benchmark, available in every template."""

from functools import lru_cache

from django import template
from django.template import RequestContext
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

register = template.Library()


@register.simple_tag(takes_context=True)
def here(context: RequestContext, name: str, *arguments: object) -> str:
    """Like `url`, for a page of the benchmark that is being shown."""
    slug = context["request"].benchmark.slug
    return reverse(name, args=[slug, *arguments]) if arguments else _section(name, slug)


@lru_cache(maxsize=2000)
def _section(name: str, slug: str) -> str:
    """The tabs ask for some thirty of these on every page."""
    return reverse(name, args=[slug])


@register.simple_tag(takes_context=True)
def tab(
    context: RequestContext,
    label: str,
    name: str,
    *arguments: object,
    exact: bool = False,
    also: str = "",
    but: str = "",
) -> SafeString:
    """A link that is marked while the visitor is on its page or, unless `exact`, below it.

    `also` and `but` name further pages, parted by spaces, that it does or does not stand for.
    """
    request = context["request"]

    def is_within(names: str) -> bool:
        return any(request.path.startswith(here(context, each)) for each in names.split())

    in_benchmark = hasattr(request, "benchmark")
    url = here(context, name, *arguments) if in_benchmark else reverse(name, args=arguments)
    is_own = request.path == url if exact else request.path.startswith(url)
    is_current = not is_within(but) if is_own else is_within(also)
    mark = SafeString(' aria-current="page"' if is_current else "")
    return format_html('<a href="{}"{}>{}</a>', url, mark, label)
