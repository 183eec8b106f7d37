"""What is owed, what was paid for, and how it was marked.

Foreign keys that no query starts from have no index: these tables take thousands of rows a second.
"""

from functools import cached_property
from string import ascii_uppercase

from django.db import models
from django.utils import timezone

from stumper.accounts.models import Benchmark, User
from stumper.inference.models.providers import ModelConfig
from stumper.inference.outcomes import Reason, Source, Stage
from stumper.inference.problems import prompt_text
from stumper.inference.protocols import Protocol, ToolSettings
from stumper.records import Permanent


class Problem(Permanent):
    """What a model is shown, and the key that marks its answer."""

    text = models.TextField()
    choices = models.JSONField(default=list)
    image = models.CharField(max_length=80, blank=True)
    image_description = models.TextField(blank=True)
    answer = models.TextField()
    alternatives = models.JSONField(default=list)
    tolerance = models.FloatField(null=True)
    prompt_hash = models.CharField(max_length=64)
    key_hash = models.CharField(max_length=64)

    class Meta:
        indexes = [models.Index(fields=["prompt_hash"], name="problem_by_prompt")]

    @property
    def prompt(self) -> str:
        return prompt_text(self.text, self.choices)

    @property
    def lettered_choices(self) -> list[tuple[str, str]]:
        return list(zip(ascii_uppercase, self.choices, strict=False))


class Job(models.Model):
    """One model's attempts at a list of problems."""

    class Purpose(models.IntegerChoices):
        """In order of urgency: someone is waiting for the first two."""

        TRIAL = 0
        SCREENING = 1
        RUN = 2

    class State(models.TextChoices):
        RUNNING = "running"
        PAUSED = "paused"
        CANCELLED = "cancelled"
        FINISHED = "finished"

    benchmark = models.ForeignKey(Benchmark, models.PROTECT, null=True, related_name="jobs")
    purpose = models.PositiveSmallIntegerField(choices=Purpose)
    model = models.ForeignKey(ModelConfig, models.PROTECT, related_name="jobs", db_index=False)
    instructions = models.TextField()
    tools = models.JSONField(default=dict)  # ToolSettings, or empty for none.
    judge = models.ForeignKey(ModelConfig, models.PROTECT, null=True, related_name="judged_jobs")
    uses_rules = models.BooleanField(default=True)
    describes_images = models.BooleanField(default=False)  # Sends descriptions in their place.
    state = models.CharField(max_length=10, choices=State, default=State.RUNNING, db_index=True)
    notice = models.TextField(blank=True)
    budget = models.FloatField(null=True)
    cost = models.FloatField(default=0)
    dearest_call = models.FloatField(default=0)
    calls_of_unknown_cost = models.PositiveIntegerField(default=0)
    failed_calls = models.PositiveIntegerField(default=0)
    resumed_at = models.DateTimeField(default=timezone.now)
    done_when_resumed = models.PositiveIntegerField(default=0)

    class Meta:
        # Every new screening adds up what the others have cost, and reads just this to do so.
        indexes = [
            models.Index(
                fields=[
                    *("model", "judge", "cost", "dearest_call", "calls_of_unknown_cost"),
                    *("benchmark", "purpose"),
                ],
                name="job_costs",
            )
        ]

    @property
    def is_running(self) -> bool:
        return self.state == self.State.RUNNING

    @cached_property
    def tool_settings(self) -> ToolSettings | None:
        return ToolSettings(**self.tools) if self.tools else None

    @property
    def protocol(self) -> Protocol:
        return Protocol.PYTHON_TOOL if self.tools else Protocol.HLE

    def model_for(self, stage: int) -> ModelConfig | None:
        """The model that is called at a stage, if one is."""
        return self.model if stage == Stage.ASK else self.judge if stage == Stage.JUDGE else None


class Worker(models.Model):
    """A process that holds leases. They lapse when `beat` stops rising."""

    beat = models.PositiveBigIntegerField(default=0)


class Attempt(models.Model):
    """One answer that is owed. Once done it is right, wrong, or unscored for a reason."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="attempts", db_index=False)
    problem = models.ForeignKey(Problem, models.PROTECT, related_name="attempts")
    repeat = models.PositiveSmallIntegerField(default=0)

    stage = models.PositiveSmallIntegerField(choices=Stage, default=Stage.ASK)
    worker = models.ForeignKey(
        Worker, models.SET_NULL, null=True, related_name="attempts", db_index=False
    )
    due_at = models.DateTimeField(null=True)
    failures = models.PositiveSmallIntegerField(default=0)
    refusals = models.PositiveSmallIntegerField(default=0)

    reply = models.ForeignKey("Call", models.PROTECT, null=True, related_name="+", db_index=False)
    answer = models.TextField(blank=True)
    confidence = models.FloatField(null=True)
    verdict = models.ForeignKey(
        "Verdict", models.PROTECT, null=True, related_name="+", db_index=False
    )
    correct = models.BooleanField(null=True)
    reason = models.CharField(max_length=20, choices=Reason, blank=True)
    error = models.TextField(blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["job", "stage", "id"], name="attempt_queue"),
            models.Index(
                fields=["worker"], condition=models.Q(worker__isnull=False), name="attempt_leases"
            ),
        ]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(correct=None, verdict=None)
                | models.Q(correct__isnull=False, verdict__isnull=False, reply__isnull=False),
                name="no_score_without_a_reply_and_a_verdict",
            )
        ]

    @property
    def status(self) -> str:
        return status_of(self.stage, self.correct)


def status_of(stage: int, correct: bool | None) -> str:
    if correct is None:
        return "unscored" if stage == Stage.DONE else "pending"
    return "right" if correct else "wrong"


class Call(Permanent):
    """One request to a model or a judge, and whatever came back. See also Trace."""

    attempt = models.ForeignKey(Attempt, models.PROTECT, related_name="calls")
    model = models.ForeignKey(ModelConfig, models.PROTECT, related_name="+", db_index=False)
    settings = models.JSONField()
    text = models.TextField(blank=True)
    reasoning = models.TextField(blank=True)
    failure = models.CharField(max_length=20, choices=Reason, blank=True)
    error = models.TextField(blank=True)
    input_tokens = models.PositiveBigIntegerField(null=True)
    completion_tokens = models.PositiveBigIntegerField(null=True)  # Reasoning included.
    reasoning_tokens = models.PositiveBigIntegerField(null=True)
    cost = models.FloatField(null=True)
    seconds = models.FloatField(null=True)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(
                fields=["model", "failure"], condition=models.Q(failure__gt=""), name="failed_calls"
            )
        ]


class Verdict(Permanent):
    reply = models.ForeignKey(Call, models.PROTECT, related_name="verdicts")
    key_hash = models.CharField(max_length=64)
    source = models.PositiveSmallIntegerField(choices=Source)
    correct = models.BooleanField()
    answer = models.TextField(blank=True)  # Empty when the reply gives none.
    explanation = models.TextField(blank=True)
    judge = models.ForeignKey(
        ModelConfig, models.PROTECT, null=True, related_name="+", db_index=False
    )
    # A hash of the judge and all that it was shown, so that nothing is judged twice.
    case_hash = models.CharField(max_length=64, null=True)  # noqa: DJ001
    actor = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(
                fields=["case_hash"],
                condition=models.Q(case_hash__isnull=False),
                name="verdict_by_case",
            )
        ]
