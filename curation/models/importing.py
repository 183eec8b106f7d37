"""Uploads that wait for an organiser to look at their preview, and the near-duplicate index."""

import uuid
from datetime import timedelta

from django.db import models
from django.utils import timezone

from stumper.accounts.models import Benchmark, User

UPLOAD_LIFE = timedelta(hours=24)


class Upload(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    benchmark = models.ForeignKey(Benchmark, models.PROTECT, related_name="+")
    organiser = models.ForeignKey(User, models.PROTECT, related_name="+")
    name = models.CharField(max_length=255)
    file = models.FileField(upload_to="uploads")
    created_at = models.DateTimeField(default=timezone.now)


class SketchBlock(models.Model):
    """The sketches of up to a thousand revisions, as arrays. See curation.duplicates."""

    benchmark = models.ForeignKey(Benchmark, models.CASCADE, related_name="+")
    ids = models.BinaryField()
    rows = models.BinaryField()
