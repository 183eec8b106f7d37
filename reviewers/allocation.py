"""Sharing a round's waiting questions among its reviewers, all at once."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from curation.access import ROLE_OF_ROUND, written_by
from curation.impartiality import authors_of, marks_avoided, qualified_reviewers
from curation.models import Assignment
from curation.models.assignments import ReviewPolicy
from reviewers.access.pool import RULES_OUT, STATE_OF_ROUND, open_assignments, short_of_reviewers
from reviewers.expertise import Expertise
from stumper.accounts.models import Benchmark, User

Status = Assignment.Status


@dataclass
class Vacancy:
    question_id: int
    subject: str
    category: str
    places: int
    marks: frozenset[str]
    ruled_out: set[int] = field(default_factory=set)


class Match(NamedTuple):
    revision_id: int
    reviewer_id: int
    is_in_field: bool


class Allocation:
    """The round as it stands, and what may be added to it. Nothing here is saved."""

    def __init__(self, organiser: User, benchmark: Benchmark, round_number: int) -> None:
        self.policy = policy = ReviewPolicy.of(benchmark)
        qualified = qualified_reviewers(policy, [ROLE_OF_ROUND[round_number]])
        self.reviewers = list(qualified.order_by("name", "pk"))
        self.avoided = marks_avoided(policy, self.reviewers)
        self.loads = Counter(open_assignments(benchmark).values_list("reviewer", flat=True))
        self.vacancies = _vacancies(organiser, policy, round_number)

    def allows(self, revision_id: int, reviewer_id: int) -> bool:
        vacancy = self.vacancies.get(revision_id)
        return (
            vacancy is not None
            and vacancy.places > 0
            and reviewer_id in self.avoided
            and reviewer_id not in vacancy.ruled_out
            and self.avoided[reviewer_id].isdisjoint(vacancy.marks)
        )

    def add(self, revision_id: int, reviewer_id: int) -> None:
        self.vacancies[revision_id].places -= 1
        self.vacancies[revision_id].ruled_out.add(reviewer_id)
        self.loads[reviewer_id] += 1

    def propose(self, most_open: int, goes_outside_fields: bool) -> list[Match]:
        """By subject, then by category, then to anyone: each time to whoever holds the fewest."""
        known = {each.pk: Expertise(each.subjects) for each in self.reviewers}
        by_subject = cache(lambda subject: [pk for pk, e in known.items() if e.knows(subject)])
        by_category = cache(lambda name: [pk for pk, e in known.items() if name in e.categories])
        in_field = self._fill(lambda vacancy: by_subject(vacancy.subject), most_open)
        in_field += self._fill(lambda vacancy: by_category(vacancy.category), most_open)
        others = self._fill(lambda _: list(known), most_open) if goes_outside_fields else []
        return [Match(*each, True) for each in in_field] + [Match(*each, False) for each in others]

    def _fill(
        self, candidates: Callable[[Vacancy], Sequence[int]], most_open: int
    ) -> list[tuple[int, int]]:
        pairs = []
        free = {each.pk for each in self.reviewers if self.loads[each.pk] < most_open}
        for revision_id, vacancy in self.vacancies.items():
            if not (vacancy.places and free):
                continue
            for pk in sorted(filter(free.__contains__, candidates(vacancy)), key=self._load):
                if self.allows(revision_id, pk):
                    self.add(revision_id, pk)
                    pairs.append((revision_id, pk))
                    if self.loads[pk] >= most_open:
                        free.remove(pk)
        return pairs

    def _load(self, reviewer_id: int) -> int:
        return self.loads[reviewer_id]


def _vacancies(organiser: User, policy: ReviewPolicy, round_number: int) -> dict[int, Vacancy]:
    """By revision, oldest first. Organisers neither choose nor learn their own reviewers."""
    in_round = policy.benchmark.questions.filter(state=STATE_OF_ROUND[round_number])
    given = Assignment.objects.filter(revision__question__in=in_round)
    counting = given.filter(round=round_number, status__in=[Status.OPEN, Status.SCORED])
    taken = Counter(counting.values_list("revision", flat=True))
    ruled_out = defaultdict(set)
    # Someone who has let a question lapse may take it again, but is not handed it.
    for some in (
        given.filter(RULES_OUT),
        given.filter(status=Status.LAPSED, reminded_at__isnull=False),
    ):
        for question_id, reviewer_id in some.values_list("revision__question", "reviewer"):
            ruled_out[question_id].add(reviewer_id)
    authors = authors_of(in_round)
    rows = (
        short_of_reviewers(policy, round_number)
        .exclude(written_by(organiser))
        .order_by("changed_at", "pk")
        .values_list("pk", "current", "current__subject", "current__category")
    )
    needed = policy.reviews_needed(round_number)
    return {
        revision: Vacancy(
            question_id=pk,
            subject=subject,
            category=category,
            places=max(1, needed - taken[revision]),
            marks=frozenset().union(*authors[pk].values()),
            ruled_out=ruled_out[pk],
        )
        for pk, revision, subject, category in rows
    }
