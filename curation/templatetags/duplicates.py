from django import template

from curation.models import Revision

register = template.Library()


@register.simple_tag(takes_context=True)
def near_duplicates(context: template.RequestContext, revision: Revision) -> str:
    return ""
