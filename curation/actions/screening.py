from collections import defaultdict
from collections.abc import Collection

from django.db import transaction

from curation.actions.questions import lock_as_writer
from curation.call import require_open_call
from curation.models import ModelPolicy, Question, Screening, State
from curation.screening.rules import screening_outcome
from curation.transitions import lock, move
from stumper.accounts.actions.benchmarks import lock_benchmark
from stumper.accounts.audit import record
from stumper.accounts.models import Benchmark, User
from stumper.errors import InputError
from stumper.inference.actions.approvals import approve_models, withdraw_approvals
from stumper.inference.actions.jobs import create_job
from stumper.inference.models import Attempt, Job, ModelConfig
from stumper.inference.outcomes import Reason


@transaction.atomic
def choose_models(
    *,
    actor: User,
    benchmark: Benchmark,
    panel: Collection[ModelConfig],
    judge: ModelConfig | None,
    for_runs: Collection[ModelConfig] = (),
    web_search: bool = False,
    attempts_per_model: int = 1,
    choice_rule: str = "below_chance",
) -> None:
    """Approve exactly these models, and give the panel and the judge their jobs."""
    lock_benchmark(benchmark)
    chosen = {*panel, *for_runs, *([judge] if judge else [])}
    approve_models(actor=actor, benchmark=benchmark, models=chosen, web_search=web_search)
    others = benchmark.approvals.filter(model__endpoint__is_for_commands=False)
    withdraw_approvals(actor, others.exclude(model__in=chosen), "an organiser took it off the list")
    policy = ModelPolicy.of(benchmark)
    policy.judge, policy.attempts_per_model = judge, attempts_per_model
    policy.choice_rule = choice_rule
    policy.save()
    policy.panel.set(panel)
    record(actor, "panel.chosen", benchmark, panel=[m.pk for m in panel], judge=policy.judge_id)


@transaction.atomic
def screen_question(*, actor: User, question: Question) -> Screening:
    # Screenings take turns to start: each locks several approvals, and looks for its twin.
    lock_benchmark(question.benchmark)
    lock_as_writer(actor, question)
    require_open_call(actor, question)
    _refuse_twin(question)
    move(question, State.SCREENING, actor)
    revision, policy = question.current, ModelPolicy.of(question.benchmark)
    screening = Screening.objects.create(
        revision=revision, choice_rule=policy.choice_rule, requested_by=actor
    )
    jobs = [
        create_job(
            benchmark=question.benchmark,
            purpose=Job.Purpose.SCREENING,
            model=model,
            judge=policy.judge,
            problem_ids=[revision.pk],
            repeats=policy.attempts_per_model,
        )
        for model in policy.panel.order_by("pk")
        if model.sees_images or not revision.image
    ]
    screening.jobs.set(jobs)
    if not jobs:
        _settle(screening)
        question.refresh_from_db()
    return screening


def _refuse_twin(question: Question) -> None:
    """Copies screened together would each get replies of their own, and the luckiest would pass."""
    in_screening = question.benchmark.questions.filter(state=State.SCREENING).exclude(
        pk=question.pk
    )
    if in_screening.filter(current__prompt_hash=question.current.prompt_hash).exists():
        raise InputError("A copy of this question is being screened. Wait until that has ended.")


def settle_screenings() -> None:
    """Give an outcome to every screening whose jobs have stopped. Workers call this."""
    for screening in Screening.objects.filter(outcome="").exclude(jobs__state=Job.State.RUNNING):
        _settle(screening)


@transaction.atomic
def _settle(screening: Screening) -> None:
    question = screening.revision.question
    lock(question)
    marks = defaultdict(list)
    for attempt in Attempt.objects.filter(job__screenings=screening):
        # Saying nothing is scored as wrong, but it does not show that the question is hard.
        marks[attempt.job_id].append(
            None if attempt.reason == Reason.NO_ANSWER else attempt.correct
        )
    choices = len(screening.revision.choices)
    outcome, summary = screening_outcome([*marks.values()], choices, screening.choice_rule)
    unsettled = Screening.objects.filter(pk=screening.pk, outcome="")
    is_ours = unsettled.update(outcome=outcome, summary=summary)
    is_latest = not Screening.objects.filter(revision__question=question, pk__gt=screening.pk)
    if is_ours and is_latest and question.state == State.SCREENING:
        move(question, outcome, None, screening=screening.pk)
