import uuid

from django.db import models
from django.utils import timezone

from curation.models.questions import Question
from stumper.accounts.models import Benchmark, User


class Autosave(models.Model):
    """What one editor tab holds, valid or not. Nobody but its writer sees it."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    benchmark = models.ForeignKey(Benchmark, models.PROTECT, related_name="+", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="autosaves")
    question = models.ForeignKey(Question, models.PROTECT, null=True, related_name="+")
    values = models.JSONField()
    tab = models.UUIDField()  # The one that wrote last.
    saved_at = models.DateTimeField(default=timezone.now)

    @property
    def version(self) -> str:
        return self.saved_at.isoformat()
