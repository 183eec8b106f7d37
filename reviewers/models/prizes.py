from django.db import models
from django.utils import timezone

from curation.models import Question
from reviewers.money import format_money
from stumper.accounts.models import Benchmark, User
from stumper.records import Permanent


def hle_tiers() -> list[list[int]]:
    return [[50, 500_000], [500, 50_000]]


class PrizePlan(models.Model):
    benchmark = models.OneToOneField(Benchmark, models.PROTECT, related_name="+")
    currency = models.CharField(max_length=3, default="USD")
    tiers = models.JSONField(default=hle_tiers)  # [places, amount] from the top down.
    order = models.JSONField(default=list)  # [rank, question id] for those placed by hand.
    awarded_at = models.DateTimeField(null=True)

    @classmethod
    def of(cls, benchmark: Benchmark) -> "PrizePlan":
        return cls.objects.get_or_create(benchmark=benchmark)[0]

    @property
    def pool(self) -> int:
        return int(sum(places * amount for places, amount in self.tiers))

    def prize_at(self, rank: int) -> int:
        for places, amount in self.tiers:
            if rank <= places:
                return int(amount)
            rank -= places
        return 0


class Award(Permanent):
    benchmark = models.ForeignKey(Benchmark, models.PROTECT, related_name="awards")
    question = models.ForeignKey(Question, models.PROTECT, related_name="awards")
    person = models.ForeignKey(User, models.PROTECT, related_name="awards")
    rank = models.PositiveIntegerField()
    amount = models.PositiveBigIntegerField()
    currency = models.CharField(max_length=3)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["question", "person"], name="awarded_once")]

    @property
    def money(self) -> str:
        return format_money(self.amount, self.currency)


class LedgerEntry(Permanent):
    class Kind(models.TextChoices):
        AWARDED = "awarded", "Awarded"
        PAID = "paid", "Paid"
        PAYMENT_REVERSED = "payment_reversed", "Payment reversed"
        REVOKED = "revoked", "Award revoked"

    award = models.ForeignKey(Award, models.PROTECT, related_name="entries")
    kind = models.CharField(max_length=20, choices=Kind)
    # What this entry adds to the amount owed, and to the amount paid.
    owed = models.BigIntegerField()
    paid = models.BigIntegerField()
    note = models.CharField(max_length=200, blank=True)
    actor = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)
