from django.db import models
from django.utils import timezone

from curation.models import Assignment, Question
from reviewers.models.payouts import Payment
from reviewers.money import format_money
from stumper.accounts.models import Benchmark, User
from stumper.records import Permanent


def hle_tiers() -> list[list[int]]:
    return [[50, 500_000], [500, 50_000]]


class PrizePlan(models.Model):
    benchmark = models.OneToOneField(Benchmark, models.PROTECT, related_name="+")
    currency = models.CharField(max_length=3, default="USD")
    tiers = models.JSONField(default=hle_tiers)  # [places, amount] from the top down.
    pool = models.PositiveBigIntegerField(default=50_000_000)  # For all three kinds of award.
    report_reward = models.PositiveBigIntegerField(default=0)
    review_pay = models.PositiveBigIntegerField(default=0)
    order = models.JSONField(default=list)  # [rank, question id] for those placed by hand.
    waived_by = models.JSONField(default=list)  # Ids of organisers who gave up their prizes.
    is_announced = models.BooleanField(default=False)  # A preset alone promises nobody anything.
    awarded_at = models.DateTimeField(null=True)

    @classmethod
    def of(cls, benchmark: Benchmark) -> "PrizePlan":
        return cls.objects.get_or_create(benchmark=benchmark)[0]

    @property
    def tiers_total(self) -> int:
        return int(sum(places * amount for places, amount in self.tiers))

    @property
    def reserved(self) -> int:
        """What rewards and review pay must leave in the pool, since it is promised as prizes."""
        return 0 if self.awarded_at else self.tiers_total

    def prize_at(self, rank: int) -> int:
        for places, amount in self.tiers:
            if rank <= places:
                return int(amount)
            rank -= places
        return 0


class Award(Permanent):
    class Kind(models.TextChoices):
        PRIZE = "prize", "Prize"
        REPORT = "report", "Error report"
        REVIEWS = "reviews", "Review pay"

    benchmark = models.ForeignKey(Benchmark, models.PROTECT, related_name="awards")
    person = models.ForeignKey(User, models.PROTECT, related_name="awards")
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.PRIZE)
    reason = models.CharField(max_length=100)
    amount = models.PositiveBigIntegerField()
    currency = models.CharField(max_length=3)
    # The question that won a prize, and its rank.
    question = models.ForeignKey(Question, models.PROTECT, null=True, related_name="awards")
    rank = models.PositiveIntegerField(null=True)
    # The question in which an error was found. Its finder may have no right to see it.
    reported = models.ForeignKey(Question, models.PROTECT, null=True, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["question", "person"], name="awarded_once"),
            models.UniqueConstraint(fields=["reported", "person"], name="rewarded_once"),
            models.CheckConstraint(condition=models.Q(amount__gt=0), name="award_above_zero"),
        ]

    @property
    def money(self) -> str:
        return format_money(self.amount, self.currency)


class PaidReview(Permanent):
    assignment = models.OneToOneField(Assignment, models.PROTECT, related_name="pay")
    award = models.ForeignKey(Award, models.PROTECT, related_name="paid_reviews")


class LedgerEntry(Permanent):
    class Kind(models.TextChoices):
        AWARDED = "awarded", "Awarded"
        APPROVED = "approved", "Approved"
        BATCHED = "batched", "In a batch"
        PAID = "paid", "Paid"
        FAILED = "failed", "Payment failed"
        CANCELLED = "cancelled", "Payment cancelled"
        PAYMENT_REVERSED = "payment_reversed", "Payment reversed"
        REVOKED = "revoked", "Award revoked"
        REINSTATED = "reinstated", "Award reinstated"

    award = models.ForeignKey(Award, models.PROTECT, related_name="entries", db_index=False)
    number = models.PositiveIntegerField()  # From 1 within its award. The last is its state.
    kind = models.CharField(max_length=20, choices=Kind)
    # What this entry adds to the amount owed, and to the amount paid.
    owed = models.BigIntegerField()
    paid = models.BigIntegerField()
    payment = models.ForeignKey(Payment, models.PROTECT, null=True, related_name="entries")
    transaction_id = models.CharField(max_length=100, blank=True)  # The payment service's own.
    note = models.CharField(max_length=200, blank=True)
    actor = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            # So the database itself refuses two entries that follow from the same state.
            models.UniqueConstraint(fields=["award", "number"], name="entries_are_numbered")
        ]
