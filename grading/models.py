from django.db import models
from django.utils import timezone

from curation.models import Release
from stumper.accounts.models import Benchmark, User
from stumper.inference.models import Job


class Run(models.Model):
    """A model on a release. Its job holds the model, prompt, judge and attempts."""

    benchmark = models.ForeignKey(Benchmark, models.PROTECT, related_name="runs")
    release = models.ForeignKey(Release, models.PROTECT, related_name="runs")
    job = models.OneToOneField(Job, models.PROTECT, related_name="run")
    repeats = models.PositiveSmallIntegerField(default=1)
    is_text_only = models.BooleanField(default=False)  # Questions with images were left out.
    # A hash of all that the figures depend on. To start the same run again is to resume it.
    conditions_hash = models.CharField(max_length=64, unique=True)
    started_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    started_at = models.DateTimeField(default=timezone.now)
