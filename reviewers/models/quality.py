"""Audits of accepted questions."""

from datetime import datetime

from django.db import models
from django.utils import timezone

from curation.models import Assignment, Revision
from curation.models.errata import TIME_TO_RESPOND
from stumper.accounts.models import Benchmark


class QuestionAudit(models.Model):
    benchmark = models.ForeignKey(Benchmark, models.PROTECT, related_name="+", db_index=False)
    seed = models.PositiveIntegerField()
    population = models.PositiveIntegerField()  # Accepted questions when the sample was drawn.
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["benchmark", "seed"], name="seed_used_once")]


class Stage(models.TextChoices):
    FIRST_LOOK = "first_look", "With the auditor"
    REBUTTAL = "rebuttal", "Awaiting the author"
    FINAL_WORD = "final_word", "Awaiting the final word"
    AGREED = "agreed", "Auditor agrees"
    DISAGREED = "disagreed", "Auditor disagrees"


class AuditCase(models.Model):
    """One sampled question, and what its auditor and its author have said."""

    audit = models.ForeignKey(QuestionAudit, models.PROTECT, related_name="cases")
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="+")
    assignment = models.OneToOneField(Assignment, models.PROTECT, null=True, related_name="+")
    stage = models.CharField(max_length=10, choices=Stage, default=Stage.FIRST_LOOK)
    changed_at = models.DateTimeField(default=timezone.now)
    objection = models.TextField(blank=True)
    rebuttal = models.TextField(blank=True)
    is_conceded = models.BooleanField(default=False)
    final_word = models.TextField(blank=True)

    @property
    def due_at(self) -> datetime:
        return self.changed_at + TIME_TO_RESPOND

    @property
    def is_overdue(self) -> bool:
        return self.stage not in (Stage.AGREED, Stage.DISAGREED) and self.due_at < timezone.now()

    @property
    def auditor_id(self) -> int | None:
        """None while nobody holds the case."""
        held = (Assignment.Status.OPEN, Assignment.Status.SCORED)
        assignment = self.assignment
        return assignment.reviewer_id if assignment and assignment.status in held else None

    @staticmethod
    def awaiting_auditor() -> models.Q:
        """An author who stays silent does not keep the auditor from the final word."""
        unanswered = models.Q(stage=Stage.REBUTTAL, changed_at__lt=timezone.now() - TIME_TO_RESPOND)
        return models.Q(stage__in=[Stage.FIRST_LOOK, Stage.FINAL_WORD]) | unanswered
