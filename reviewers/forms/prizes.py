from typing import Any

from django import forms

from reviewers.actions.prizes import EFFECTS
from reviewers.money import DECIMALS, to_major, to_minor

MAX_TIERS = 4


class TiersForm(forms.Form):
    currency = forms.ChoiceField(choices=[(code, code) for code in DECIMALS])

    def __init__(self, *args: Any, currency: str, tiers: list[list[int]], **options: Any) -> None:
        super().__init__(*args, **options)
        self.initial["currency"] = currency
        for n in range(MAX_TIERS):
            self.fields[f"places_{n}"] = forms.IntegerField(
                label=f"Places in tier {n + 1}", required=False, min_value=1, max_value=100_000
            )
            self.fields[f"amount_{n}"] = forms.DecimalField(
                label=f"Prize in tier {n + 1}", required=False, min_value=0, max_value=10**10
            )
        for n, (places, amount) in enumerate(tiers):
            self.initial[f"places_{n}"] = places
            self.initial[f"amount_{n}"] = to_major(amount, currency)

    @property
    def rows(self) -> list[tuple[forms.BoundField, forms.BoundField]]:
        return [(self[f"places_{n}"], self[f"amount_{n}"]) for n in range(MAX_TIERS)]

    def clean(self) -> None:
        for places, amount in self.rows:
            if bool(self.cleaned_data.get(places.name)) != bool(self.cleaned_data.get(amount.name)):
                raise forms.ValidationError("Each tier needs both a number of places and a prize.")

    def tiers(self) -> list[tuple[int, int]]:
        values = self.cleaned_data
        return [
            (values[places.name], to_minor(values[amount.name], values["currency"]))
            for places, amount in self.rows
            if values[places.name]
        ]


class RankForm(forms.Form):
    question_id = forms.IntegerField()
    rank = forms.IntegerField(min_value=1)


class EntryForm(forms.Form):
    kind = forms.ChoiceField(choices=[(kind, kind.label) for kind in EFFECTS])
    note = forms.CharField(
        max_length=200,
        required=False,
        help_text="The payment's reference, or the reason for a correction. The winner sees it.",
    )
