from collections import Counter

from django.db import transaction

from curation.access import ROLE_OF_ROUND
from curation.actions.questions import lock_as_writer
from curation.call import require_open_call
from curation.impartiality import impartial, qualified_reviewers
from curation.models import Assignment, Question, Revision, State
from curation.models.assignments import ReviewPolicy
from curation.transitions import move_held
from stumper.accounts.models import User
from stumper.lookups import look_up
from stumper.notices.actions import notify

Status = Assignment.Status


@transaction.atomic
def submit_question(*, actor: User, question: Question) -> None:
    lock_as_writer(actor, question)
    require_open_call(actor, question)
    move_held([question], State.ROUND_1, actor)
    return_to_reviewers(question, 1)


def return_to_reviewers(question: Question, round_number: int) -> None:
    """Give a locked question that has just entered a round to those who scored it there before."""
    for reviewer_id in _earlier_reviewers(question, round_number):
        assignment = Assignment.objects.create(
            revision_id=question.current_id, reviewer_id=reviewer_id, round=round_number
        )
        text = f"Question {question.pk}, which you reviewed, is back with changes."
        notify([reviewer_id], question.benchmark, text, "review", assignment.pk)


def _earlier_reviewers(question: Question, round_number: int) -> list[int]:
    """As many as its fullest round had, so that withdrawing part way through sheds nobody."""
    revisions = [pk for (pk,) in look_up(Revision, "problem_ptr_id", question_id=[question.pk])]
    if len(revisions) == 1:
        return []
    earlier = list(Assignment.objects.filter(revision__in=revisions).order_by("-pk"))
    scored = [
        each for each in earlier if (each.round, each.status) == (round_number, Status.SCORED)
    ]
    if not scored:
        return []
    fullest = max(Counter(each.revision_id for each in scored).values())
    unavailable = {
        each.reviewer_id
        for each in earlier
        if each.status == Status.DECLINED
        or (each.revision_id == question.current_id and each.status != Status.LAPSED)
    }
    wanted = [*dict.fromkeys(e.reviewer_id for e in scored if e.reviewer_id not in unavailable)]
    policy = ReviewPolicy.of(question.benchmark)
    qualified = qualified_reviewers(policy, [ROLE_OF_ROUND[round_number]]).filter(pk__in=wanted)
    eligible = impartial(policy, question, list(qualified))
    return [pk for pk in wanted if pk in eligible][:fullest]
