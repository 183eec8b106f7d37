from typing import Any

from django import forms
from django.db.models import QuerySet
from django.forms.utils import flatatt
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from curation.models import Release
from grading.actions.audits import MAX_SIZE
from grading.actions.runs import MAX_REPEATS
from grading.models import Run
from stumper.inference.actions.verdicts import LONGEST_REASON
from stumper.inference.forms import ProtocolForm
from stumper.inference.models import ModelConfig
from stumper.inference.outcomes import Source
from stumper.inference.protocols import LIMITS


class BudgetForm(forms.Form):
    budget = forms.FloatField(
        label="Budget in dollars",
        required=False,
        min_value=0,
        help_text="The run pauses when it gets there. Needs prices for the model and the judge.",
    )


class RunForm(BudgetForm, ProtocolForm):
    ADVANCED = [*LIMITS]
    repeats = forms.IntegerField(
        label="Attempts at each question",
        min_value=1,
        max_value=MAX_REPEATS,
        initial=1,
        required=False,
    )
    describe_images = forms.BooleanField(
        label="Send each image’s description in its place",
        required=False,
        help_text="Otherwise a model that cannot see gets only the questions without an image.",
    )

    def __init__(
        self, *args: Any, releases: QuerySet[Release], models: QuerySet[ModelConfig], **options: Any
    ) -> None:
        super().__init__(*args, **options)
        self.fields["release"] = forms.ModelChoiceField(releases, empty_label=None)
        self.fields["model"] = forms.ModelChoiceField(
            models, empty_label=None, help_text="Those that an organiser has approved."
        )
        self.order_fields(["release", "model", "protocol", "repeats", "describe_images", "budget"])

    def clean_repeats(self) -> int:
        return self.cleaned_data["repeats"] or 1

    def clean(self) -> dict[str, Any]:
        values = super().clean()
        if values["tools"] and "model" in values:
            values["tools"] = values["tools"].for_model(values["model"])
        return values


class JudgingForm(BudgetForm):
    judge_alone = forms.BooleanField(
        label="Send every answer to the judge, as HLE does",
        required=False,
        help_text="Otherwise rules mark what they can, and the judge only the rest.",
    )

    def __init__(self, *args: Any, models: QuerySet[ModelConfig], **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["judge"] = forms.ModelChoiceField(
            models, required=False, empty_label="None: people mark what rules cannot"
        )
        self.fields["budget"].help_text = "Judging pauses when it gets there. Needs prices."
        self.order_fields(["judge", "judge_alone", "budget"])

    @property
    def marking(self) -> dict[str, Any]:
        values = self.cleaned_data
        uses_rules = not values["judge_alone"]
        return {"judge": values["judge"], "uses_rules": uses_rules, "budget": values["budget"]}


class PredictionsForm(JudgingForm):
    file = forms.FileField(
        label="Predictions", help_text="JSON in HLE’s format, keyed by the release’s question ids."
    )
    name = forms.CharField(
        label="Model’s name", required=False, help_text="The one in the file, if left empty."
    )

    def __init__(self, *args: Any, releases: QuerySet[Release], **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["release"] = forms.ModelChoiceField(releases, empty_label=None)
        self.order_fields(["release", "file", "name"])


class MarkField(forms.BooleanField):
    """True or false, said outright. A missing mark must not pass for "wrong"."""

    widget = forms.TextInput

    def clean(self, value: Any) -> bool | None:
        if value in (None, "") and not self.required:
            return None
        if (word := str(value).lower()) not in ("true", "false"):
            raise forms.ValidationError("Say whether it is right: true or false.")
        return word == "true"


class VerdictForm(forms.Form):
    correct = MarkField()
    reason = forms.CharField(
        required=False, max_length=LONGEST_REASON, widget=forms.Textarea({"rows": 2})
    )


class AuditForm(forms.Form):
    size = forms.IntegerField(label="Verdicts to draw", min_value=1, max_value=MAX_SIZE, initial=50)
    source = forms.ChoiceField(
        label="Given by", choices=[("judge", "The judge"), ("rule", "Rules")], required=False
    )

    def clean_source(self) -> Source:
        return Source[(self.cleaned_data["source"] or "judge").upper()]


class AuditMarkForm(forms.Form):
    item = forms.IntegerField()
    correct = MarkField(required=False)  # Empty when the person cannot tell.

    def clean_correct(self) -> Any:
        if "correct" not in self.data:
            raise forms.ValidationError("Give true, false, or null if you cannot tell.")
        return self.cleaned_data["correct"]


class BoardForm(forms.Form):
    text_only = forms.NullBooleanField(widget=forms.TextInput)
    prompt = forms.CharField(required=False)

    def __init__(self, *args: Any, releases: QuerySet[Release], **options: Any) -> None:
        super().__init__(*args, **options)
        self.releases = releases
        self.fields["release"] = forms.ModelChoiceField(releases, required=False)

    def clean_text_only(self) -> bool:
        return bool(self.cleaned_data["text_only"])

    def clean_release(self) -> Release:
        if release := self.cleaned_data["release"] or self.releases.first():
            return release
        raise forms.ValidationError("This benchmark has no release yet.")


class RunField(forms.ModelChoiceField):
    def label_from_instance(self, run: Any) -> str:
        return f"Run {run.pk}: {run}"


class LongSelect(forms.Select):
    """Django renders two templates for each option, which is slow for every run of a benchmark."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        listed = ((key, " selected" * (str(key) == str(value)), text) for key, text in self.choices)
        options = format_html_join("", '<option value="{}"{}>{}</option>', listed)
        given = flatatt(self.build_attrs(self.attrs, attrs))
        return format_html('<select name="{}"{}>{}</select>', name, given, options)


class PairForm(forms.Form):
    def __init__(self, *args: Any, runs: QuerySet[Run], **options: Any) -> None:
        super().__init__(*args, **options)
        for name, label in (("a", "First run"), ("b", "Second run")):
            self.fields[name] = RunField(
                runs.order_by("-pk"), label=label, empty_label=None, widget=LongSelect
            )
