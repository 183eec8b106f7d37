from typing import Any

from django import forms
from django.db.models import QuerySet

from curation.models import Release
from grading.private.quota import MOST_DAYS, MOST_RUNS
from grading.private.training import LONGEST_NAME
from stumper.inference.models import ModelConfig


class ReleaseForm(forms.Form):
    def __init__(self, *args: Any, releases: QuerySet[Release], **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["release"] = forms.ModelChoiceField(releases, widget=forms.HiddenInput)


class PrivateRunForm(ReleaseForm):
    def __init__(self, *args: Any, models: QuerySet[ModelConfig], **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["model"] = forms.ModelChoiceField(
            models, empty_label=None, help_text="Those that an organiser has approved."
        )


class QuotaForm(forms.Form):
    runs = forms.IntegerField(
        label="Runs for each researcher",
        min_value=0,
        max_value=MOST_RUNS,
        help_text="0 closes the private sets to new runs.",
    )
    days = forms.IntegerField(label="In this many days", min_value=1, max_value=MOST_DAYS)


class NamesField(forms.CharField):
    """One on each line or, through the API, a list."""

    takes_list = True

    def to_python(self, value: Any) -> Any:
        return super().to_python("\n".join(map(str, value)) if isinstance(value, list) else value)

    def clean(self, value: Any) -> list[str]:
        return list(super().clean(value).splitlines())


class ModelNameForm(forms.Form):
    model_name = forms.CharField(
        label="Model",
        max_length=LONGEST_NAME,
        widget=forms.TextInput({"list": "models"}),
        help_text="Its id, or its name on the leaderboard.",
    )


class DeclarationForm(ModelNameForm):
    data_sets = NamesField(
        label="Trained on",
        required=False,
        widget=forms.Textarea({"rows": 4}),
        help_text="One data set or release on each line. Leave it empty to declare none.",
    )
