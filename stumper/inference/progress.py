"""Where a job stands."""

from dataclasses import dataclass

from django.db.models import Count, Max
from django.utils import timezone

from stumper.inference.models import Job
from stumper.inference.outcomes import FINAL_REASONS, Reason, Stage


@dataclass(frozen=True)
class Unscored:
    reason: str
    count: int
    example: str

    @property
    def label(self) -> str:
        return Reason(self.reason).label


@dataclass(frozen=True)
class Progress:
    total: int
    done: int
    unscored: list[Unscored]
    per_second: float | None

    @property
    def pending(self) -> int:
        return self.total - self.done

    @property
    def retryable(self) -> int:
        return sum(group.count for group in self.unscored if group.reason not in FINAL_REASONS)

    @property
    def is_complete(self) -> bool:
        """Nothing is left that a retry, a judge or a person could still settle."""
        return not self.pending and not self.retryable

    @property
    def seconds_left(self) -> float | None:
        return self.pending / self.per_second if self.per_second else None


def progress_of(job: Job) -> Progress:
    by_stage = dict(job.attempts.values_list("stage").annotate(Count("pk")))
    groups = (
        job.attempts.filter(stage=Stage.DONE, correct=None)
        .values_list("reason")
        .annotate(count=Count("pk"), example=Max("error"))
        .order_by("-count", "reason")
    )
    done = by_stage.get(Stage.DONE, 0)
    elapsed = (timezone.now() - job.resumed_at).total_seconds()
    rate = (done - job.done_when_resumed) / elapsed if job.is_running and elapsed > 0 else 0
    return Progress(
        total=sum(by_stage.values()),
        done=done,
        unscored=[Unscored(*group) for group in groups],
        per_second=rate if rate > 0 else None,
    )
