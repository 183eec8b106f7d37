from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from curation.models.questions import Question, Revision, State
from stumper.accounts.models import Benchmark, User
from stumper.inference.models import Attempt, Job, ModelConfig


class ChoiceRule(models.TextChoices):
    BELOW_CHANCE = "below_chance", "The panel must do worse than chance on average"
    ALL_BUT_ONE = "all_but_one", "All models but one must be stumped"


class ModelPolicy(models.Model):
    """The models that screen a benchmark's questions, and what they may cost."""

    benchmark = models.OneToOneField(Benchmark, models.PROTECT, related_name="+")
    panel = models.ManyToManyField(ModelConfig, related_name="+")
    ask_first = models.ManyToManyField(ModelConfig, related_name="+")
    ask_last = models.ManyToManyField(ModelConfig, related_name="+")
    judge = models.ForeignKey(ModelConfig, models.PROTECT, null=True, related_name="+")
    searcher = models.ForeignKey(ModelConfig, models.PROTECT, null=True, related_name="+")
    key_checker = models.ForeignKey(ModelConfig, models.PROTECT, null=True, related_name="+")
    attempts_per_model = models.PositiveSmallIntegerField(
        default=1, validators=[MinValueValidator(1), MaxValueValidator(10)]
    )
    choice_rule = models.CharField(
        max_length=20, choices=ChoiceRule, default=ChoiceRule.BELOW_CHANCE
    )
    tools = models.JSONField(default=dict)  # The limits of the panel's Python tool, if it has one.
    daily_limit = models.PositiveIntegerField(default=30)
    budget = models.FloatField(default=200)  # Dollars, for all screening, ever.
    unpriced_call = models.FloatField(default=0.25)  # What a call without prices counts as.
    has_warned_of_budget = models.BooleanField(default=False)

    @classmethod
    def of(cls, benchmark: Benchmark) -> "ModelPolicy":
        return cls.objects.get_or_create(benchmark=benchmark)[0]


class Pool(models.TextChoices):
    ACCEPTED = "accepted", "Accepted questions"
    IN_REVIEW = "in_review", "Questions in review"
    BOTH = "both", "Accepted questions and those in review"
    IMPORTED = "imported", "Imported drafts"


class PoolScreening(models.Model):
    """Many questions to screen. Workers start them a few at a time, in the order of their ids."""

    class Status(models.TextChoices):
        RUNNING = "running"
        PAUSED = "paused"
        FINISHED = "finished"

    benchmark = models.ForeignKey(Benchmark, models.PROTECT, related_name="pool_screenings")
    pool = models.CharField(max_length=20, choices=Pool)
    policy = models.JSONField()
    total = models.PositiveIntegerField()
    reached = models.PositiveBigIntegerField(default=0)  # The last question that was started.
    resumed_after = models.PositiveBigIntegerField(default=0)
    last = models.PositiveBigIntegerField()
    status = models.CharField(max_length=10, choices=Status, default=Status.RUNNING)
    notice = models.TextField(blank=True)
    started_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    started_at = models.DateTimeField(default=timezone.now)


class Screening(models.Model):
    benchmark = models.ForeignKey(Benchmark, models.PROTECT, related_name="screenings")
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="screenings")
    wording = models.CharField(max_length=64)  # Shared by trivial edits.
    copied_from = models.ManyToManyField(Question, related_name="+")
    policy = models.JSONField()  # A Plan, as it stood at the start.
    pool = models.ForeignKey(PoolScreening, models.PROTECT, null=True, related_name="screenings")
    # A new model's go at a question that is past screening. It moves nothing and is not a try.
    is_report = models.BooleanField(default=False)

    stages_started = models.PositiveSmallIntegerField(default=0)
    reserved = models.FloatField(default=0)  # Dollars for the stages that have not started.
    jobs = models.ManyToManyField(Job, related_name="screenings")
    # These two are among the jobs, and give advice alone.
    search_job = models.ForeignKey(Job, models.PROTECT, null=True, related_name="+")
    key_job = models.ForeignKey(Job, models.PROTECT, null=True, related_name="+")

    outcome = models.CharField(max_length=20, choices=State, blank=True, db_index=True)
    summary = models.TextField(blank=True)
    flags = models.JSONField(default=dict)  # Each kind of flag that was raised, and its message.
    requested_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    requested_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["wording", "benchmark", "outcome"], name="by_wording")]

    def is_panel_job(self, job_id: int) -> bool:
        return job_id not in (self.search_job_id, self.key_job_id)


class Dispute(models.Model):
    """An author's request that a person mark one attempt."""

    class Status(models.TextChoices):
        OPEN = "open", "Waiting for an organiser"
        UPHELD = "upheld", "Upheld"
        DISMISSED = "dismissed", "The verdict stands"

    screening = models.ForeignKey(Screening, models.PROTECT, related_name="disputes")
    attempt = models.OneToOneField(Attempt, models.PROTECT, related_name="+")
    reason = models.TextField()
    raised_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    raised_at = models.DateTimeField(default=timezone.now)
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    response = models.TextField(blank=True)
    decided_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
