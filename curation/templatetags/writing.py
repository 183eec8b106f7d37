"""Parts of a question's page that come from its writing."""

from typing import Any

from django import template

from curation.access import SETTLED, may_set_coauthors, questions_for
from curation.changes import changes_between
from curation.models import Question, Revision

register = template.Library()


@register.inclusion_tag("curation/_changes.html")
def changes_since(earlier: Revision | None, later: Revision) -> dict[str, Any]:
    return {"earlier": earlier, "changes": earlier and changes_between(earlier, later)}


@register.inclusion_tag("curation/_authors.html", takes_context=True)
def authors_of(context: template.RequestContext, question: Question) -> dict[str, Any]:
    request = context["request"]
    visible = questions_for(request.user, request.benchmark).filter(pk=question.pk)
    if question.author_id is None or not visible.exists():
        return {}
    coauthors = list(question.coauthors.select_related("user").order_by("pk"))
    return {
        "request": request,
        "question": question,
        "coauthors": coauthors,
        "invitations": [] if question.state in SETTLED else question.invitations.order_by("pk"),
        "rest": 100 - sum(coauthor.share for coauthor in coauthors),
        "may_change": may_set_coauthors(request.user, question),
    }
