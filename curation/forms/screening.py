from typing import Any

from django import forms

from curation.models import ChoiceRule, ModelPolicy
from curation.models.screening import Pool
from stumper.accounts.models import Benchmark
from stumper.inference.access import approved_models, offered_models
from stumper.inference.forms import ProtocolForm
from stumper.inference.models import ModelConfig
from stumper.inference.protocols import LIMITS, Protocol


class ModelsField(forms.MultipleChoiceField):
    widget = forms.CheckboxSelectMultiple
    takes_list = True

    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, **options)

    def clean(self, value: Any) -> list[ModelConfig]:
        return list(offered_models().filter(pk__in=super().clean(value)))


def optional_model(empty_label: str, **options: Any) -> forms.ModelChoiceField:
    return forms.ModelChoiceField(
        offered_models(), required=False, empty_label=empty_label, **options
    )


class ModelChoiceForm(ProtocolForm):
    panel = ModelsField(
        label="Screening panel",
        help_text="A question must stump these. One with an image goes only to those that see.",
    )
    judge = optional_model(
        "No judge",
        help_text="Marks the answers that no rule can settle. Without one, they stay unscored.",
    )
    for_runs = ModelsField(
        label="Also approved for runs",
        help_text="Researchers can run these, and you can screen a pool with them.",
    )
    with_python = ModelsField(
        label="Approved for runs with the Python tool",
        help_text="The code that these write is run on this site’s workers, in a sandbox.",
    )
    ask_first = ModelsField(
        help_text="The panel's cheap models. If they settle the outcome, no other is asked."
    )
    ask_last = ModelsField(
        help_text="The panel's dearest models. They are asked only if the rest leave it open."
    )
    attempts_per_model = forms.IntegerField(min_value=1, max_value=10)
    choice_rule = forms.ChoiceField(label="Rule for multiple choice", choices=ChoiceRule.choices)
    key_checker = optional_model(
        "No key check",
        label="Key check",
        help_text="Reads the rationale of a question that has passed, and flags it if that leads "
        "to another answer than the key. This sends rationales to the model.",
    )
    searcher = optional_model(
        "No search check",
        label="Search check",
        help_text="A model with web search. It tries a question that has passed, and flags it if "
        "it gets it right.",
    )
    web_search = forms.BooleanField(
        required=False,
        label="Approve web search for the models that use it",
        help_text="Their searches can show a question to a search provider.",
    )
    ADVANCED = [
        *("ask_first", "ask_last", "attempts_per_model", "choice_rule"),
        *("key_checker", "searcher", "web_search", *LIMITS),
    ]

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.fields["protocol"].label = "How the panel is asked"
        self.fields["protocol"].help_text = "Choosing the tool approves it for the whole panel."
        self.order_fields(["panel", "protocol"])
        offered = [(model.pk, f"{model} at {model.endpoint}") for model in offered_models()]
        for field in self.fields.values():
            if isinstance(field, ModelsField):
                field.choices = offered


def chosen_models(benchmark: Benchmark) -> dict[str, Any]:
    """What `ModelChoiceForm` would be sent to leave everything as it is."""
    policy = ModelPolicy.of(benchmark)
    approved = list(approved_models(benchmark).values_list("pk", flat=True))
    groups = {
        name: [model.pk for model in getattr(policy, name).order_by("pk") if model.pk in approved]
        for name in ("panel", "ask_first", "ask_last")
    }
    singles = {name: getattr(policy, f"{name}_id") for name in ("judge", "searcher", "key_checker")}
    with_python = set(benchmark.approvals.filter(python_tool=True).values_list("model", flat=True))
    if policy.tools:  # Or taking a model off the panel would leave it approved.
        with_python -= set(groups["panel"])
    return {
        **groups,
        **singles,
        "for_runs": [pk for pk in approved if pk not in (*groups["panel"], *singles.values())],
        "with_python": [pk for pk in approved if pk in with_python],
        "protocol": Protocol.PYTHON_TOOL if policy.tools else Protocol.HLE,
        **policy.tools,
        "attempts_per_model": policy.attempts_per_model,
        "choice_rule": policy.choice_rule,
    }


class LimitsForm(forms.Form):
    budget = forms.FloatField(
        label="Budget in dollars",
        min_value=0,
        max_value=1e9,
        help_text="For all of this benchmark's screening, past and future. Runs have their own.",
    )
    daily_limit = forms.IntegerField(
        label="Screenings per contributor in 24 hours",
        min_value=0,
        max_value=100_000,
        help_text="0 switches screening off for contributors. Organisers have no daily limit.",
    )
    unpriced_call = forms.FloatField(
        label="Dollars to count for a call without prices",
        min_value=0,
        max_value=1000,
        help_text="For models whose prices the administrator has not entered.",
    )


def limits_of(benchmark: Benchmark) -> dict[str, float]:
    policy = ModelPolicy.of(benchmark)
    return {name: getattr(policy, name) for name in LimitsForm.base_fields}


class PoolForm(forms.Form):
    pool = forms.ChoiceField(choices=Pool.choices)
    model = optional_model(
        "The panel (for imported drafts)",
        help_text="A new model is offered here once you have approved it on the Models page.",
    )

    def __init__(self, benchmark: Benchmark, **options: Any) -> None:
        super().__init__(**options)
        self.fields["model"].queryset = approved_models(benchmark)  # type: ignore[attr-defined]


class DisputeForm(forms.Form):
    reason = forms.CharField(
        label="Why is the verdict wrong?",
        max_length=2000,
        widget=forms.Textarea({"rows": 4}),
        help_text="Reviewers do not see this. If your key is at fault, revise the question.",
    )


class RulingForm(forms.Form):
    verdict = forms.ChoiceField(
        label="The model's answer is",
        choices=[("right", "Right"), ("wrong", "Wrong")],
        widget=forms.RadioSelect,
    )
    response = forms.CharField(
        label="Your reason",
        max_length=2000,
        widget=forms.Textarea({"rows": 3}),
        help_text="The author and reviewers read this, so do not name the author.",
    )

    @property
    def ruling(self) -> dict[str, Any]:
        data = self.cleaned_data
        return {"correct": data["verdict"] == "right", "response": data["response"]}
