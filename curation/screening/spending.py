"""What screening has cost, and what it has promised to pay."""

from collections import defaultdict
from typing import Any

from django.db.models import Avg, Count, Max, Sum
from django.db.models.functions import Length

from curation.models import ModelPolicy, Screening
from curation.screening.plans import Plan, advisers_of, panel_of, tools_from
from stumper.inference.engine.allowance import (
    ASSUMED_COMPLETION_TOKENS,
    CHARACTERS_PER_TOKEN,
    IMAGE_TOKENS,
)
from stumper.inference.models import Attempt, Job, ModelConfig
from stumper.inference.outcomes import UNANSWERED, Stage
from stumper.inference.protocols import ToolSettings


class Rates:
    """Generous guesses at what calls will cost."""

    def __init__(self, policy: ModelPolicy) -> None:
        self.policy = policy
        self.models = ModelConfig.objects.in_bulk()
        self.dearest: dict[int, float] = defaultdict(float)

    def call(
        self, model_id: int | None, characters: float = 0, tools: ToolSettings | None = None
    ) -> float:
        """With tools, for a whole conversation."""
        if not (model := self.models.get(model_id)):
            return 0
        # The allowance for an image also covers the instructions.
        prompt = characters / CHARACTERS_PER_TOKEN + IMAGE_TOKENS
        completion, turns = model.max_tokens or ASSUMED_COMPLETION_TOKENS, 1
        if tools:
            completion, turns = tools.total_tokens, tools.turns + 1
            prompt = tools.input_tokens(prompt, completion)
        if (cost := model.cost(prompt, completion)) is None:
            return turns * self.policy.unpriced_call
        return max(cost, self.dearest[model.pk])

    def screening(self, plan: Plan, characters: float, from_stage: int = 0) -> float:
        """If every stage from this one on is needed, and the judge marks every answer."""
        tools = tools_from(plan["tools"])
        seats = [(seat, tools) for seat in panel_of(plan, from_stage)] * plan["attempts_per_model"]
        if plan["stages"] and from_stage <= len(plan["stages"]):
            seats += [(seat, None) for seat in advisers_of(plan)]
        judging = self.call(plan["judge"]["id"], characters) if plan["judge"] else 0
        return sum(self.call(seat["id"], characters, own) + judging for seat, own in seats)


class Spending(Rates):
    """Money goes from reserved to owed to spent, and is read in that order.

    So while workers carry on, a sum may be counted twice but is never missed.
    """

    def __init__(self, policy: ModelPolicy) -> None:
        super().__init__(policy)
        unsettled = Screening.objects.filter(outcome="", benchmark=policy.benchmark_id)
        reserved: float = unsettled.aggregate(sum=Sum("reserved", default=0))["sum"]
        owed = self._owed_attempts()
        self.known = self.assumed = 0.0
        self.calls_of_unknown_cost = 0
        self._read_spent()
        self.promised: float = reserved + sum(
            count * self.call(judge, length)
            + count * (stage in UNANSWERED) * self.call(model, length, tools_from(tools))
            for model, judge, tools, stage, count, length in owed
        )

    @property
    def spent(self) -> float:
        return self.known + self.assumed

    @property
    def left(self) -> float:
        return self.policy.budget - self.spent - self.promised

    def _owed_attempts(self) -> list[tuple[int, int | None, dict[str, Any], int, int, float]]:
        ours = Attempt.objects.filter(
            job__benchmark=self.policy.benchmark_id,
            job__purpose=Job.Purpose.SCREENING,
            stage__lt=Stage.DONE,
        )
        running = Job.objects.filter(state=Job.State.RUNNING)
        # A cancelled job's calls in flight are still billed.
        leased = Attempt.objects.filter(worker__isnull=False).values("pk")
        parts = (ours.filter(job__in=running), ours.filter(pk__in=leased).exclude(job__in=running))
        return [
            row
            for part in parts
            for row in part.values_list("job__model", "job__judge", "job__tools", "stage").annotate(
                Count("pk"), length=Avg(Length("problem__text"))
            )
        ]

    def _read_spent(self) -> None:
        jobs = Job.objects.filter(benchmark=self.policy.benchmark_id, purpose=Job.Purpose.SCREENING)
        for model, judge, cost, unknown, dearest in jobs.values_list("model", "judge").annotate(
            Sum("cost"), Sum("calls_of_unknown_cost"), Max("dearest_call")
        ):
            self.dearest[model] = max(self.dearest[model], dearest)
            self.known += cost
            self.calls_of_unknown_cost += unknown
            self.assumed += unknown * max(self.call(model), self.call(judge))
