from django.db import models
from django.utils import timezone

from curation.models import Question
from grading.models.runs import Run
from stumper.accounts.models import Benchmark, User
from stumper.records import Permanent


class PrivatePolicy(models.Model):
    """The quota: each researcher may start so many private runs in any stretch of so many days."""

    benchmark = models.OneToOneField(Benchmark, models.PROTECT, related_name="+")
    runs = models.PositiveSmallIntegerField(default=3)
    days = models.PositiveSmallIntegerField(default=30)

    @classmethod
    def of(cls, benchmark: Benchmark) -> "PrivatePolicy":
        return cls.objects.filter(benchmark=benchmark).first() or cls(benchmark=benchmark)


class TrainingData(Permanent):
    """What a model's maker says that it was trained on. The newest for a model counts."""

    benchmark = models.ForeignKey(Benchmark, models.PROTECT, related_name="training_data")
    model_name = models.CharField(max_length=200)
    data_sets = models.JSONField(null=True)  # Names. None takes a declaration back.
    declared_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    declared_at = models.DateTimeField(default=timezone.now)


class Disclosure(Permanent):
    """Whether a private run's total is shown. It is decided once: a total cannot be unsaid."""

    run = models.OneToOneField(Run, models.PROTECT, related_name="disclosure")
    is_shown = models.BooleanField()
    too_close_to = models.ForeignKey(Run, models.PROTECT, null=True, related_name="+")


class Sighting(Permanent):
    """The first time that a page or the API read a secret question for a person."""

    question = models.ForeignKey(Question, models.PROTECT, related_name="+", db_index=False)
    user = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["question", "user"], name="sighted_once")]
