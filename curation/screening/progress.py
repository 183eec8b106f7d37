"""Where a screening stands, and what it needs next."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import Enum, auto

from django.db.models import F

from curation.models import Screening, State
from curation.screening.plans import Plan, advisers_of, panel_of
from curation.screening.rules import passes, screening_outcome
from stumper.inference.models import Attempt
from stumper.inference.outcomes import Reason, Stage


class Step(Enum):
    WAIT = auto()
    ASK = auto()
    ADVISE = auto()
    CLOSE = auto()


def mark_of(attempt: Attempt) -> bool | None:
    # Saying nothing is scored as wrong, but it does not show that the question is hard.
    return None if attempt.reason == Reason.NO_ANSWER else attempt.correct


def attempts_by_screening(screenings: Iterable[Screening]) -> dict[int, list[Attempt]]:
    attempts = Attempt.objects.filter(job__screenings__in=screenings).select_related("job")
    found: dict[int, list[Attempt]] = defaultdict(list)
    for attempt in attempts.annotate(screening=F("job__screenings")).order_by("pk"):
        found[attempt.screening].append(attempt)
    return found


class Progress:
    def __init__(self, screening: Screening, attempts: Sequence[Attempt]) -> None:
        self.screening, self.attempts = screening, attempts
        self.plan: Plan = screening.policy
        self.choices = len(screening.revision.choices)
        self.is_busy = any(a.job.is_running and a.stage != Stage.DONE for a in attempts)
        done = defaultdict(list)
        for attempt in attempts:
            if screening.is_panel_job(attempt.job_id) and attempt.stage == Stage.DONE:
                done[attempt.job.model_id].append(mark_of(attempt))
        self.done = [done[seat["id"]] for seat in panel_of(self.plan)]

    def _marks(self, unasked: bool | None) -> list[list[bool | None]]:
        each = self.plan["attempts_per_model"]
        return [marks + [unasked] * (each - len(marks)) for marks in self.done]

    @property
    def outcome(self) -> tuple[State, str]:
        marks = self._marks(None)
        unasked = sum(map(len, marks)) - sum(map(len, self.done))
        return screening_outcome(marks, self.choices, self.plan["choice_rule"], unasked)

    @property
    def step(self) -> Step:
        started, stages = self.screening.stages_started, len(self.plan["stages"])
        if started > stages:
            return Step.WAIT if self.is_busy else Step.CLOSE
        outcome = self.outcome[0]
        if outcome == State.STUMPED and advisers_of(self.plan):
            return Step.ADVISE
        if outcome != State.INCONCLUSIVE:
            return Step.CLOSE
        if self.is_busy:
            return Step.WAIT
        return Step.ASK if started < stages and self._can_still_pass() else Step.CLOSE

    def _can_still_pass(self) -> bool:
        """After a failure it may not, and then the dearer stages would be paid for in vain."""
        asked = len(self.done) - len(panel_of(self.plan, self.screening.stages_started))
        at_best = self._marks(None)[:asked] + self._marks(False)[asked:]
        return passes(at_best, self.choices, self.plan["choice_rule"], missing=True)
