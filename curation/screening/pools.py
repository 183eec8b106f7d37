"""Which questions a pool holds, what screening them would cost, and what came of it."""

from dataclasses import dataclass

from django.db.models import Avg, Count, Max, QuerySet, Sum
from django.db.models.functions import Length

from curation.models import ModelPolicy, Question, Screening, State
from curation.models.screening import Pool, PoolScreening
from curation.screening.plans import Plan, panel_of, plan_for_one, plan_of
from curation.screening.spending import Spending
from stumper.accounts.models import Benchmark
from stumper.errors import InputError
from stumper.inference.actions.jobs import require_leave_for_python
from stumper.inference.models import Job, ModelConfig

IN_REVIEW = (State.ROUND_1, State.ROUND_2, State.AWAITING_APPROVAL)
STATES: dict[str, tuple[State, ...]] = {
    Pool.ACCEPTED: (State.ACCEPTED,),
    Pool.IN_REVIEW: IN_REVIEW,
    Pool.BOTH: (State.ACCEPTED, *IN_REVIEW),
    Pool.IMPORTED: (State.DRAFT, State.INCONCLUSIVE),
}
OUTCOMES = {"solved": State.TOO_EASY, "stumped": State.STUMPED, "inconclusive": State.INCONCLUSIVE}
KEPT_FOR_CONTRIBUTORS = 0.1  # The share of the budget that no pool may use.


def room_for_pools(spending: Spending) -> float:
    return spending.left - KEPT_FOR_CONTRIBUTORS * spending.policy.budget


def _members(benchmark: Benchmark, pool: str) -> QuerySet[Question]:
    questions = benchmark.questions.filter(state__in=STATES[pool])
    return questions.filter(author=None) if pool == Pool.IMPORTED else questions


def questions_in(benchmark: Benchmark, pool: str, plan: Plan) -> QuerySet[Question]:
    """Those of the pool that some model of the plan can take."""
    sees = any(seat["sees_images"] for seat in panel_of(plan))
    questions = _members(benchmark, pool)
    return questions if sees else questions.filter(current__image="")


def imported_that_passed(benchmark: Benchmark) -> QuerySet[Question]:
    return benchmark.questions.filter(author=None, state=State.STUMPED)


@dataclass(frozen=True)
class Preview:
    plan: Plan
    questions: int
    left_out: int
    last: int
    cost: float
    room: float
    is_priced: bool

    @property
    def figures(self) -> dict[str, float]:
        return {n: getattr(self, n) for n in ("questions", "left_out", "cost", "room", "is_priced")}


def preview_pool(benchmark: Benchmark, pool: str, model: ModelConfig | None) -> Preview:
    policy = ModelPolicy.of(benchmark)
    if (pool == Pool.IMPORTED) != (model is None):
        raise InputError("Imported drafts go to the panel. For any other pool, choose one model.")
    if model and model.searches_web:
        raise InputError(f"{model} searches the web, so it cannot screen a pool.")
    plan = plan_for_one(policy, model) if model else plan_of(policy)
    if not plan["stages"]:
        raise InputError("The panel is empty. Choose its models first.")
    if model and plan["tools"]:
        require_leave_for_python(benchmark.pk, model.pk, str(model))
    found = questions_in(benchmark, pool, plan).aggregate(
        count=Count("pk"), last=Max("pk", default=0), length=Avg(Length("current__text"), default=0)
    )
    spending = Spending(policy)
    seats = filter(None, (*panel_of(plan), plan["judge"], plan["searcher"], plan["key_checker"]))
    return Preview(
        plan=plan,
        questions=found["count"],
        left_out=_members(benchmark, pool).count() - found["count"],
        last=found["last"],
        cost=found["count"] * spending.screening(plan, found["length"]),
        room=max(0, room_for_pools(spending)),
        is_priced=all(spending.models[seat["id"]].is_priced for seat in seats),
    )


def tally_of(pool: PoolScreening) -> dict[str, float]:
    counts = dict(pool.screenings.values_list("outcome").annotate(Count("pk")))
    money = Job.objects.filter(screenings__pool=pool).aggregate(
        cost=Sum("cost", default=0), calls_of_unknown_cost=Sum("calls_of_unknown_cost", default=0)
    )
    return {
        "questions": pool.total,
        "done": sum(count for outcome, count in counts.items() if outcome),
        **{name: counts.get(outcome, 0) for name, outcome in OUTCOMES.items()},
        **money,
    }


def screenings_in(pool: PoolScreening, shown: str) -> QuerySet[Screening]:
    found = pool.screenings.filter(outcome=OUTCOMES[shown])
    return found.select_related("revision__question").order_by("pk")


def summary_of(pool: PoolScreening) -> dict[str, object]:
    return {
        "id": pool.pk,
        **{name: getattr(pool, name) for name in ("pool", "status", "notice", "policy")},
        **tally_of(pool),
    }
