from django.db import models
from django.utils import timezone

from curation.models import Assignment, Revision, State
from reviewers.scales import SCALES
from stumper.accounts.models import User
from stumper.records import Permanent


class Review(Permanent):
    assignment = models.OneToOneField(Assignment, models.PROTECT, related_name="review")
    score = models.PositiveSmallIntegerField(null=True)  # None is round 1's "unsure".
    feedback = models.TextField(blank=True)
    note = models.TextField(blank=True)  # Never shown to the author.
    is_verified = models.BooleanField(default=False)  # Otherwise the rationale was only skimmed.
    at = models.DateTimeField(default=timezone.now)

    @property
    def label(self) -> str:
        if self.score is None:
            return "Unsure"
        return f"{self.score} · {SCALES[self.assignment.round][self.score][0]}"


class Solution(Permanent):
    """What a reviewer answered before seeing the key."""

    assignment = models.OneToOneField(Assignment, models.PROTECT, related_name="solution")
    answer = models.TextField(blank=True)  # Empty if they could not solve it.
    matches = models.BooleanField(null=True)  # None if the rules cannot tell.


class Comment(Permanent):
    class Voice(models.IntegerChoices):
        """In what capacity it was written. A reviewer's is the number of their round."""

        ROUND_1 = 1
        ROUND_2 = 2
        AUTHOR = 10
        ORGANISER = 11

    revision = models.ForeignKey(Revision, models.PROTECT, related_name="comments")
    writer = models.ForeignKey(User, models.PROTECT, related_name="+")
    voice = models.PositiveSmallIntegerField(choices=Voice)
    text = models.TextField()
    is_private = models.BooleanField(default=False)  # Kept from the authors.
    at = models.DateTimeField(default=timezone.now)


class Decision(Permanent):
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="decisions")
    before = models.CharField(max_length=20, choices=State)
    outcome = models.CharField(max_length=20, choices=State)
    message = models.TextField(blank=True)
    decided_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)


class Reversal(Permanent):
    decision = models.OneToOneField(Decision, models.PROTECT, related_name="reversal")
    message = models.TextField()
    reversed_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)
