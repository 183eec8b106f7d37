import secrets

from django.db import models
from django.utils import timezone

from stumper.accounts.models import Benchmark, User
from stumper.records import Permanent


class Method(models.TextChoices):
    PAYPAL = "paypal", "PayPal"
    OTHER = "other", "Bank transfer or other"


class PayoutAccount(models.Model):
    benchmark = models.ForeignKey(Benchmark, models.PROTECT, related_name="payout_accounts")
    person = models.ForeignKey(User, models.PROTECT, related_name="+")
    method = models.CharField(max_length=10, choices=Method)
    recipient = models.CharField(max_length=300)
    changed_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["benchmark", "person"], name="one_payout_account")
        ]


class Batch(Permanent):
    benchmark = models.ForeignKey(Benchmark, models.PROTECT, related_name="batches")
    method = models.CharField(max_length=10, choices=Method)
    currency = models.CharField(max_length=3)
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)


def new_reference() -> str:
    # Random, so that sites which share a PayPal account never collide. The letters in front keep
    # a spreadsheet from taking it for a number.
    return f"ST{secrets.token_hex(8).upper()}"


class Payment(Permanent):
    """One try at paying one award: a row of a batch's file."""

    batch = models.ForeignKey(Batch, models.PROTECT, related_name="payments", db_index=False)
    award = models.ForeignKey("reviewers.Award", models.PROTECT, related_name="payments")
    reference = models.CharField(max_length=30, unique=True, default=new_reference)
    # A copy, so that a later change of payout details cannot redirect it.
    recipient = models.CharField(max_length=300)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["batch", "award"], name="once_in_a_batch")]


class ResultsFile(models.Model):
    """What a payment service reported. It changes the ledger only when it is applied."""

    benchmark = models.ForeignKey(Benchmark, models.PROTECT, related_name="results_files")
    name = models.CharField(max_length=200)
    rows = models.JSONField()
    findings = models.JSONField(default=list)  # What applying it found, row by row.
    flagged = models.PositiveIntegerField(default=0)
    uploaded_at = models.DateTimeField(default=timezone.now)
    applied_at = models.DateTimeField(null=True)
