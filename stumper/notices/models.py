from datetime import UTC, datetime, time, timedelta

from django.db import models
from django.utils import timezone

from stumper.accounts.models import Benchmark, User

DIGEST_TIME = time(7, tzinfo=UTC)


class Frequency(models.TextChoices):
    AT_ONCE = "at_once", "At once"
    DAILY = "daily", f"In a daily digest, at {DIGEST_TIME:%H:%M} UTC"
    NEVER = "never", "Never"

    def next_mail(self) -> datetime | None:
        now = timezone.now()
        if self == Frequency.DAILY:
            digest = datetime.combine(now, DIGEST_TIME)
            return digest if digest > now else digest + timedelta(days=1)
        return now if self == Frequency.AT_ONCE else None


class MailSetting(models.Model):
    """Without one, a person gets mail at once."""

    user = models.OneToOneField(User, models.CASCADE, related_name="+")
    frequency = models.CharField(max_length=10, choices=Frequency, default=Frequency.AT_ONCE)


class Notice(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="notices", db_index=False)
    benchmark = models.ForeignKey(Benchmark, models.PROTECT, related_name="+")
    text = models.TextField()
    path = models.CharField(max_length=300)
    is_urgent = models.BooleanField(default=False)
    at = models.DateTimeField(default=timezone.now)
    is_read = models.BooleanField(default=False)
    mail_due_at = models.DateTimeField(null=True, db_index=True)  # None when no mail is owed.
    mail_tries = models.PositiveSmallIntegerField(default=0)

    class Meta:
        indexes = [models.Index(fields=["user", "is_read"], name="unread_notices")]
