from django.db import models
from django.utils import timezone

from grading.models.runs import Run
from stumper.accounts.models import Benchmark, User
from stumper.records import Permanent


class Publication(models.Model):
    """A leaderboard as it stood, for visitors. Only its withdrawal ever changes it."""

    benchmark = models.ForeignKey(Benchmark, models.PROTECT, related_name="publications")
    title = models.CharField(max_length=300)
    table = models.JSONField()
    published_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    published_at = models.DateTimeField(default=timezone.now)
    withdrawn_at = models.DateTimeField(null=True)


class Pin(Permanent):
    """The verdicts behind a published score."""

    publication = models.ForeignKey(Publication, models.PROTECT, related_name="pins")
    run = models.ForeignKey(Run, models.PROTECT, related_name="pins")
    verdicts = models.JSONField()  # An id for each attempt, in order. None where unscored.
