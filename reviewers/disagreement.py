"""How often auditors disagree with accepted questions."""

from collections import defaultdict
from dataclasses import dataclass

from reviewers.models.quality import QuestionAudit, Stage
from stumper.intervals import Interval, wilson


@dataclass
class Rate:
    """An objection counts until it is withdrawn.

    Agreement closes a case at once and a dispute takes weeks, so closed cases alone would flatter.
    """

    sampled: int = 0
    audited: int = 0
    objected: int = 0
    disputed: int = 0  # Objections that still await the author or the final word.
    disagreed: int = 0

    @property
    def percent(self) -> float | None:
        return 100 * self.disagreed / self.audited if self.audited else None

    @property
    def interval(self) -> Interval | None:
        return wilson(self.disagreed / self.audited, self.audited) if self.audited else None

    @property
    def is_final(self) -> bool:
        return self.audited == self.sampled and not self.disputed


def disagreement(audit: QuestionAudit) -> tuple[Rate, dict[str, Rate]]:
    """Overall, and by category."""
    overall, by_category = Rate(), defaultdict[str, Rate](Rate)
    for category, stage, objection in audit.cases.values_list(
        "revision__category", "stage", "objection"
    ):
        for rate in (overall, by_category[category]):
            rate.sampled += 1
            rate.audited += stage != Stage.FIRST_LOOK
            rate.objected += bool(objection)
            rate.disputed += stage in (Stage.REBUTTAL, Stage.FINAL_WORD)
            rate.disagreed += stage not in (Stage.FIRST_LOOK, Stage.AGREED)
    return overall, dict(sorted(by_category.items()))
