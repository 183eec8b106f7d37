"""The questions that wait for a reviewer."""

from django.db.models import Count, F, Q, QuerySet
from django.shortcuts import get_object_or_404

from curation.access import assignments_for
from curation.impartiality import confirmed_credentials
from curation.models import Assignment, Question, State
from curation.models.assignments import ROUNDS, ReviewPolicy
from reviewers.conflicts import in_conflict_with
from stumper.accounts.models import Benchmark, User

STATE_OF_ROUND = {1: State.ROUND_1, 2: State.ROUND_2}
Status = Assignment.Status
# An assignment that keeps its reviewer from being given the question again.
RULES_OUT = Q(status=Status.DECLINED) | (
    Q(revision__question__current=F("revision")) & ~Q(status=Status.LAPSED)
)


def queue_of(user: User, benchmark: Benchmark) -> QuerySet[Assignment]:
    mine = assignments_for(user, benchmark).filter(round__in=ROUNDS)
    return mine.exclude(revision__question__coauthors__user=user)


def get_assignment_for(user: User, benchmark: Benchmark, pk: int) -> Assignment:
    mine = queue_of(user, benchmark).select_related("revision__question__benchmark")
    return get_object_or_404(mine, pk=pk)


def open_assignments(benchmark: Benchmark) -> QuerySet[Assignment]:
    return Assignment.objects.filter(
        revision__question__benchmark=benchmark, round__in=ROUNDS, status=Status.OPEN
    )


def awaits_confirmation(user: User, policy: ReviewPolicy) -> bool:
    return (
        policy.needs_confirmation
        and not confirmed_credentials(policy.benchmark_id).filter(user=user).exists()
    )


def short_of_reviewers(policy: ReviewPolicy, round_number: int) -> QuerySet[Question]:
    """Those with too few, and those still in the round with nobody at work: they are tied."""
    in_round = Question.objects.filter(
        benchmark=policy.benchmark_id, state=STATE_OF_ROUND[round_number]
    )
    given = Assignment.objects.filter(round=round_number)
    at_work = given.filter(status=Status.OPEN).values("revision")
    if (needed := policy.reviews_needed(round_number)) == 1:
        return in_round.exclude(current__in=at_work)
    counting = given.filter(revision__in=at_work, status__in=[Status.OPEN, Status.SCORED])
    staffed = counting.values("revision").annotate(taken=Count("pk")).filter(taken__gte=needed)
    return in_round.exclude(current__in=staffed.values("revision"))


def waiting_for(user: User, policy: ReviewPolicy, round_number: int) -> QuerySet[Question]:
    """Questions that need another review, and that this person may give."""
    if awaits_confirmation(user, policy):
        return Question.objects.none()
    # This is RULES_OUT, in a form that need not look up each question that they ever reviewed.
    held = user.assignments.exclude(status=Status.LAPSED).values("revision")
    declined = user.assignments.filter(status=Status.DECLINED).values("revision__question")
    done = Q(current__in=held) | Q(pk__in=declined)
    return short_of_reviewers(policy, round_number).exclude(done | in_conflict_with(user, policy))
