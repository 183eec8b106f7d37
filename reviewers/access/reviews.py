"""Who may see a review, and who may give one."""

from datetime import timedelta

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from curation.access import ROLE_OF_ROUND
from curation.models import Assignment, Question, State
from reviewers.models import Review, ReviewPolicy
from stumper.accounts.access import roles_of
from stumper.accounts.models import Benchmark, User

STATE_OF_ROUND = {1: State.ROUND_1, 2: State.ROUND_2}
Status = Assignment.Status
TIME_TO_REVIEW = timedelta(days=14)


def reviews_of(question: Question) -> QuerySet[Review]:
    reviews: QuerySet[Review] = Review.objects.filter(assignment__revision__question=question)
    return reviews.select_related("assignment__reviewer", "assignment__revision").order_by("-pk")


def reviews_for(user: User, question: Question) -> QuerySet[Review]:
    """For someone who may see the question. A round in progress is hidden from those in it."""
    reviews = reviews_of(question)
    for number, state in STATE_OF_ROUND.items():
        if question.state == state and _has_a_part_in(user, question, number):
            return reviews.exclude(
                assignment__revision=question.current_id, assignment__round=number
            )
    return reviews


def _has_a_part_in(user: User, question: Question, round_number: int) -> bool:
    """As its author, or as someone who could still give one of this round's reviews."""
    if question.author_id == user.pk:
        return True
    mine = user.assignments.filter(revision=question.current_id)
    return (
        ROLE_OF_ROUND[round_number] in roles_of(user, question.benchmark)
        and not mine.exclude(status__in=[Status.OPEN, Status.LAPSED]).exists()
    )


def reviews_beside(assignment: Assignment) -> QuerySet[Review]:
    """A reviewer sees their own earlier reviews and, in round 2, all of round 1."""
    visible = Q(assignment__reviewer=assignment.reviewer_id)
    if assignment.round == 2:
        visible |= Q(
            assignment__round=1, assignment__revision__number__lte=assignment.revision.number
        )
    return reviews_of(assignment.revision.question).filter(visible)


def abandoned(benchmark: Benchmark, round_number: int) -> Q:
    """Open assignments that are overdue, or whose reviewer no longer holds the role."""
    reviewers = benchmark.memberships.filter(role=ROLE_OF_ROUND[round_number]).values("user")
    overdue = Q(assigned_at__lt=timezone.now() - TIME_TO_REVIEW)
    return Q(status=Status.OPEN) & (overdue | ~Q(reviewer__in=reviewers))


def waiting_for(user: User, benchmark: Benchmark, round_number: int) -> QuerySet[Question]:
    """Questions that need another review, and that this person may give."""
    assignments = Assignment.objects.filter(revision=OuterRef("current"))
    taken = (
        assignments.filter(round=round_number, status__in=[Status.OPEN, Status.SCORED])
        .exclude(abandoned(benchmark, round_number))
        .values("revision")
        .annotate(count=Count("pk"))
        .values("count")
    )
    declined = user.assignments.filter(revision__question=OuterRef("pk"), status=Status.DECLINED)
    return (
        benchmark.questions.filter(state=STATE_OF_ROUND[round_number])
        .exclude(author=user)
        .exclude(Exists(assignments.filter(reviewer=user).exclude(status=Status.LAPSED)))
        .exclude(Exists(declined))
        .alias(taken=Coalesce(Subquery(taken), 0))
        .filter(taken__lt=ReviewPolicy.of(benchmark).reviews_needed(round_number))
    )
