from collections import Counter

from django.db import transaction

from curation.actions.questions import lock_as_writer
from curation.call import require_open_call
from curation.models import Assignment, Question, State
from curation.transitions import move
from stumper.accounts.models import Role, User


@transaction.atomic
def submit_question(*, actor: User, question: Question) -> None:
    """Send it to round 1. A revised question goes back to those who scored it last."""
    lock_as_writer(actor, question)
    require_open_call(actor, question)
    move(question, State.ROUND_1, actor)
    Assignment.objects.bulk_create(
        Assignment(revision=question.current, reviewer_id=reviewer_id, round=1)
        for reviewer_id in _earlier_reviewers(question)
    )


def _earlier_reviewers(question: Question) -> list[int]:
    """As many as its fullest round had, so that withdrawing part way through sheds nobody."""
    earlier = Assignment.objects.filter(revision__question=question, round=1)
    scored = earlier.filter(status=Assignment.Status.SCORED).order_by("-pk")
    fullest = max(Counter(scored.values_list("revision", flat=True)).values(), default=0)
    willing = scored.filter(
        reviewer__in=question.benchmark.memberships.filter(role=Role.REVIEWER).values("user")
    ).exclude(reviewer__in=earlier.filter(status=Assignment.Status.DECLINED).values("reviewer"))
    return list(dict.fromkeys(willing.values_list("reviewer", flat=True)))[:fullest]
