from django import template
from django.template import RequestContext

from reviewers.access.audits import cases_waiting_for

register = template.Library()


@register.simple_tag(takes_context=True)
def audits_waiting(context: RequestContext) -> int:
    request = context["request"]
    return cases_waiting_for(request.user, request.benchmark).count()
