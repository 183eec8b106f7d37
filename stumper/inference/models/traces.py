"""What a model and its Python tool said to each other."""

from django.db import models
from django.utils import timezone

from stumper.inference.models.work import Attempt, Call
from stumper.records import Permanent


class Trace(models.Model):
    """One conversation. A retry goes on with it, unless it was abandoned.

    When it ends, one Call becomes its reply: the last turn's text, with the tokens, cost and time
    of the whole. So whatever reads replies counts every turn, and a reused reply brings its trace.
    """

    attempt = models.ForeignKey(Attempt, models.PROTECT, related_name="traces")
    reply = models.OneToOneField(Call, models.PROTECT, null=True, related_name="trace")
    abandoned = models.TextField(blank=True)  # Why, if it was.
    # Counted when it ends. A request that held no code is not a call.
    python_calls = models.PositiveIntegerField(default=0)
    python_successes = models.PositiveIntegerField(default=0)


class Turn(Permanent):
    """One reply of the model. A request that failed is a Call of the attempt instead."""

    trace = models.ForeignKey(Trace, models.PROTECT, related_name="turns", db_index=False)
    number = models.PositiveSmallIntegerField()  # From 1.
    settings = models.JSONField(default=dict)
    text = models.TextField(blank=True)
    reasoning = models.TextField(blank=True)
    requests = models.JSONField(default=list)  # Its tool calls, each as [id, code, objection].
    echo = models.TextField(blank=True)  # The turn as the provider wants it back, in JSON.
    input_tokens = models.PositiveBigIntegerField(null=True)
    completion_tokens = models.PositiveBigIntegerField(null=True)  # Reasoning included.
    reasoning_tokens = models.PositiveBigIntegerField(null=True)
    cost = models.FloatField(null=True)
    seconds = models.FloatField(default=0)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["trace_id", "number"]
        constraints = [models.UniqueConstraint(fields=["trace", "number"], name="turn_once")]


class PythonCall(Permanent):
    """One of a turn's tool calls, and what the model was told of it."""

    class Status(models.TextChoices):
        OK = "ok", "Ran"
        ERROR = "error", "Failed"
        TIME_LIMIT = "time_limit", "Out of time"
        MEMORY_LIMIT = "memory_limit", "Out of memory"
        OUTPUT_LIMIT = "output_limit", "Printed too much"
        NOT_RUN = "not_run", "Not run"  # Malformed, for an unknown tool, or one too many.

    turn = models.ForeignKey(Turn, models.PROTECT, related_name="python_calls", db_index=False)
    number = models.PositiveSmallIntegerField()  # From 1.
    code = models.TextField(blank=True)  # If it was not run, whatever the model sent.
    output = models.TextField(blank=True)
    status = models.CharField(max_length=20, choices=Status)
    seconds = models.FloatField(default=0)

    class Meta:
        ordering = ["turn_id", "number"]
        constraints = [models.UniqueConstraint(fields=["turn", "number"], name="python_call_once")]
