from typing import Any

from django import forms

from curation.models import Question
from reviewers.ledger import entries_by_hand
from reviewers.models import LedgerEntry, PrizePlan
from reviewers.models.payouts import Method
from reviewers.money import DECIMALS, to_major, to_minor
from reviewers.payout_files import MAX_DETAILS_LENGTH
from stumper.accounts.models import Benchmark, User

MIN_TIER_ROWS = 4
SUMS = ("pool", "report_reward", "review_pay")


def _money_field(label: str, help_text: str = "") -> forms.DecimalField:
    return forms.DecimalField(
        label=label,
        help_text=help_text,
        required=False,
        min_value=0,
        max_digits=14,
        decimal_places=2,
    )


class TiersForm(forms.Form):
    currency = forms.ChoiceField(choices=[(code, code) for code in DECIMALS])
    pool = _money_field(
        "Pool",
        "The limit for prizes, rewards and review pay together. If empty, it is the tiers' total.",
    )
    report_reward = _money_field("Reward for an upheld error report")
    review_pay = _money_field("Pay per review")

    def __init__(self, *args: Any, plan: PrizePlan, **options: Any) -> None:
        super().__init__(*args, **options)
        self.size = max(MIN_TIER_ROWS, len(plan.tiers) + 1)
        self.initial["currency"] = plan.currency
        for name in SUMS:
            if getattr(plan, name) != (plan.tiers_total if name == "pool" else 0):
                self.initial[name] = to_major(getattr(plan, name), plan.currency)
        for n in range(self.size):
            self.fields[f"places_{n}"] = forms.IntegerField(
                label=f"Places in tier {n + 1}", required=False, min_value=1, max_value=100_000
            )
            self.fields[f"amount_{n}"] = _money_field(f"Prize in tier {n + 1}")
        for n, (places, amount) in enumerate(plan.tiers):
            self.initial[f"places_{n}"] = places
            self.initial[f"amount_{n}"] = to_major(amount, plan.currency)
        for name, field in self.fields.items():
            field.disabled = bool(plan.awarded_at) and name not in SUMS

    @property
    def rows(self) -> list[tuple[forms.BoundField, forms.BoundField]]:
        return [(self[f"places_{n}"], self[f"amount_{n}"]) for n in range(self.size)]

    def clean(self) -> None:
        if self.errors:
            return
        for places, amount in self.rows:
            if bool(self.cleaned_data[places.name]) != bool(self.cleaned_data[amount.name]):
                raise forms.ValidationError("Each tier needs both a number of places and a prize.")

    def in_minor_units(self) -> dict[str, Any]:
        values = self.cleaned_data
        currency = values["currency"]
        tiers = [
            (values[places.name], to_minor(values[amount.name], currency))
            for places, amount in self.rows
            if values[places.name]
        ]
        sums = {name: to_minor(values[name], currency) for name in SUMS if values[name] is not None}
        return {"currency": currency, "tiers": tiers, **sums}


class RankForm(forms.Form):
    question_id = forms.IntegerField()
    rank = forms.IntegerField(min_value=1, required=False)


class ApprovalForm(forms.Form):
    again = forms.BooleanField(required=False)
    up_to_entry = forms.IntegerField()


class EntryForm(forms.Form):
    kind = forms.ChoiceField(
        label="Entry", error_messages={"invalid_choice": "The award has changed. Choose again."}
    )
    note = forms.CharField(
        max_length=200,
        required=False,
        help_text="The payment's reference, or the reason for a correction. Its person sees it.",
    )

    def __init__(self, *args: Any, last: LedgerEntry, **options: Any) -> None:
        super().__init__(*args, **options)
        field = self.fields["kind"]
        assert isinstance(field, forms.ChoiceField)
        field.choices = [(kind.value, kind.label) for kind in entries_by_hand(last.kind)]


class RewardForm(forms.Form):
    question = forms.IntegerField(label="Number of the question", min_value=1)
    person = forms.EmailField(label="E-mail address of the member who reported it")

    def __init__(self, *args: Any, benchmark: Benchmark, **options: Any) -> None:
        super().__init__(*args, **options)
        self.benchmark = benchmark

    def clean_question(self) -> Question:
        if found := self.benchmark.questions.filter(pk=self.cleaned_data["question"]).first():
            return found
        raise forms.ValidationError("This benchmark has no question with that number.")

    def clean_person(self) -> User:
        members = User.objects.filter(memberships__benchmark=self.benchmark)
        if found := members.filter(email__iexact=self.cleaned_data["person"]).first():
            return found
        raise forms.ValidationError("No member of this benchmark has that address.")


class PayoutDetailsForm(forms.Form):
    method = forms.ChoiceField(label="Pay me by", choices=Method.choices)
    recipient = forms.CharField(
        label="Account",
        max_length=MAX_DETAILS_LENGTH,
        help_text="For PayPal, its e-mail address. Otherwise the holder, the bank and the number. "
        "Only you and the organisers see this.",
    )


class CancelForm(forms.Form):
    note = forms.CharField(label="Reason", max_length=200, help_text="The people in it see this.")


class ResultsForm(forms.Form):
    file = forms.FileField(
        label="Results file",
        help_text="PayPal's log of the payout, or the plain CSV with “paid” or “failed” as each "
        "status. You see a preview before anything is recorded.",
    )
