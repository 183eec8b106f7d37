from typing import Any

from django import forms

from curation.models import ChoiceRule
from stumper.inference.access import offered_models
from stumper.inference.models import ModelConfig


class ModelsField(forms.ModelMultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def __init__(self, **options: Any) -> None:
        super().__init__(offered_models(), required=False, **options)

    def label_from_instance(self, obj: ModelConfig) -> str:
        return f"{obj} at {obj.endpoint}"


class ModelChoiceForm(forms.Form):
    panel = ModelsField(
        label="Screening panel",
        help_text="A question must stump these. One with an image goes only to those that see.",
    )
    judge = forms.ModelChoiceField(
        offered_models(),
        required=False,
        empty_label="No judge",
        help_text="Marks the answers that no rule can settle. Without one, they stay unscored.",
    )
    for_runs = ModelsField(
        label="Also approved for runs",
        help_text="Researchers can run these, as well as the panel and the judge.",
    )
    web_search = forms.BooleanField(
        required=False,
        label="Approve web search for the models that use it",
        help_text="Their searches can show a question to a search provider.",
    )
    attempts_per_model = forms.IntegerField(min_value=1, max_value=10)
    choice_rule = forms.ChoiceField(label="Rule for multiple choice", choices=ChoiceRule.choices)
    ADVANCED = ["web_search", "attempts_per_model", "choice_rule"]
