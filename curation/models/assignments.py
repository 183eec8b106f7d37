"""Who reviews what, and the rules that decide it."""

from django.db import models
from django.utils import timezone

from curation.models.questions import Revision
from stumper.accounts.models import Benchmark, User

ROUNDS = (1, 2)
AUDIT_ROUND = 3  # A fresh look at an accepted question. It never moves the question.


class Assignment(models.Model):
    class Status(models.TextChoices):
        OPEN = "open"
        SCORED = "scored"
        UNSURE = "unsure"
        DECLINED = "declined"
        LAPSED = "lapsed"

    revision = models.ForeignKey(
        Revision, models.PROTECT, related_name="assignments", db_index=False
    )
    reviewer = models.ForeignKey(User, models.PROTECT, related_name="assignments", db_index=False)
    round = models.PositiveSmallIntegerField(
        choices=[(1, "Round 1"), (2, "Round 2"), (AUDIT_ROUND, "Audit")]
    )
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    assigned_at = models.DateTimeField(default=timezone.now)
    reminded_at = models.DateTimeField(null=True)
    is_key_hidden = models.BooleanField(default=False)  # Until the reviewer has answered.
    draft = models.JSONField(default=dict)  # The review form, as far as it has been filled in.

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["revision", "reviewer"],
                condition=~models.Q(status="lapsed"),
                name="one_review_each",
            )
        ]
        indexes = [
            models.Index(fields=["revision", "status", "round"], name="by_revision"),
            models.Index(fields=["reviewer", "revision", "status", "round"], name="by_reviewer"),
            models.Index(
                fields=["status", "round", "revision"],
                condition=models.Q(status="open"),
                name="open_assignments",
            ),
        ]


class ReviewPolicy(models.Model):
    class Rule(models.TextChoices):
        MEAN = "mean", "The mean score reaches the pass mark"
        MAJORITY = "majority", "More than half of the scores reach the pass mark"
        ALL = "all", "Every score reaches the pass mark"

    benchmark = models.OneToOneField(Benchmark, models.PROTECT, related_name="+")
    round_1_reviews = models.PositiveSmallIntegerField(default=1)
    breaks_ties = models.BooleanField(default=True)
    rule = models.CharField(max_length=10, choices=Rule, default=Rule.MEAN)
    pass_mark = models.PositiveSmallIntegerField(default=3)
    days_to_review = models.PositiveSmallIntegerField(default=14)
    solves_first = models.BooleanField(default=False)
    separates_institutions = models.BooleanField(default=True)
    needs_confirmation = models.BooleanField(default=False)
    # Questions begun before this were promised anonymity, and keep it.
    shows_names_since = models.DateTimeField(null=True)

    @classmethod
    def of(cls, benchmark: Benchmark) -> "ReviewPolicy":
        # Every review reads this, and the plain query costs a third as much.
        query = f"SELECT * FROM {cls._meta.db_table} WHERE benchmark_id = %s"
        found = next(iter(cls.objects.raw(query, [benchmark.pk])), None)
        return found or cls.objects.get_or_create(benchmark=benchmark)[0]

    def reviews_needed(self, round_number: int) -> int:
        return self.round_1_reviews if round_number == 1 else 1


class Credentials(models.Model):
    """A reviewer's degree, and the profile that an organiser confirmed along with it."""

    benchmark = models.ForeignKey(Benchmark, models.PROTECT, related_name="credentials")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    degree = models.CharField(max_length=200)
    confirmed_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    confirmed_subjects = models.CharField(max_length=500, blank=True)
    confirmed_affiliation = models.CharField(max_length=200, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["benchmark", "user"], name="stated_once")]


class Conflict(models.Model):
    benchmark = models.ForeignKey(Benchmark, models.PROTECT, related_name="conflicts")
    reviewer = models.ForeignKey(User, models.PROTECT, related_name="+")
    # An e-mail address or an institution, as typed: looking it up would tell who takes part.
    party = models.CharField(max_length=254)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["benchmark", "reviewer", "party"], name="declared_once")
        ]
