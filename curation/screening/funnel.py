"""From tries to accepted questions, and what the tries cost."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Sum

from curation.models import State
from stumper.accounts.models import Benchmark


@dataclass
class Row:
    name: str
    tries: int = 0
    questions: int = 0
    stumped: int = 0
    submitted: int = 0
    accepted: int = 0
    cost: float = 0
    calls_of_unknown_cost: int = 0

    @property
    def cost_per_accepted(self) -> float | None:
        is_known = self.accepted and not self.calls_of_unknown_cost
        return self.cost / self.accepted if is_known else None


@dataclass(frozen=True)
class Funnel:
    total: Row
    by_category: list[Row]
    by_week: list[Row]


def funnel_of(benchmark: Benchmark) -> Funnel:
    """A question and all its tries count in its present category, and the week of its first try."""
    tries = benchmark.screenings.filter(is_report=False)
    history = defaultdict(list)
    columns = ("pk", "revision__question", "requested_at", "outcome")
    for _, pk, *rest in (
        tries.values_list(*columns)
        .annotate(Sum("jobs__cost", default=0), Sum("jobs__calls_of_unknown_cost", default=0))
        .order_by("pk")
    ):
        history[pk].append(rest)
    moves = benchmark.events.filter(kind="question.moved", detail__after=State.ROUND_1)
    submitted = set(moves.values_list("subject", flat=True))

    total = Row("All")
    categories: dict[str, Row] = {}
    weeks: dict[str, Row] = {}
    for pk, state, category in benchmark.questions.values_list("pk", "state", "current__category"):
        if pk not in history:
            continue
        times, outcomes, costs, unknown = zip(*history[pk], strict=True)
        monday = (times[0] - timedelta(days=times[0].weekday())).date().isoformat()
        rows = categories.setdefault(category, Row(category)), weeks.setdefault(monday, Row(monday))
        for row in (total, *rows):
            row.tries += len(times)
            row.questions += 1
            row.stumped += State.STUMPED in outcomes
            row.submitted += f"question:{pk}" in submitted
            row.accepted += state == State.ACCEPTED
            row.cost += sum(costs)
            row.calls_of_unknown_cost += sum(unknown)
    return Funnel(
        total, *([group[name] for name in sorted(group)] for group in (categories, weeks))
    )
