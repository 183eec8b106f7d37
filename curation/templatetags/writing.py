from django import template

from curation.models import Question, Revision

register = template.Library()


@register.simple_tag(takes_context=True)
def changes_since(
    context: template.RequestContext, earlier: Revision | None, later: Revision
) -> str:
    return ""


@register.simple_tag(takes_context=True)
def authors_of(context: template.RequestContext, question: Question) -> str:
    return ""
