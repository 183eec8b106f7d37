"""How much each reviewer does, how fast, and how well their scores agree with others'."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import UTC, timedelta
from itertools import permutations
from statistics import fmean, median

from django.utils import timezone

from curation.access import REVIEWERS, ROLE_OF_ROUND
from curation.models import Assignment
from curation.models.assignments import ReviewPolicy
from reviewers.agreement import ordinal_alpha
from reviewers.correction import MARK_COLUMNS, Mark, by_revisions, leans_of
from reviewers.scales import LOWEST_GOOD_SCORE
from stumper.accounts.models import Benchmark, Role, User
from stumper.lookups import plain_rows

Status = Assignment.Status
NOT_SURE = 1  # Round 2's score that takes no side.


@dataclass(frozen=True)
class PromotionBar:
    checked: int = 10
    upheld_percent: int = 80
    lean: float = 0.5


BAR = PromotionBar()


@dataclass
class Record:
    user: User
    roles: set[str] = field(default_factory=set)
    open: int = 0
    overdue: int = 0
    declined: int = 0
    waits: list[float] = field(default_factory=list)  # Seconds from assignment to each review.
    scores: list[int] = field(default_factory=list)  # Round 1's, as is all that follows.
    lean: float | None = None
    pairs: list[tuple[int, int]] = field(default_factory=list)  # Their score and a peer's.
    # For each score that others checked, the share who were on its side of the pass mark.
    support: list[float] = field(default_factory=list)

    @property
    def median_wait(self) -> float | None:
        return median(self.waits) if self.waits else None

    @property
    def mean_score(self) -> float | None:
        return fmean(self.scores) if self.scores else None

    @property
    def alpha(self) -> float | None:
        return ordinal_alpha(self.pairs)

    @property
    def upheld_percent(self) -> float | None:
        return 100 * sum(self.support) / len(self.support) if self.support else None

    @property
    def deserves_promotion(self) -> bool:
        return (
            self.roles == {Role.REVIEWER}
            and len(self.support) >= BAR.checked
            and (self.upheld_percent or 0) >= BAR.upheld_percent
            and abs(self.lean or 0) <= BAR.lean
            and not self.overdue
        )


@dataclass(frozen=True)
class Quality:
    records: list[Record]
    alpha: float | None
    paired: int  # Revisions with two or more scores in round 1.

    @property
    def overall(self) -> dict[str, float | None]:
        waits = [wait for record in self.records for wait in record.waits]
        return {
            "reviews": len(waits),
            "median_wait": median(waits) if waits else None,
            "open": sum(record.open for record in self.records),
            "overdue": sum(record.overdue for record in self.records),
        }

    @property
    def to_promote(self) -> list[Record]:
        good = [record for record in self.records if record.deserves_promotion]
        return sorted(good, key=lambda record: -(record.upheld_percent or 0))


def review_quality(benchmark: Benchmark) -> Quality:
    """For everyone who reviews or has reviewed, the busiest first."""
    policy = ReviewPolicy.of(benchmark)
    assignments = Assignment.objects.filter(
        revision__question__benchmark=benchmark, round__in=ROLE_OF_ROUND
    )
    members = benchmark.memberships.filter(role__in=REVIEWERS)
    columns = (*MARK_COLUMNS, "round", "status", "assigned_at", "review__at")
    # In this order the revisions are read as they lie on disk.
    rows = plain_rows(assignments.order_by("revision").values_list(*columns))
    marks = [Mark._make(row[:5]) for row in rows if row[5] == 1 and row[0] is not None]
    roles = list(members.values_list("user", "role"))
    people = User.objects.filter(pk__in={pk for pk, _ in roles} | {row[1] for row in rows})
    records = {user.pk: Record(user) for user in people.order_by("name")}
    for pk, role in roles:
        records[pk].roles.add(role)

    overdue_before = timezone.now() - timedelta(days=policy.days_to_review)
    passes_round_2 = defaultdict(list)
    for score, pk, revision, _, _, round_number, status, assigned_at, reviewed_at in rows:
        record = records[pk]
        if reviewed_at:
            record.waits.append((reviewed_at - assigned_at).total_seconds())
        else:
            record.open += status == Status.OPEN
            record.overdue += (
                status == Status.OPEN and assigned_at.replace(tzinfo=UTC) < overdue_before
            )
            record.declined += status == Status.DECLINED
        if round_number == 2 and score not in (None, NOT_SURE):
            passes_round_2[revision].append(score >= LOWEST_GOOD_SCORE)

    for pk, lean in leans_of(marks).items():
        records[pk].lean = lean
    units = by_revisions(marks)
    for revision, unit in units.items():
        for mark, peer in permutations(unit, 2):
            records[mark.reviewer_id].pairs.append((mark.score, peer.score))
        for mark in unit:
            record, passes = records[mark.reviewer_id], mark.score >= policy.pass_mark
            record.scores.append(mark.score)
            peers = [peer.score >= policy.pass_mark for peer in unit if peer is not mark]
            if others := peers + passes_round_2[revision]:
                record.support.append(others.count(passes) / len(others))
    return Quality(
        records=sorted(records.values(), key=lambda record: -len(record.waits)),
        alpha=ordinal_alpha([mark.score for mark in unit] for unit in units.values()),
        paired=sum(len(unit) > 1 for unit in units.values()),
    )
