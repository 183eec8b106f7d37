from django.db import models

from curation.models import Release
from grading.models.runs import Run


class Rescoring(models.Model):
    """A run, taken over to a release that follows its own."""

    source = models.ForeignKey(Run, models.PROTECT, related_name="rescorings", db_index=False)
    release = models.ForeignKey(Release, models.PROTECT, related_name="rescorings")
    run = models.ForeignKey(Run, models.PROTECT, null=True, related_name="origins")
    obstacle = models.TextField(blank=True)  # Why there is no run.
    is_marking = models.BooleanField(default=False)  # Rules have yet to mark the changed keys.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "release"], name="rescored_once")]
