from collections.abc import Sequence

from django.db import transaction

from curation.actions.amendments import OWN, REVISED, lock_as_decider
from curation.impartiality import authors_of
from curation.models import Question, State
from curation.transitions import TRANSITIONS, lock, move, move_back, move_held
from reviewers.actions.rounds import NEWS, close_round_if_done, news_for
from reviewers.models.reviews import Decision, Reversal
from stumper import bulk
from stumper.accounts.access import require_role
from stumper.accounts.actions.benchmarks import lock_benchmark
from stumper.accounts.models import Benchmark, Role, User
from stumper.errors import InputError
from stumper.notices.actions import notify_of_all

DECISIONS = {
    State.ACCEPTED: "Accept",
    State.CHANGES_REQUESTED: "Ask for changes",
    State.REJECTED: "Reject",
}


def open_decisions(question: Question) -> list[tuple[State, str]]:
    return [each for each in DECISIONS.items() if each[0] in TRANSITIONS[question.state]]


def _tell_authors(question: Question, news: str) -> None:
    notify_of_all(question.benchmark, [news_for(question.author_ids, question, news)])


def check_decision(outcome: str, message: str) -> None:
    if outcome not in DECISIONS:
        raise InputError("That is not a decision that an organiser can make.")
    if outcome != State.ACCEPTED and not message.strip():
        raise InputError("Say why, in the message to the author.")


@transaction.atomic
def decide(
    *, actor: User, question: Question, outcome: str, revision: int, message: str = ""
) -> Decision:
    """An organiser's word on the revision, by number, that they were looking at."""
    lock_as_decider(actor, question)
    if revision != question.current.number:
        raise InputError(REVISED)
    check_decision(outcome, message)
    before = question.state
    move(question, State(outcome), actor)
    _tell_authors(question, NEWS[State(outcome)])
    decision: Decision = Decision.objects.create(
        revision_id=question.current_id,
        before=before,
        outcome=outcome,
        message=message,
        decided_by=actor,
    )
    return decision


@transaction.atomic
def decide_in_bulk(
    *,
    actor: User,
    benchmark: Benchmark,
    shown: Sequence[tuple[int, int]],
    outcome: str,
    message: str = "",
) -> int:
    """One decision on all these (question, revision number) that await approval, or on none."""
    require_role(actor, benchmark, Role.ORGANISER)
    lock_benchmark(benchmark)
    check_decision(outcome, message)
    numbers = dict(shown)
    chosen = benchmark.questions.filter(pk__in=numbers)
    questions = list(chosen.order_by("pk"))
    lock(*questions)
    waiting = dict(
        chosen.filter(state=State.AWAITING_APPROVAL).values_list("pk", "current__number")
    )
    authors = authors_of(chosen)
    for pk, number in shown:
        if pk not in waiting:
            raise InputError(f"Nothing was decided: question {pk} no longer awaits approval.")
        refusal = f"Nothing was decided, because of question {pk}."
        if actor.pk in authors[pk]:
            raise InputError(f"{refusal} {OWN}")
        if number != waiting[pk]:
            raise InputError(f"{refusal} {REVISED}")
    state = State(outcome)
    move_held(questions, state, actor)
    notify_of_all(benchmark, [news_for(set(authors[q.pk]), q, NEWS[state]) for q in questions])
    bulk.insert(
        *(Decision, ["revision"], [(question.current_id,) for question in questions]),
        before=State.AWAITING_APPROVAL.value,
        outcome=state.value,
        message=message,
        decided_by=actor.pk,
    )
    return len(questions)


def standing_decision(question: Question) -> Decision | None:
    """The decision that put the question where it is, if one did."""
    standing = Decision.objects.filter(revision=question.current_id, reversal=None)
    last: Decision | None = standing.order_by("pk").last()
    return last if last and last.outcome == question.state else None


def obstacle_to_reversal(question: Question) -> str:
    if question.state != State.ACCEPTED:
        return ""
    if question.awards.exists():
        return "A prize depends on this decision, so it cannot be reversed."
    if question.current.release_items.exists():
        return "The question is in a sealed release, so its acceptance cannot be reversed."
    return ""


@transaction.atomic
def reverse_decision(*, actor: User, decision: Decision, message: str) -> Reversal:
    """Put the question back where it was. Reviews that the decision cut short go to the pool."""
    question = decision.revision.question
    lock_benchmark(question.benchmark)  # Awarding and sealing hold it too.
    lock_as_decider(actor, question)
    if decision != standing_decision(question):
        raise InputError("The question has moved on since that decision.")
    if obstacle := obstacle_to_reversal(question):
        raise InputError(obstacle)
    if not message.strip():
        raise InputError("Say why, in the message to the author.")
    move_back(question, State(decision.before), actor)
    _tell_authors(question, "has had its last decision reversed")
    close_round_if_done(question)
    reversal: Reversal = Reversal.objects.create(
        decision=decision, message=message, reversed_by=actor
    )
    return reversal
