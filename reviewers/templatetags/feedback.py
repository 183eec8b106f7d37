from collections.abc import Iterable

from django import template

from curation.models import Question, State
from reviewers.models import Decision, Review

register = template.Library()


@register.filter
def with_feedback(questions: Iterable[Question]) -> list[tuple[Question, str]]:
    """Each question with the last word on it, if that sent it back. Its round is then over."""
    listed = list(questions)
    ids = [q.current_id for q in listed if q.state in (State.CHANGES_REQUESTED, State.REJECTED)]
    reviews = Review.objects.filter(assignment__revision__in=ids).exclude(feedback="")
    decisions = Decision.objects.filter(revision__in=ids, reversal=None).exclude(message="")
    said = dict(reviews.order_by("pk").values_list("assignment__revision", "feedback"))
    said.update(decisions.order_by("pk").values_list("revision", "message"))
    return [(question, said.get(question.current_id, "")) for question in listed]
