from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q

from curation.access import ROLE_OF_ROUND, assignments_for
from curation.models import Assignment, Question
from curation.transitions import lock, move
from reviewers.access.reviews import STATE_OF_ROUND, abandoned, waiting_for
from reviewers.models import Review, ReviewPolicy
from reviewers.scales import LOWEST_GOOD_SCORE, SCALES, state_after
from stumper.accounts.access import require_role
from stumper.accounts.actions.benchmarks import lock_benchmark
from stumper.accounts.audit import record
from stumper.accounts.models import Benchmark, Role, User
from stumper.errors import InputError

Status = Assignment.Status


@transaction.atomic
def take_next_question(
    *, actor: User, benchmark: Benchmark, round_number: int
) -> Assignment | None:
    """The reviewer's unfinished assignment or a new one: in their subjects if any, oldest first."""
    require_role(actor, benchmark, ROLE_OF_ROUND[round_number])
    lock_benchmark(benchmark)
    mine = assignments_for(actor, benchmark).filter(round=round_number, status=Status.OPEN)
    if unfinished := mine.order_by("pk").first():
        return unfinished

    waiting = waiting_for(actor, benchmark, round_number).order_by("changed_at")
    in_my_field = Q(pk__in=[])
    for subject in filter(None, map(str.strip, actor.subjects.split(","))):
        in_my_field |= Q(current__subject__icontains=subject)
        in_my_field |= Q(current__category__icontains=subject)
    while question := waiting.filter(in_my_field).first() or waiting.first():
        lock(question)
        in_round = question.current.assignments.filter(round=round_number)
        if waiting.filter(pk=question.pk).exists():  # It may have moved on before we held it.
            in_round.filter(abandoned(benchmark, round_number)).update(status=Status.LAPSED)
            assignment = Assignment.objects.create(
                revision=question.current, reviewer=actor, round=round_number
            )
            record(actor, "question.assigned", question, round=round_number)
            return assignment
    return None


@transaction.atomic
def submit_review(
    *, actor: User, assignment: Assignment, score: int | None, feedback: str = "", note: str = ""
) -> Review:
    question = _close(actor, assignment, Status.UNSURE if score is None else Status.SCORED)
    if score not in SCALES[assignment.round] and (score, assignment.round) != (None, 1):
        raise InputError(f"That score is not on the scale of round {assignment.round}.")
    if score is not None and score < LOWEST_GOOD_SCORE and not feedback:
        raise InputError("With this score, tell the author what is wrong.")
    review: Review = Review.objects.create(
        assignment=assignment, score=score, feedback=feedback, note=note
    )
    record(actor, "review.submitted", question, round=assignment.round, score=score)
    _close_round_if_full(question, assignment.round)
    return review


@transaction.atomic
def decline_assignment(*, actor: User, assignment: Assignment) -> None:
    record(actor, "assignment.declined", _close(actor, assignment, Status.DECLINED))


def _close(actor: User, assignment: Assignment, status: Assignment.Status) -> Question:
    question = assignment.revision.question
    lock(question)
    require_role(actor, question.benchmark, ROLE_OF_ROUND[assignment.round])
    if assignment.reviewer_id != actor.pk or question.author_id == actor.pk:
        raise PermissionDenied
    if not Assignment.objects.filter(pk=assignment.pk, status=Status.OPEN).update(status=status):
        raise InputError("This assignment has ended. Take the next one in your queue.")
    return question


def _close_round_if_full(question: Question, round_number: int) -> None:
    scored = question.current.assignments.filter(round=round_number, status=Status.SCORED)
    scores = [s for s in scored.values_list("review__score", flat=True) if s is not None]
    if len(scores) >= ReviewPolicy.of(question.benchmark).reviews_needed(round_number):
        move(question, state_after(round_number, scores), None, scores=scores)


@transaction.atomic
def set_review_policy(*, actor: User, benchmark: Benchmark, round_1_reviews: int) -> None:
    require_role(actor, benchmark, Role.ORGANISER)
    if not 1 <= round_1_reviews <= 3:
        raise InputError("Round 1 takes from one to three reviews.")
    lock_benchmark(benchmark)
    ReviewPolicy.objects.update_or_create(
        benchmark=benchmark, defaults={"round_1_reviews": round_1_reviews}
    )
    record(actor, "review_policy.set", benchmark, round_1_reviews=round_1_reviews)
    # Under a lower number, some questions have all the reviews that they will get.
    in_round = benchmark.questions.filter(state=STATE_OF_ROUND[1])
    for question in in_round.filter(current__assignments__status=Status.SCORED).distinct():
        lock(question)
        if question.state == STATE_OF_ROUND[1]:
            _close_round_if_full(question, 1)
