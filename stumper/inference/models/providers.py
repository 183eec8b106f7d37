"""Where questions may be sent, and how."""

from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models

from stumper.accounts.models import Benchmark

NOT_NEGATIVE = [MinValueValidator(0)]
AT_LEAST_ONE = [MinValueValidator(1)]
SIGNS_OF_SEARCH = ("web_search", "google_search", "enable_search", "-search", ":online", "'web'")


class Endpoint(models.Model):
    name = models.CharField(max_length=100)
    base_url = models.CharField(
        "base URL", max_length=500, help_text="For example https://api.openai.com/v1"
    )
    key_variable = models.CharField(
        "environment variable that holds the key",
        max_length=100,
        blank=True,
        validators=[
            RegexValidator(
                r"^[A-Z_][A-Z0-9_]*\Z",
                "Give the variable's name, such as OPENAI_API_KEY, and not the key itself.",
            )
        ],
        help_text="Stumper reads the key when it calls, and never stores it. Empty for no key.",
    )
    max_in_flight = models.PositiveIntegerField(
        "most calls at once", null=True, blank=True, validators=AT_LEAST_ONE
    )
    requests_per_minute = models.PositiveIntegerField(
        null=True, blank=True, validators=AT_LEAST_ONE
    )
    tokens_per_minute = models.PositiveIntegerField(null=True, blank=True, validators=AT_LEAST_ONE)
    is_simulated = models.BooleanField(default=False)
    # Its key is in a command's environment. A worker's variable of that name may be another key.
    is_for_commands = models.BooleanField(default=False)
    alert = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.name

    @property
    def is_capped(self) -> bool:
        return bool(self.max_in_flight or self.requests_per_minute or self.tokens_per_minute)


class ModelConfig(models.Model):
    class Api(models.TextChoices):
        CHAT = "chat", "Chat Completions"
        RESPONSES = "responses", "Responses"

    # What a reply depends on. These are fixed once the model has answered a question.
    DEFINING_FIELDS = (
        "model_id",
        "api",
        "max_tokens",
        "temperature",
        "reasoning_effort",
        "web_search",
        "instructions",
        "extra",
    )

    endpoint = models.ForeignKey(Endpoint, models.CASCADE, related_name="model_configs")
    model_id = models.CharField("model id", max_length=200, help_text="As the provider spells it.")
    name = models.CharField(
        "display name", max_length=200, blank=True, help_text="The model id, if left empty."
    )
    sees_images = models.BooleanField("it can see images", default=False)
    api = models.CharField("API", max_length=10, choices=Api, default=Api.CHAT)
    stream = models.BooleanField(
        "stream replies", default=False, help_text="Keeps gateways from cutting off long reasoning."
    )
    max_tokens = models.PositiveIntegerField(
        "token limit",
        null=True,
        blank=True,
        validators=AT_LEAST_ONE,
        help_text="Reasoning included. The provider's default, if left empty.",
    )
    token_parameter = models.CharField(
        "name of the token limit",
        max_length=30,
        choices=[(name, name) for name in ("max_tokens", "max_completion_tokens")],
        default="max_tokens",
    )
    temperature = models.FloatField(
        null=True, blank=True, validators=[*NOT_NEGATIVE, MaxValueValidator(2)]
    )
    reasoning_effort = models.CharField(
        max_length=20, blank=True, help_text="Such as low, medium or high."
    )
    web_search = models.BooleanField("let it search the web", default=False)
    fenced_code = models.BooleanField(
        "it calls Python in fenced code",
        default=False,
        help_text="For runs with the Python tool, if the endpoint has no tool calls.",
    )
    returns_reasoning = models.BooleanField(
        "send its reasoning back between tool calls",
        default=True,
        help_text="Several providers require it. One that refuses it is then not sent it.",
    )
    instructions = models.TextField(
        "system prompt",
        blank=True,
        max_length=20_000,
        help_text="Replaces the standard one. Ask for lines that start Answer: and Confidence:.",
    )
    extra = models.JSONField(
        "extra parameters", default=dict, blank=True, help_text="A JSON object sent with each call."
    )
    timeout = models.PositiveIntegerField(
        "seconds allowed for a call", default=3600, validators=AT_LEAST_ONE
    )
    input_price = models.FloatField(
        "dollars per million input tokens", null=True, blank=True, validators=NOT_NEGATIVE
    )
    output_price = models.FloatField(
        "dollars per million output tokens", null=True, blank=True, validators=NOT_NEGATIVE
    )
    released_on = models.DateField("release date", null=True, blank=True)
    training_cutoff = models.DateField("training cut-off", null=True, blank=True)
    quirks = models.JSONField(default=list)  # What the provider's refusals have taught us.

    def __str__(self) -> str:
        name = self.name or self.model_id
        return f"{name} (simulated)" if self.endpoint.is_simulated else name

    @property
    def definition(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.DEFINING_FIELDS}

    @property
    def searches_web(self) -> bool:
        """By our own setting, or by the ways in which providers offer it."""
        asked = f"{self.model_id} {self.extra}".lower()
        return self.web_search or any(sign in asked for sign in SIGNS_OF_SEARCH)

    @property
    def is_priced(self) -> bool:
        return self.input_price is not None and self.output_price is not None

    def cost(self, input_tokens: float, completion_tokens: float) -> float | None:
        if self.input_price is None or self.output_price is None:
            return None
        return (input_tokens * self.input_price + completion_tokens * self.output_price) / 1e6


class Approval(models.Model):
    """An organiser's leave to send a benchmark's secret questions to a model."""

    benchmark = models.ForeignKey(Benchmark, models.PROTECT, related_name="approvals")
    model = models.ForeignKey(ModelConfig, models.CASCADE, related_name="approvals")
    python_tool = models.BooleanField(default=False)  # It may also run code that it writes.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["benchmark", "model"], name="approved_once")]


class Grant(models.Model):
    """Part of an endpoint's allowance for one minute, taken by some worker."""

    endpoint = models.ForeignKey(Endpoint, models.CASCADE, related_name="grants")
    at = models.DateTimeField()
    requests = models.PositiveIntegerField()
    tokens = models.PositiveBigIntegerField()
    # Of a call that is no attempt: until then it counts as in flight.
    held_until = models.DateTimeField(null=True, db_index=True)
