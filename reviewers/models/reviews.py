from django.db import models
from django.utils import timezone

from curation.models import Assignment, Revision, State
from reviewers.scales import SCALES
from stumper.accounts.models import Benchmark, User
from stumper.records import Permanent


class ReviewPolicy(models.Model):
    benchmark = models.OneToOneField(Benchmark, models.PROTECT, related_name="+")
    round_1_reviews = models.PositiveSmallIntegerField(default=1)

    @classmethod
    def of(cls, benchmark: Benchmark) -> "ReviewPolicy":
        return cls.objects.get_or_create(benchmark=benchmark)[0]

    def reviews_needed(self, round_number: int) -> int:
        return self.round_1_reviews if round_number == 1 else 1


class Review(Permanent):
    assignment = models.OneToOneField(Assignment, models.PROTECT, related_name="review")
    score = models.PositiveSmallIntegerField(null=True)  # None is round 1's "unsure".
    feedback = models.TextField(blank=True)
    note = models.TextField(blank=True)  # Never shown to the author.
    at = models.DateTimeField(default=timezone.now)

    @property
    def label(self) -> str:
        if self.score is None:
            return "Unsure"
        return f"{self.score} · {SCALES[self.assignment.round][self.score][0]}"


class Decision(Permanent):
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="decisions")
    outcome = models.CharField(max_length=20, choices=State)
    message = models.TextField(blank=True)
    decided_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)
