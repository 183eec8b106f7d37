from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from curation.actions import stages
from curation.actions.pools import feed_pools
from curation.actions.questions import lock_as_writer
from curation.call import require_open_call
from curation.models import ModelPolicy, Question, Screening
from curation.screening.plans import plan_of
from curation.screening.progress import Progress, Step, attempts_by_screening
from curation.screening.spending import Rates, Spending
from curation.transitions import lock
from stumper.accounts.access import is_vouched_for, organiser_ids, require_role, roles_of
from stumper.accounts.actions.benchmarks import lock_benchmark
from stumper.accounts.audit import record
from stumper.accounts.models import Benchmark, Role, User
from stumper.errors import InputError
from stumper.inference.actions.approvals import (
    approve_models,
    approve_python,
    withdraw_approvals,
    withdraw_python,
)
from stumper.inference.models import ModelConfig
from stumper.inference.protocols import ToolSettings
from stumper.notices.actions import notify

DAY = timedelta(days=1)


class OverBudgetError(InputError):
    pass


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
    ask_first: Collection[ModelConfig] = (),
    ask_last: Collection[ModelConfig] = (),
    searcher: ModelConfig | None = None,
    key_checker: ModelConfig | None = None,
    with_python: Collection[ModelConfig] = (),
    tools: ToolSettings | None = None,
) -> None:
    """Approve exactly these models, and give each its job. `tools` are the panel's."""
    lock_benchmark(benchmark)
    chosen = {*panel, *for_runs, *with_python, *filter(None, (judge, searcher, key_checker))}
    approve_models(actor=actor, benchmark=benchmark, models=chosen, web_search=web_search)
    _check_parts(panel, [*ask_first, *ask_last], searcher)
    others = benchmark.approvals.filter(model__endpoint__is_for_commands=False)
    withdraw_approvals(actor, others.exclude(model__in=chosen), "an organiser took it off the list")
    running_code = {*with_python, *(panel if tools else ())}
    approve_python(actor=actor, benchmark=benchmark, models=running_code)
    withdraw_python(actor, others.exclude(model__in=running_code))
    policy = ModelPolicy.of(benchmark)
    policy.judge, policy.searcher, policy.key_checker = judge, searcher, key_checker
    policy.attempts_per_model, policy.choice_rule = attempts_per_model, choice_rule
    policy.tools = tools.limits if tools else {}
    policy.save()
    policy.panel.set(panel)
    policy.ask_first.set(ask_first)
    policy.ask_last.set(ask_last)
    record(actor, "panel.chosen", benchmark, **plan_of(policy))


def _check_parts(
    panel: Collection[ModelConfig], staged: list[ModelConfig], searcher: ModelConfig | None
) -> None:
    for model in panel:
        if model.searches_web:
            raise InputError(
                f"{model} searches the web, so it cannot be on the panel. "
                "As the search check, it flags the questions that it solves."
            )
    for model in staged:
        if model not in panel:
            raise InputError(f"{model} has a stage, but is not on the panel.")
        if staged.count(model) > 1:
            raise InputError(f"{model} cannot be asked both first and last.")
    if searcher and not searcher.searches_web:
        raise InputError(f"{searcher} does not search the web, so it cannot be the search check.")


@transaction.atomic
def set_limits(
    *, actor: User, benchmark: Benchmark, daily_limit: int, budget: float, unpriced_call: float
) -> None:
    lock_benchmark(benchmark)
    require_role(actor, benchmark, Role.ORGANISER)
    limits = {"daily_limit": daily_limit, "budget": budget, "unpriced_call": unpriced_call}
    policy = ModelPolicy.objects.filter(pk=ModelPolicy.of(benchmark).pk)
    policy.update(**limits, has_warned_of_budget=False)
    record(actor, "screening.limited", benchmark, **limits)


def screen_question(*, actor: User, question: Question) -> Screening:
    try:
        return _screen_question(actor, question)
    except OverBudgetError:
        question.refresh_from_db()
        _warn_of_budget(question.benchmark)
        raise


@transaction.atomic
def _screen_question(actor: User, question: Question) -> Screening:
    # Screenings take turns to start, so that each sees the limits that the last one left.
    benchmark = question.benchmark
    lock_benchmark(benchmark)
    lock_as_writer(actor, question)
    require_open_call(actor, question)
    policy = ModelPolicy.of(benchmark)
    if Role.ORGANISER not in roles_of(actor, benchmark):
        _require_allowance(actor, benchmark, policy.daily_limit)
    screening = stages.begin(actor, question, plan_of(policy), Rates(policy))
    # Only now is it known which replies are stored, and so cost nothing.
    if not screening.outcome and _overspends(screening, Spending(policy)):
        raise OverBudgetError(
            "This benchmark's screening budget is used up. Your question is saved, and the "
            "organisers have been told."
        )
    return screening


def _overspends(screening: Screening, spending: Spending) -> bool:
    # The reserve was made at list prices. Calls that have proved dearer raise it.
    characters = len(screening.revision.prompt)
    reserve = spending.screening(screening.policy, characters, screening.stages_started)
    extra, screening.reserved = reserve - screening.reserved, reserve
    screening.save(update_fields=["reserved"])
    return spending.left < extra


def _require_allowance(actor: User, benchmark: Benchmark, daily_limit: int) -> None:
    if not is_vouched_for(actor, benchmark):
        raise InputError(
            "Screening costs money, so it needs a verified e-mail address or an invitation. "
            "Follow the link that was sent to you, or ask for another from your account page."
        )
    if not daily_limit:
        raise InputError("The organisers have switched screening off for now.")
    recent = benchmark.screenings.filter(
        Q(stages_started__gt=0) | Q(outcome=""),
        requested_by=actor,
        pool=None,
        requested_at__gt=timezone.now() - DAY,
    )
    if last_allowed := recent.order_by("-requested_at")[daily_limit - 1 :].first():
        again = last_allowed.requested_at + DAY + timedelta(minutes=1)
        raise InputError(
            f"You have reached the limit of {daily_limit} screenings in 24 hours. "
            f"You can screen again from {again:%H:%M} UTC on {again.day} {again:%B}."
        )


@transaction.atomic
def _warn_of_budget(benchmark: Benchmark) -> None:
    unwarned = ModelPolicy.objects.filter(benchmark=benchmark, has_warned_of_budget=False)
    if unwarned.update(has_warned_of_budget=True):
        text = "The screening budget is used up, and contributors are being turned away."
        notify(organiser_ids(benchmark), benchmark, text, "screening-limits", is_urgent=True)


def settle_screenings() -> bool:
    """Move on every screening that can move, and feed the pools. Say whether anything moved."""
    unsettled = list(Screening.objects.filter(outcome="").select_related("revision").order_by("pk"))
    attempts = attempts_by_screening(unsettled)
    ready = [s for s in unsettled if Progress(s, attempts[s.pk]).step is not Step.WAIT]
    ready = [screening for screening in ready if not stages.waits_for_a_copy(screening)]
    for screening in ready:
        _settle(screening)
    return feed_pools() or bool(ready)


@transaction.atomic
def _settle(screening: Screening) -> None:
    question = screening.revision.question
    lock_benchmark(screening.benchmark)
    lock(question)
    screening.refresh_from_db()  # Another worker may have been here first.
    if not screening.outcome:
        stages.advance(screening, question)
