"""The call for questions: its deadline, its terms, and invitations to co-authors."""

from django.db import models
from django.utils import timezone

from curation.models.questions import Question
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


class CoauthorInvitation(models.Model):
    question = models.ForeignKey(Question, models.PROTECT, related_name="invitations")
    email = models.EmailField()
    # None if no contributor has the address. Whoever sent the invitation must not learn that.
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="coauthor_invitations")
    share = models.PositiveSmallIntegerField()
