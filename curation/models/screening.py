from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from curation.models.questions import Revision, State
from stumper.accounts.models import Benchmark, User
from stumper.inference.models import Job, ModelConfig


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
