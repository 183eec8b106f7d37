from typing import Any

from django import forms
from django.db.models import QuerySet

from curation.models import Release
from grading.actions.runs import MAX_REPEATS
from stumper.inference.models import ModelConfig


class BudgetForm(forms.Form):
    budget = forms.FloatField(
        label="Budget in dollars",
        required=False,
        min_value=0,
        help_text="The run pauses when it gets there. Needs prices for the model and the judge.",
    )


class RunForm(BudgetForm):
    repeats = forms.IntegerField(
        label="Attempts at each question",
        min_value=1,
        max_value=MAX_REPEATS,
        initial=1,
        required=False,
    )

    def __init__(
        self, *args: Any, releases: QuerySet[Release], models: QuerySet[ModelConfig], **options: Any
    ) -> None:
        super().__init__(*args, **options)
        self.fields["release"] = forms.ModelChoiceField(releases, empty_label=None)
        self.fields["model"] = forms.ModelChoiceField(
            models, empty_label=None, help_text="Those that an organiser has approved."
        )
        self.order_fields(["release", "model", "repeats", "budget"])

    def clean_repeats(self) -> int:
        return self.cleaned_data["repeats"] or 1
