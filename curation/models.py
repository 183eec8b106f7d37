from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from stumper.accounts.models import Benchmark, User
from stumper.inference.models import Job, ModelConfig, Problem
from stumper.records import Permanent


class State(models.TextChoices):
    DRAFT = "draft", "Draft"
    SCREENING = "screening", "Screening"
    TOO_EASY = "too_easy", "Too easy"
    INCONCLUSIVE = "inconclusive", "Inconclusive"
    STUMPED = "stumped", "Stumped the models"
    ROUND_1 = "round_1", "In round 1"
    CHANGES_REQUESTED = "changes_requested", "Changes requested"
    ROUND_2 = "round_2", "In round 2"
    AWAITING_APPROVAL = "awaiting_approval", "Awaiting approval"
    ACCEPTED = "accepted", "Accepted"
    REJECTED = "rejected", "Rejected"
    WITHDRAWN = "withdrawn", "Withdrawn"
    RETIRED = "retired", "Retired"


class Question(models.Model):
    benchmark = models.ForeignKey(
        Benchmark, models.PROTECT, related_name="questions", db_index=False
    )
    uid = models.CharField(max_length=220)  # Its id in files, the same across revisions.
    # An imported question has no account behind it, and at most a name.
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="questions")
    imported_author = models.CharField(max_length=200, blank=True)
    state = models.CharField(max_length=20, choices=State, default=State.DRAFT)
    current = models.OneToOneField("Revision", models.PROTECT, related_name="+")
    changed_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["benchmark", "uid"], name="uid_used_once")]
        indexes = [models.Index(fields=["benchmark", "state", "changed_at"], name="by_state")]

    @property
    def author_name(self) -> str:
        return self.author.name if self.author else self.imported_author


class Revision(Problem):
    """One version of a question. It never changes."""

    question = models.ForeignKey(Question, models.PROTECT, related_name="revisions", db_index=False)
    number = models.PositiveIntegerField()
    rationale = models.TextField(blank=True)
    rationale_image = models.CharField(max_length=80, blank=True)
    subject = models.CharField(max_length=200, blank=True)
    category = models.CharField(max_length=200)
    content_hash = models.CharField(max_length=64)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["question", "number"], name="revisions_are_numbered")
        ]

    @property
    def answer_type(self) -> str:
        return "multipleChoice" if self.choices else "exactMatch"


class ChoiceRule(models.TextChoices):
    BELOW_CHANCE = "below_chance", "The panel must do worse than chance on average"
    ALL_BUT_ONE = "all_but_one", "All models but one must be stumped"


class ModelPolicy(models.Model):
    """The models that screen a benchmark's questions, and the one that judges answers."""

    benchmark = models.OneToOneField(Benchmark, models.PROTECT, related_name="+")
    panel = models.ManyToManyField(ModelConfig, related_name="+")
    judge = models.ForeignKey(ModelConfig, models.PROTECT, null=True, related_name="+")
    attempts_per_model = models.PositiveSmallIntegerField(
        default=1, validators=[MinValueValidator(1), MaxValueValidator(10)]
    )
    choice_rule = models.CharField(
        max_length=20, choices=ChoiceRule, default=ChoiceRule.BELOW_CHANCE
    )

    @classmethod
    def of(cls, benchmark: Benchmark) -> "ModelPolicy":
        return cls.objects.get_or_create(benchmark=benchmark)[0]


class Screening(models.Model):
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="screenings")
    jobs = models.ManyToManyField(Job, related_name="screenings")
    choice_rule = models.CharField(max_length=20, choices=ChoiceRule)
    outcome = models.CharField(max_length=20, choices=State, blank=True, db_index=True)
    summary = models.TextField(blank=True)
    requested_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    requested_at = models.DateTimeField(default=timezone.now)


class Assignment(models.Model):
    class Status(models.TextChoices):
        OPEN = "open"
        SCORED = "scored"
        UNSURE = "unsure"
        DECLINED = "declined"
        LAPSED = "lapsed"

    revision = models.ForeignKey(Revision, models.PROTECT, related_name="assignments")
    reviewer = models.ForeignKey(User, models.PROTECT, related_name="assignments")
    round = models.PositiveSmallIntegerField(choices=[(1, "Round 1"), (2, "Round 2")])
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


class Release(Permanent):
    benchmark = models.ForeignKey(Benchmark, models.PROTECT, related_name="releases")
    name = models.CharField(max_length=100)
    content_hash = models.CharField(max_length=64)
    size = models.PositiveIntegerField()
    sealed_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    sealed_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["benchmark", "name"], name="named_once")]

    def __str__(self) -> str:
        return self.name


class ReleaseItem(Permanent):
    """The order of the ids is the order of the release."""

    release = models.ForeignKey(Release, models.PROTECT, related_name="items")
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="release_items")
