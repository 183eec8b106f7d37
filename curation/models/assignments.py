from django.db import models
from django.utils import timezone

from curation.models.questions import Revision
from stumper.accounts.models import User

AUDIT_ROUND = 3  # A fresh look at an accepted question. It never moves the question.


class Assignment(models.Model):
    class Status(models.TextChoices):
        OPEN = "open"
        SCORED = "scored"
        UNSURE = "unsure"
        DECLINED = "declined"
        LAPSED = "lapsed"

    revision = models.ForeignKey(Revision, models.PROTECT, related_name="assignments")
    reviewer = models.ForeignKey(User, models.PROTECT, related_name="assignments")
    round = models.PositiveSmallIntegerField(
        choices=[(1, "Round 1"), (2, "Round 2"), (AUDIT_ROUND, "Audit")]
    )
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN, db_index=True)
    assigned_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["revision", "reviewer"],
                condition=~models.Q(status="lapsed"),
                name="one_review_each",
            )
        ]
