"""Errors in released questions, and what is done about them."""

from datetime import datetime, timedelta

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.utils import timezone

from curation.models.questions import Question, Revision, State
from stumper.accounts.models import Benchmark, User
from stumper.records import Permanent

TIME_TO_RESPOND = timedelta(days=14)


class ErrorReport(models.Model):
    """One supposed error in one question, however many have claimed it."""

    class Kind(models.TextChoices):
        WRONG_KEY = "wrong_key", "Wrong key"
        AMBIGUOUS = "ambiguous", "Ambiguous"
        SEARCHABLE = "searchable", "Searchable"
        OTHER = "other", "Other error"

    class Status(models.TextChoices):
        WITH_AUTHOR = "with_author", "Awaiting the author"
        WITH_REVIEWER = "with_reviewer", "Awaiting a ruling"
        UPHELD = "upheld", "Upheld"
        REJECTED = "rejected", "Rejected"

    OPEN = (Status.WITH_AUTHOR, Status.WITH_REVIEWER)

    benchmark = models.ForeignKey(Benchmark, models.PROTECT, related_name="error_reports")
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="error_reports")
    kind = models.CharField(max_length=10, choices=Kind)
    status = models.CharField(max_length=15, choices=Status, default=Status.WITH_AUTHOR)
    opened_at = models.DateTimeField(default=timezone.now)
    changed_at = models.DateTimeField(default=timezone.now)

    author_agrees = models.BooleanField(null=True)  # None until the author has answered.
    answer = models.TextField(blank=True)

    reviewer = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    is_unheld = models.BooleanField(default=False)  # No reviewer was found. Organisers know.
    ruling = models.TextField(blank=True)  # If upheld, this is the erratum that readers see.
    right_key = models.TextField(blank=True)
    finder = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    @property
    def is_open(self) -> bool:
        return self.status in self.OPEN

    @property
    def due_at(self) -> datetime:
        return self.changed_at + TIME_TO_RESPOND

    def applies_to(self, revision: Revision) -> bool:
        """An error lasts while text and key do. "Other" may lie anywhere in its own revision."""
        if self.kind == self.Kind.OTHER:
            return revision.pk == self.revision_id
        own = self.revision
        return (own.prompt_hash, own.key_hash) == (revision.prompt_hash, revision.key_hash)

    @staticmethod
    def same_text_and_key(path: str) -> models.Q:
        """As the revision at a path from the report."""
        return models.Q(
            revision__prompt_hash=models.F(f"{path}__prompt_hash"),
            revision__key_hash=models.F(f"{path}__key_hash"),
        )

    @classmethod
    def applying_to(cls, path: str) -> models.Q:
        """`applies_to` as a filter."""
        lasting = cls.same_text_and_key(path) & ~models.Q(kind=cls.Kind.OTHER)
        return models.Q(revision=models.F(path)) | lasting

    @property
    def remedy(self) -> str:
        """What has become of the question, if it no longer stands as it was reported."""
        question = self.revision.question
        if question.state == State.RETIRED:
            return "Retired"
        return "" if self.applies_to(question.current) else "Corrected"


class Claim(Permanent):
    """One reader's evidence or, with no reporter, that of the stored runs."""

    report = models.ForeignKey(ErrorReport, models.PROTECT, related_name="claims", db_index=False)
    reporter = models.ForeignKey(User, models.PROTECT, null=True, related_name="claims")
    evidence = models.TextField()
    proposed_key = models.TextField(blank=True)
    may_earn = models.BooleanField(default=False)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["report", "reporter"], name="claimed_once")]


class Referral(Permanent):
    """A report was given to a reviewer, who could then read its question."""

    report = models.ForeignKey(ErrorReport, models.PROTECT, related_name="referrals")
    reviewer = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)


class RunCheck(models.Model):
    """The last look through a benchmark's runs for suspect questions."""

    benchmark = models.OneToOneField(Benchmark, models.PROTECT, related_name="+")
    fingerprint = models.CharField(max_length=64)  # Of the runs as they then were.
    models_compared = models.PositiveIntegerField()
    raised = models.PositiveIntegerField()
    held_back = models.PositiveIntegerField()
    at = models.DateTimeField()

    @property
    def counts(self) -> dict[str, int]:
        return {"models": self.models_compared, "raised": self.raised, "held_back": self.held_back}


class Correction(models.Model):
    """A proposed change to an accepted question. Only approval makes it a revision."""

    question = models.OneToOneField(Question, models.PROTECT, related_name="correction")
    based_on = models.ForeignKey(Revision, models.PROTECT, related_name="+")
    values = models.JSONField(encoder=DjangoJSONEncoder)  # As a revision stores them.
    reason = models.TextField()
    proposed_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)

    @property
    def draft(self) -> Revision:
        """Unsaved."""
        field = Revision._meta.get_field
        return Revision(**{name: field(name).to_python(v) for name, v in self.values.items()})  # type: ignore[union-attr]


class Amendment(Permanent):
    """What an organiser did to an accepted question. Change logs give its reason."""

    class Kind(models.TextChoices):
        CORRECTED = "corrected"
        RETIRED = "retired"
        REINSTATED = "reinstated"

    question = models.ForeignKey(Question, models.PROTECT, related_name="amendments")
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="+")  # Current afterwards.
    kind = models.CharField(max_length=10, choices=Kind)
    reason = models.TextField()
    approved_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)
