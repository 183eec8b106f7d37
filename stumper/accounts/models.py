import hashlib
import uuid

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils import timezone

from stumper.records import Permanent


def hash_token(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


class User(AbstractBaseUser):
    email = models.EmailField("e-mail address", unique=True)
    name = models.CharField(max_length=200)
    affiliation = models.CharField(max_length=200, blank=True)
    subjects = models.CharField(
        max_length=500,
        blank=True,
        help_text="The fields that you know best, separated by commas.",
    )
    is_administrator = models.BooleanField(default=False)
    is_active = models.BooleanField(default=True)
    joined_at = models.DateTimeField(default=timezone.now)

    objects = BaseUserManager["User"]()
    USERNAME_FIELD = "email"

    def __str__(self) -> str:
        return self.name


class Benchmark(models.Model):
    name = models.CharField(max_length=200)
    slug = models.SlugField(max_length=80, unique=True)
    description = models.TextField(blank=True, max_length=2000)
    guidelines = models.TextField(
        blank=True,
        max_length=50_000,
        help_text="Shown to contributors while they write. Markdown and LaTeX work.",
    )
    is_open = models.BooleanField(
        "anyone with an account may join as a contributor",
        default=False,
        help_text="Screening spends your API credit. When this is off, people need an invitation.",
    )
    requires_second_factor = models.BooleanField(
        "require a second factor of everyone but contributors",
        default=False,
        help_text="They see other people's questions. Until they set one up, they are kept out.",
    )
    # Goes into every export, so that a model trained on one can be found out.
    canary = models.UUIDField(default=uuid.uuid4, editable=False)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name


class Role(models.TextChoices):
    CONTRIBUTOR = "contributor", "Contributor"
    REVIEWER = "reviewer", "Reviewer"
    SENIOR_REVIEWER = "senior_reviewer", "Senior reviewer"
    ORGANISER = "organiser", "Organiser"
    RESEARCHER = "researcher", "Researcher"


class Membership(models.Model):
    benchmark = models.ForeignKey(Benchmark, models.PROTECT, related_name="memberships")
    user = models.ForeignKey(User, models.PROTECT, related_name="memberships")
    role = models.CharField(max_length=20, choices=Role)
    is_invited = models.BooleanField(default=True)  # False for one who walked into an open call.

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["benchmark", "user", "role"], name="role_held_once")
        ]


class Suspension(models.Model):
    """It holds the person's memberships until it is lifted, so no rule on roles can miss it."""

    benchmark = models.ForeignKey(Benchmark, models.PROTECT, related_name="suspensions")
    user = models.ForeignKey(User, models.PROTECT, related_name="suspensions")
    reason = models.TextField()
    memberships = models.JSONField()
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["benchmark", "user"], name="suspended_once")]

    @property
    def message(self) -> str:
        return f"An organiser has suspended you from {self.benchmark}: {self.reason}"


class Invitation(models.Model):
    benchmark = models.ForeignKey(Benchmark, models.PROTECT, related_name="invitations")
    role = models.CharField(max_length=20, choices=Role)
    token_hash = models.CharField(max_length=64, unique=True)
    uses_left = models.PositiveIntegerField()
    expires_at = models.DateTimeField()
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")


class ApiToken(models.Model):
    class Scope(models.TextChoices):
        READ = "read", "Read"
        WRITE = "write", "Read and write"
        METRICS = "metrics", "Read the site's metrics, and nothing else"

    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=100)
    token_hash = models.CharField(max_length=64, unique=True)
    scope = models.CharField(max_length=10, choices=Scope)
    benchmark = models.ForeignKey(Benchmark, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(null=True)


class AuditEvent(Permanent):
    benchmark = models.ForeignKey(Benchmark, models.PROTECT, null=True, related_name="events")
    actor = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    kind = models.CharField(max_length=60, db_index=True)
    subject = models.CharField(max_length=80, db_index=True)
    detail = models.JSONField(default=dict)
    at = models.DateTimeField(default=timezone.now)
