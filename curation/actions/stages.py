"""Taking a screening through its stages. Callers hold the benchmark's lock, then the question's."""

from contextlib import suppress
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from curation.models import ModelPolicy, Question, Revision, Screening, State
from curation.models.screening import PoolScreening
from curation.screening.flags import flags_of
from curation.screening.plans import Plan, Seat, fitted, panel_of, tools_from
from curation.screening.progress import Progress, Step, attempts_by_screening
from curation.screening.spending import Rates
from curation.screening.tries import originals_of, replies_to_keep, wording_of
from curation.transitions import move
from stumper.accounts.models import User
from stumper.errors import InputError
from stumper.inference.actions.jobs import plan_job, require_leave_for_python, start_job, stop_jobs
from stumper.inference.models import Job, ModelConfig, Problem
from stumper.inference.outcomes import Stage
from stumper.inference.problems import hash_prompt
from stumper.inference.protocols import ToolSettings
from stumper.notices.actions import notify

WATCHED_FOR = timedelta(minutes=1)  # After this the author has probably left the page.
KEY_CHECK = """\
Below are an exam question and its author's worked solution. Do not solve the question yourself, \
and do not correct the solution. Give as your answer the final answer that the solution arrives at.

Worked solution:
{rationale}

Question:
{text}"""


def waits_for_a_copy(screening: Screening) -> bool:
    """Copies screened together would each get replies of their own, and the luckiest would pass.

    So the later one waits, unannounced: a refusal would tell that someone has the same question.
    """
    if screening.stages_started or screening.is_report:
        return False
    return (
        Screening.objects.filter(
            wording=screening.wording,
            benchmark=screening.benchmark_id,
            outcome="",
            revision__question__state=State.SCREENING,
            pk__lt=screening.pk,
        )
        .exclude(revision__question=screening.revision.question_id)
        .exists()
    )


def begin(
    actor: User,
    question: Question,
    plan: Plan,
    rates: Rates,
    *,
    pool: PoolScreening | None = None,
    is_report: bool = False,
) -> Screening:
    revision = question.current
    plan = fitted(plan, revision)
    approved = set(question.benchmark.approvals.values_list("model", flat=True))
    for seat in filter(None, (*panel_of(plan), plan["judge"])):
        if seat["id"] not in approved:
            raise InputError(
                f"No organiser has approved {seat['name']} for this benchmark's questions."
            )
    for seat in panel_of(plan) if plan["tools"] else ():
        require_leave_for_python(question.benchmark_id, seat["id"], seat["name"])
    if not is_report:
        move(question, State.SCREENING, actor)
    screening = Screening.objects.create(
        benchmark=question.benchmark,
        revision=revision,
        wording=wording_of(revision),
        policy=plan,
        pool=pool,
        is_report=is_report,
        requested_by=actor,
    )
    if not is_report:
        screening.copied_from.add(*originals_of(screening))
    advance(screening, question, rates)
    return screening


def is_awaited(screening: Screening, question: Question) -> bool:
    """The question's state hangs on this screening."""
    later = Screening.objects.filter(revision__question=question, pk__gt=screening.pk)
    return (
        question.state == State.SCREENING
        and not screening.is_report
        and not later.filter(is_report=False).exists()
    )


def advance(screening: Screening, question: Question, rates: Rates | None = None) -> None:
    """Start what is needed next, or give the outcome if nothing more can change it."""
    is_wanted = (
        question.state != State.WITHDRAWN
        if screening.is_report
        else is_awaited(screening, question)
    )
    while True:
        progress = Progress(screening, attempts_by_screening([screening])[screening.pk])
        if progress.step is Step.CLOSE or not is_wanted:
            return close(screening, question, progress)
        if progress.step is Step.WAIT:
            return None
        rates = rates or Rates(ModelPolicy.of(screening.benchmark))
        if waits_for_a_copy(screening):
            return _reserve(screening, rates)
        if progress.step is Step.ASK:
            _ask(screening)
        else:
            _advise(screening)
        _reserve(screening, rates)


def _reserve(screening: Screening, rates: Rates) -> None:
    characters, started = len(screening.revision.prompt), screening.stages_started
    screening.reserved = rates.screening(screening.policy, characters, started)
    screening.save()


def _ask(screening: Screening) -> None:
    plan: Plan = screening.policy
    repeats, tools = plan["attempts_per_model"], tools_from(plan["tools"])
    for seat in plan["stages"][screening.stages_started]:
        _start_job(screening, seat, screening.revision, repeats, tools)
    screening.stages_started += 1


def _advise(screening: Screening) -> None:
    plan: Plan = screening.policy
    _stop(screening.jobs.all())
    if plan["searcher"] and not screening.search_job_id:
        screening.search_job = _start_job(screening, plan["searcher"], screening.revision)
    if plan["key_checker"] and not screening.key_job_id:
        problem = _reading_of(screening.revision)
        screening.key_job = _start_job(screening, plan["key_checker"], problem)
    screening.stages_started = len(plan["stages"]) + 1


def _reading_of(revision: Revision) -> Problem:
    """The checker never sees the key, so it cannot just agree. Its answer is marked as usual."""
    text = KEY_CHECK.format(rationale=revision.rationale, text=revision.text)
    key = ("choices", "answer", "alternatives", "tolerance", "key_hash")
    problem: Problem = Problem.objects.create(
        text=text,
        prompt_hash=hash_prompt(text, revision.choices, ""),
        **{name: getattr(revision, name) for name in key},
    )
    return problem


def _start_job(
    screening: Screening,
    seat: Seat,
    problem: Problem,
    repeats: int = 1,
    tools: ToolSettings | None = None,
) -> Job | None:
    """None if the model has lost its approval since the start. Its answers are then missing."""
    judge = screening.policy["judge"]
    with suppress(InputError, ModelConfig.DoesNotExist):
        model = ModelConfig.objects.get(pk=seat["id"])
        job = plan_job(
            benchmark=screening.benchmark,
            purpose=Job.Purpose.SCREENING,
            model=model,
            judge=judge and ModelConfig.objects.get(pk=judge["id"]),
            tools=tools and tools.for_model(model),
        )
        start_job(job, [problem.pk], repeats)
        screening.jobs.add(job)
        if problem.pk == screening.revision_id:
            for repeat, reply in replies_to_keep(screening, job).items():
                job.attempts.filter(repeat=repeat).update(reply=reply, stage=Stage.CHECK)
        return job
    return None


def _stop(jobs: QuerySet[Job]) -> None:
    # Workers lock jobs in the order of their ids.
    running = jobs.filter(state=Job.State.RUNNING).select_for_update(no_key=True, of=["self"])
    if ids := list(running.order_by("pk").values_list("pk", flat=True)):
        stop_jobs(Job.objects.filter(pk__in=ids), Job.State.CANCELLED)


def close(screening: Screening, question: Question, progress: Progress) -> None:
    _stop(screening.jobs.all())
    screening.outcome, screening.summary = outcome, _ = progress.outcome
    screening.flags, screening.reserved = flags_of(screening, progress.attempts), 0
    screening.save()
    if not is_awaited(screening, question):
        return
    move(question, outcome, None, screening=screening.pk)
    if screening.flags or timezone.now() > screening.requested_at + WATCHED_FOR:
        text = f"Screening of your question has ended: {outcome.label.lower()}."
        advice = " It raised a flag that you should read." if screening.flags else ""
        notify(question.author_ids, screening.benchmark, text + advice, "question", question.pk)
