from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from reviewers.ledger import BOUNCED, Kind
from reviewers.money import format_money

TONES = {
    **dict.fromkeys(BOUNCED, "bad"),
    **dict.fromkeys((Kind.APPROVED, Kind.BATCHED), "info"),
    Kind.PAID: "good",
    Kind.REVOKED: "neutral",
}

register = template.Library()
register.filter("money", format_money)


@register.filter
def ledger_badge(state: str) -> SafeString:
    kind = Kind(state)
    return format_html('<span class="badge {}">{}</span>', TONES.get(kind, "warn"), kind.label)
