"""From tries to accepted questions, and what the tries cost."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta

from django.db import connection

from curation.models import State
from stumper.accounts.models import Benchmark
from stumper.batching import batches

# Plain SQL, as the ORM cannot add up groups of groups. Most questions' states tell whether they
# were ever submitted. Each of the others gets a row of its own, and the audit log is asked.
TOTALS = """
    SELECT category, day,
        CASE WHEN NOT is_reviewed AND (stumped > 0 OR state != 'too_easy') THEN id END,
        SUM(tries), COUNT(*), COUNT(*) FILTER (WHERE stumped > 0),
        COUNT(*) FILTER (WHERE is_reviewed), COUNT(*) FILTER (WHERE state = 'accepted'),
        COALESCE(SUM(cost), 0), COALESCE(SUM(unknown), 0)
    FROM (
        SELECT q.id, q.state, MIN(present.category) AS category, DATE(MIN(s.requested_at)) AS day,
            q.author_id IS NOT NULL AND q.state IN (
                'round_1', 'changes_requested', 'rejected', 'round_2', 'awaiting_approval',
                'accepted', 'retired'
            ) AS is_reviewed,
            COUNT(DISTINCT s.id) AS tries, COUNT(*) FILTER (WHERE s.outcome = 'stumped') AS stumped,
            SUM(job.cost) AS cost, SUM(job.calls_of_unknown_cost) AS unknown
        FROM curation_question AS q
        JOIN curation_revision AS present ON present.problem_ptr_id = q.current_id
        JOIN curation_revision AS r ON r.question_id = q.id
        JOIN curation_screening AS s ON s.revision_id = r.problem_ptr_id
        LEFT JOIN curation_screening_jobs AS link ON link.screening_id = s.id
        LEFT JOIN inference_job AS job ON job.id = link.job_id
        WHERE q.benchmark_id = %s AND NOT s.is_report
        GROUP BY q.id
    ) AS tried
    GROUP BY 1, 2, 3
"""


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
    with connection.cursor() as cursor:
        cursor.execute(TOTALS, [benchmark.pk])
        groups = cursor.fetchall()
    submitted = _ever_submitted(benchmark, (pk for _, _, pk, *_ in groups if pk))

    total = Row("All")
    categories: dict[str, Row] = {}
    weeks: dict[str, Row] = {}
    for category, first, pk, *counts, cost, unknown in groups:
        day = date.fromisoformat(str(first))
        monday = (day - timedelta(days=day.weekday())).isoformat()
        tries, questions, stumped, reviewed, accepted = map(int, counts)
        rows = categories.setdefault(category, Row(category)), weeks.setdefault(monday, Row(monday))
        for row in (total, *rows):
            row.tries += tries
            row.questions += questions
            row.stumped += stumped
            row.submitted += reviewed + (f"question:{pk}" in submitted)
            row.accepted += accepted
            row.cost += cost
            row.calls_of_unknown_cost += int(unknown)
    return Funnel(
        total, *([group[name] for name in sorted(group)] for group in (categories, weeks))
    )


def _ever_submitted(benchmark: Benchmark, question_ids: Iterable[int]) -> set[str]:
    """As the log names them."""
    moves = benchmark.events.filter(kind="question.moved", detail__after=State.ROUND_1)
    return {
        subject
        for batch in batches((f"question:{pk}" for pk in question_ids), 10_000)
        for subject in moves.filter(subject__in=batch).values_list("subject", flat=True)
    }
