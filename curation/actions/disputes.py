"""An author asks for a person's verdict, and an organiser who is not an author gives it."""

from contextlib import suppress

from django.db import transaction

from curation.actions import stages
from curation.actions.questions import lock_as_writer
from curation.models import ModelPolicy, Question, Screening, State
from curation.models.screening import Dispute
from curation.screening.progress import Progress, attempts_by_screening, mark_of
from curation.screening.results import can_be_disputed, latest_screening
from curation.screening.spending import Spending
from curation.transitions import lock, move
from stumper.accounts.access import organiser_ids, require_role
from stumper.accounts.actions.benchmarks import lock_benchmark
from stumper.accounts.audit import record
from stumper.accounts.models import Role, User
from stumper.errors import InputError
from stumper.inference.actions.jobs import resume_job
from stumper.inference.actions.verdicts import mark_by_hand
from stumper.inference.models import Attempt, Job
from stumper.notices.actions import notify

MOST_OPEN = 20
OUTCOMES = (State.TOO_EASY, State.INCONCLUSIVE, State.STUMPED)


@transaction.atomic
def dispute_verdict(*, actor: User, question: Question, attempt: Attempt, reason: str) -> Dispute:
    benchmark = question.benchmark
    lock_benchmark(benchmark)
    lock_as_writer(actor, question)
    attempt.refresh_from_db()
    screening = latest_screening(question.current)
    if not screening or not screening.jobs.filter(pk=attempt.job_id).exists():
        raise InputError("That attempt is not part of the question's latest screening.")
    if not can_be_disputed(screening, attempt):
        raise InputError(
            "Only a panel model's finished reply can be disputed, once screening has ended and "
            "if no person has marked it."
        )
    disputes = Dispute.objects.filter(screening__benchmark=benchmark)
    waiting = disputes.filter(raised_by=actor, status=Dispute.Status.OPEN)
    if disputes.filter(attempt=attempt).exists():
        raise InputError("This verdict has been disputed already.")
    if waiting.count() >= MOST_OPEN:
        raise InputError(f"You have {MOST_OPEN} disputes open. Wait until some are decided.")
    if not (deciders := set(organiser_ids(benchmark)) - question.author_ids):
        raise InputError("Every organiser is an author of this question, so none can decide.")
    dispute = screening.disputes.create(attempt=attempt, reason=reason, raised_by=actor)
    record(actor, "verdict.disputed", question, dispute=dispute.pk)
    text = "A screening verdict is disputed, and waits for your decision."
    notify(deciders - {actor.pk}, benchmark, text, "screening-dispute", dispute.pk)
    return dispute


def _touched_by(dispute: Dispute) -> list[Screening]:
    """The screenings that hold the disputed reply against the same key: copies share replies."""
    attempt = dispute.attempt
    alike = Screening.objects.filter(
        wording=dispute.screening.wording,
        revision__key_hash=attempt.problem.key_hash,
        jobs__attempts__reply=attempt.reply_id,
    )
    return list(alike.distinct().select_related("revision__question").order_by("pk"))


def may_decide(user: User, dispute: Dispute) -> bool:
    return all(user.pk not in s.revision.question.author_ids for s in _touched_by(dispute))


@transaction.atomic
def decide_dispute(*, actor: User, dispute: Dispute, correct: bool, response: str) -> None:
    benchmark = dispute.screening.benchmark
    lock_benchmark(benchmark)
    require_role(actor, benchmark, Role.ORGANISER)
    dispute.refresh_from_db()
    if dispute.status != Dispute.Status.OPEN:
        raise InputError("This dispute has been decided already.")
    if not may_decide(actor, dispute):
        raise InputError("You wrote this question, or a copy of it. Another organiser must decide.")
    screenings = _touched_by(dispute)
    questions = {s.revision.question_id: s.revision.question for s in screenings}
    for _, question in sorted(questions.items()):
        lock(question)
    question, attempt = questions[dispute.screening.revision.question_id], dispute.attempt
    is_upheld = mark_of(attempt) != correct
    # After a trivial edit the same reply stands under another prompt, which is marked apart.
    holders = Attempt.objects.filter(job__screenings__in=screenings, reply=attempt.reply_id)
    for each in {each.problem.prompt_hash: each for each in holders}.values():
        mark_by_hand(actor=actor, attempt=each, correct=correct, reason=response)
    dispute.status = Dispute.Status.UPHELD if is_upheld else Dispute.Status.DISMISSED
    dispute.response, dispute.decided_by = response, actor
    dispute.save()
    record(actor, "dispute.decided", question, dispute=dispute.pk, status=dispute.status)
    for screening in screenings if is_upheld else ():
        _settle_again(actor, screening, questions[screening.revision.question_id])
    text = f"Your dispute has been decided: {dispute.get_status_display().lower()}."
    notify({dispute.raised_by_id} - {actor.pk}, benchmark, text, "question", question.pk)


def _settle_again(actor: User, screening: Screening, question: Question) -> None:
    """A question that has gone on to review stays there, and its reviewers see the new outcome."""
    if not screening.outcome:
        return None  # It is still under way, and will find the new verdict.
    progress = Progress(screening, attempts_by_screening([screening])[screening.pk])
    is_open_again = question.state in OUTCOMES and screening == latest_screening(question.current)
    if is_open_again and (
        progress.outcome[0] != question.state or question.state == State.INCONCLUSIVE
    ):
        move(question, State.DRAFT, actor, disputed=screening.pk)
        move(question, State.SCREENING, actor, disputed=screening.pk)
        if not _take_up_again(screening, progress):
            return stages.close(screening, question, progress)
    return stages.advance(screening, question)


def _take_up_again(screening: Screening, progress: Progress) -> bool:
    """Go on with what was stopped because the outcome seemed certain, if the budget covers it."""
    spending, plan = Spending(ModelPolicy.of(screening.benchmark)), progress.plan
    if spending.left < spending.screening(plan, len(screening.revision.prompt)):
        return False
    asked = {a.job.model_id for a in progress.attempts if screening.is_panel_job(a.job_id)}
    screening.stages_started = sum(any(s["id"] in asked for s in each) for each in plan["stages"])
    screening.outcome = screening.summary = ""
    screening.save()
    if progress.outcome[0] == State.INCONCLUSIVE:
        for job in screening.jobs.filter(state=Job.State.CANCELLED).order_by("pk"):
            with suppress(InputError):  # A model that has lost its approval stays unasked.
                resume_job(job, budget=None)
    return True
