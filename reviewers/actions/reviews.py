"""What a reviewer does with a question, and the rules under which they do it."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils import timezone

from curation.access import ROLE_OF_ROUND
from curation.models import Assignment, Coauthor, Question, State
from curation.models.assignments import ROUNDS, ReviewPolicy
from curation.transitions import lock
from reviewers.access.pool import open_assignments, waiting_for
from reviewers.actions.rounds import close_round_if_done
from reviewers.expertise import Expertise
from reviewers.models.reviews import Review, Solution
from reviewers.scales import LOWEST_GOOD_SCORE, SCALES
from stumper import bulk
from stumper.accounts.access import require_role, roles_of
from stumper.accounts.actions.benchmarks import lock_benchmark
from stumper.accounts.audit import record
from stumper.accounts.models import Benchmark, Role, User
from stumper.errors import InputError
from stumper.judging import match
from stumper.lookups import look_up

Status = Assignment.Status
ENDED = "This assignment has ended. Take the next one in your queue."
LIMITS = {
    "round_1_reviews": (range(1, 4), "Round 1 takes from one to three reviews."),
    "pass_mark": (range(1, 6), "The pass mark is a score from 1 to 5."),
    "days_to_review": (range(1, 366), "Allow from 1 to 365 days for a review."),
}


@transaction.atomic
def take_next_question(
    *, actor: User, benchmark: Benchmark, round_number: int
) -> Assignment | None:
    """The reviewer's unfinished assignment, or the oldest of those nearest to their subjects."""
    require_role(actor, benchmark, ROLE_OF_ROUND[round_number])
    lock_benchmark(benchmark)  # Every new assignment in a round takes this, so none can overfill.
    mine = open_assignments(benchmark).filter(reviewer=actor, round=round_number)
    if unfinished := mine.order_by("pk").first():
        return unfinished

    policy = ReviewPolicy.of(benchmark)
    waiting = waiting_for(actor, policy, round_number).order_by("changed_at")
    for nearness in Expertise(actor.subjects).preferences():
        while question := waiting.filter(nearness).first():
            entered_at = question.changed_at
            lock(question)
            if question.changed_at == entered_at:  # It may have moved on before we held it.
                record(actor, "question.assigned", question, round=round_number)
                return Assignment.objects.create(
                    revision_id=question.current_id,
                    reviewer=actor,
                    round=round_number,
                    is_key_hidden=policy.solves_first and not _knows_key(actor, question),
                )
    return None


def _knows_key(reviewer: User, question: Question) -> bool:
    """An answer from someone who could have read the key would prove nothing."""
    shown = reviewer.assignments.filter(revision__question=question, is_key_hidden=False)
    return Role.ORGANISER in roles_of(reviewer, question.benchmark) or shown.exists()


def solve_first(*, actor: User, assignment: Assignment, answer: str) -> Solution:
    """Record the reviewer's own answer, once, and show them the key. An empty one gives up."""
    r = assignment.revision
    matches = None
    if answer := answer.strip():  # Matching can take seconds, so it comes before the lock.
        matches = match(
            r.answer, answer, r.choices or None, alternatives=r.alternatives, tolerance=r.tolerance
        )
    with transaction.atomic():
        hold(actor, assignment)
        hidden = Assignment.objects.filter(pk=assignment.pk, status=Status.OPEN, is_key_hidden=True)
        if not hidden.update(is_key_hidden=False):
            raise InputError("It is too late to answer: you have the key, or the review has ended.")
        assignment.is_key_hidden = False
        record(actor, "review.solved", r.question, matches=matches)
        solution: Solution = Solution.objects.create(
            assignment=assignment, answer=answer, matches=matches
        )
        return solution


def save_draft(*, actor: User, assignment: Assignment, values: dict[str, Any]) -> None:
    unfinished = actor.assignments.filter(pk=assignment.pk, status=Status.OPEN)
    if not unfinished.update(draft=values):
        raise InputError(ENDED)


@transaction.atomic
def submit_review(
    *,
    actor: User,
    assignment: Assignment,
    score: int | None,
    feedback: str = "",
    note: str = "",
    is_verified: bool = False,
) -> Review:
    question = assignment.revision.question
    authors = _close(actor, assignment, Status.UNSURE if score is None else Status.SCORED)
    # A key is never hidden again, so only a copy that says "hidden" can be out of date.
    if assignment.is_key_hidden and actor.assignments.get(pk=assignment.pk).is_key_hidden:
        raise InputError("Give your own answer first.")
    if score not in SCALES[assignment.round] and (score, assignment.round) != (None, 1):
        raise InputError(f"That score is not on the scale of round {assignment.round}.")
    if score is not None and score < LOWEST_GOOD_SCORE and not feedback.strip():
        raise InputError("With this score, tell the author what is wrong.")
    review: Review = Review.objects.create(
        assignment=assignment, score=score, feedback=feedback, note=note, is_verified=is_verified
    )
    record(actor, "review.submitted", question, round=assignment.round, score=score)
    close_round_if_done(question, authors)
    return review


@transaction.atomic
def decline_assignment(*, actor: User, assignment: Assignment) -> None:
    question = assignment.revision.question
    authors = _close(actor, assignment, Status.DECLINED)
    record(actor, "assignment.declined", question)
    close_round_if_done(question, authors)


def hold(actor: User, assignment: Assignment) -> set[int]:
    """Lock the question of one of the actor's assignments in a round. Return its authors' ids."""
    question = assignment.revision.question
    lock(question)
    shared = look_up(Coauthor, "user_id", question_id=[question.pk])
    authors = {pk for (pk,) in [(question.author_id,), *shared] if pk}
    if assignment.round not in ROUNDS or assignment.reviewer_id != actor.pk or actor.pk in authors:
        raise PermissionDenied
    require_role(actor, question.benchmark, ROLE_OF_ROUND[assignment.round])
    return authors


def _close(actor: User, assignment: Assignment, status: Assignment.Status) -> set[int]:
    authors = hold(actor, assignment)
    [(was,)] = bulk.select_for_update(Assignment, ["status"], [assignment.pk]).values()
    if was != Status.OPEN:
        raise InputError(ENDED)
    bulk.update_all(Assignment, [assignment.pk], status=status.value, draft="{}")
    return authors


@transaction.atomic
def set_review_policy(
    *, actor: User, benchmark: Benchmark, shows_names: bool | None = None, **values: Any
) -> None:
    """Change the given fields of the benchmark's ReviewPolicy."""
    require_role(actor, benchmark, Role.ORGANISER)
    lock_benchmark(benchmark)
    policy = ReviewPolicy.of(benchmark)
    for name, (allowed, complaint) in LIMITS.items():
        if name in values and values[name] not in allowed:
            raise InputError(complaint)
    if values.get("rule", policy.rule) not in ReviewPolicy.Rule.values:
        raise InputError("That is not a rule for advancing.")
    if shows_names is not None:
        policy.shows_names_since = (
            (policy.shows_names_since or timezone.now()) if shows_names else None
        )
    ReviewPolicy.objects.filter(pk=policy.pk).update(
        shows_names_since=policy.shows_names_since, **values
    )
    record(actor, "review_policy.set", benchmark, shows_names=shows_names, **values)
    if not values.get("solves_first", True):
        open_assignments(benchmark).filter(is_key_hidden=True).update(is_key_hidden=False)
    deciding = ("round_1_reviews", "breaks_ties", "pass_mark")
    if any(name in values and values[name] != getattr(policy, name) for name in deciding):
        # Some questions may now have all the reviews that they will get.
        in_round = benchmark.questions.filter(state=State.ROUND_1)
        for question in in_round.filter(current__assignments__status=Status.SCORED).distinct():
            lock(question)
            close_round_if_done(question)
