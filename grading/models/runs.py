from django.db import models
from django.utils import timezone

from curation.models import Release
from stumper.accounts.models import Benchmark, User
from stumper.inference.models import Attempt, Job, Verdict
from stumper.inference.outcomes import Source
from stumper.inference.prompts import prompt_name


class Run(models.Model):
    """A model on a release. Its job holds the model, prompt, judge and attempts."""

    benchmark = models.ForeignKey(Benchmark, models.PROTECT, related_name="runs")
    release = models.ForeignKey(Release, models.PROTECT, related_name="runs")
    job = models.OneToOneField(Job, models.PROTECT, related_name="run")
    repeats = models.PositiveSmallIntegerField(default=1)
    is_text_only = models.BooleanField(default=False)  # Questions with images were left out.
    is_imported = models.BooleanField(default=False)  # Its model is never called.
    judge_prompt = models.CharField(max_length=20, blank=True)
    # A hash of all that the figures depend on. To start the same run again is to resume it.
    conditions_hash = models.CharField(max_length=64, unique=True)
    started_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    started_at = models.DateTimeField(default=timezone.now)
    marked_by_hand_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"{self.job.model} on {self.release}"

    @property
    def prompt(self) -> str:
        return prompt_name(self.job.instructions)

    @property
    def marking(self) -> str:
        if self.job.judge is None:
            return "Rules alone"
        return f"Rules, then {self.job.judge}" if self.job.uses_rules else f"{self.job.judge} alone"

    @property
    def spent(self) -> float | None:
        """On this run's own calls, the judge's included. None where prices are missing."""
        called = self.job.judge if self.is_imported else self.job.model
        return self.job.cost if called and called.is_priced else None

    @property
    def is_for_commands(self) -> bool:
        """Its key is in a command's environment, so the site's workers leave it alone."""
        return self.job.model.endpoint.is_for_commands


class Audit(models.Model):
    """A random sample of a run's verdicts, which people mark again without seeing them."""

    benchmark = models.ForeignKey(Benchmark, models.PROTECT, related_name="judge_audits")
    run = models.ForeignKey(Run, models.PROTECT, related_name="audits")
    source = models.PositiveSmallIntegerField(choices=Source)
    population = models.PositiveIntegerField()  # How many verdicts it was drawn from.
    started_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    started_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True)


class AuditItem(models.Model):
    """The order of the ids is the order of the draw."""

    audit = models.ForeignKey(Audit, models.PROTECT, related_name="items")
    attempt = models.ForeignKey(Attempt, models.PROTECT, related_name="+", db_index=False)
    verdict = models.ForeignKey(Verdict, models.PROTECT, related_name="+", db_index=False)
    correct = models.BooleanField(null=True)  # The person's mark. None if they could not tell.
    marked_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
