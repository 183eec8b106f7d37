"""The simulated people, and the truth about them and their questions that the site never sees."""

from dataclasses import dataclass, field
from random import Random

from curation.content import CATEGORIES
from stumper.accounts.actions.benchmarks import create_benchmark
from stumper.accounts.actions.members import accept_invitation, create_invitation
from stumper.accounts.models import Role, User

HLE_QUESTIONS = 13_000
INSTITUTIONS = 60
SECRET = "confidential"  # In every question and review, so that a leak can be found.


@dataclass(frozen=True)
class Subject:
    name: str
    category: str
    level: float  # The mean quality of its questions, on round 1's scale.


@dataclass
class Truth:
    """About one question."""

    subject: Subject
    quality: float
    authors: list[User]
    shares: list[int]
    reviews_needed: int
    scores: dict[tuple[int, int], list[int]] = field(default_factory=dict)  # By revision and round.


class World:
    def __init__(self, questions: int, seed: int, lean: float) -> None:
        self.size, self.random = questions, Random(seed)
        self.organiser = User.objects.create(email="0@example.invalid", is_administrator=True)
        self.benchmark = create_benchmark(actor=self.organiser, name="Simulation")
        self.tiers = [(self.scaled(50, 1), 500_000), (self.scaled(500, 1), 50_000)]
        self.truths: dict[int, Truth] = {}
        self.conflicts: set[tuple[int, int]] = set()  # A reviewer and an author.

        self.subjects = [
            Subject(f"Subject {n}", CATEGORIES[n % len(CATEGORIES)], self.random.gauss(2.5, 0.4))
            for n in range(self.scaled(32, 1))
        ]
        # The least numbers leave every question a reviewer, whatever its authors' ties.
        self.contributors = self._join(Role.CONTRIBUTOR, self.scaled(1000, 8))
        self.reviewers = {
            1: self._join(Role.REVIEWER, self.scaled(160, 8)),
            2: self._join(Role.SENIOR_REVIEWER, self.scaled(40, 3)),
        }
        self.leans = {user.pk: self.random.gauss(0, lean) for user in self.reviewers[1]}

    def scaled(self, at_full_size: int, least: int) -> int:
        return max(least, round(at_full_size * self.size / HLE_QUESTIONS))

    def _join(self, role: Role, count: int) -> list[User]:
        benchmark = self.benchmark
        create_invitation(actor=self.organiser, benchmark=benchmark, role=role, uses=count, days=1)
        invitation = benchmark.invitations.latest("pk")
        people = []
        for number in range(count):
            further = self.random.choices(self.subjects, k=self.random.randint(0, 2))
            subjects = [self.subjects[number % len(self.subjects)], *further]
            person = User.objects.create(
                name=f"{role.label} {number}",
                email=f"{role}-{number}@example.invalid",
                affiliation=f"University of Town{number % INSTITUTIONS}",
                subjects=", ".join(subject.name for subject in subjects),
            )
            accept_invitation(actor=person, invitation=invitation)
            people.append(person)
        return people

    def invent_question(self, reviews_needed: int) -> Truth:
        subject = self.random.choice(self.subjects)
        share = self.random.randint(1, 60) if self.random.random() < 0.1 else 0
        shares = [100 - share, share] if share else [100]
        authors = self.random.sample(self.contributors, len(shares))
        return Truth(
            subject, self.random.gauss(subject.level, 0.8), authors, shares, reviews_needed
        )

    def score(self, truth: Truth, reviewer: User, round_number: int) -> int:
        seen = self.random.gauss(truth.quality, 0.6)
        if round_number == 1:
            return min(5, max(0, round(seen + self.leans[reviewer.pk])))
        categories = ((4.5, 6), (3.2, 5), (2.6, 4), (2.0, 3))
        return next((category for least, category in categories if seen >= least), 0)
