"""The call for questions: its deadline and its terms."""

from django.db import models
from django.utils import timezone

from stumper.accounts.models import Benchmark, User
from stumper.records import Permanent


class CallPolicy(models.Model):
    benchmark = models.OneToOneField(Benchmark, models.PROTECT, related_name="+")
    deadline = models.DateTimeField(null=True)
    terms = models.TextField(blank=True)

    @classmethod
    def of(cls, benchmark: Benchmark) -> "CallPolicy":
        return cls.objects.get_or_create(benchmark=benchmark)[0]


class Extension(models.Model):
    benchmark = models.ForeignKey(Benchmark, models.PROTECT, related_name="extensions")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    until = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["benchmark", "user"], name="extended_once")]


class Acceptance(Permanent):
    benchmark = models.ForeignKey(Benchmark, models.PROTECT, related_name="acceptances")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    terms = models.TextField()  # The very words, since the benchmark's may change.
    at = models.DateTimeField(default=timezone.now)
