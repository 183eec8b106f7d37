from django.db import models
from django.utils import timezone

from stumper.accounts.models import Benchmark, User


class Notice(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="notices")
    benchmark = models.ForeignKey(Benchmark, models.PROTECT, related_name="+")
    text = models.CharField(max_length=300)
    path = models.CharField(max_length=300)
    is_urgent = models.BooleanField(default=False)
    at = models.DateTimeField(default=timezone.now)
