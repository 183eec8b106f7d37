from typing import Any

from django import forms

from stumper.inference.models import Endpoint, ModelConfig
from stumper.inference.protocols import LIMITS, Protocol, ToolSettings


class EndpointForm(forms.ModelForm):
    ADVANCED = ["max_in_flight", "requests_per_minute", "tokens_per_minute"]

    class Meta:
        model = Endpoint
        fields = [
            *("name", "base_url", "key_variable"),
            *("max_in_flight", "requests_per_minute", "tokens_per_minute"),
        ]


class ModelForm(forms.ModelForm):
    ADVANCED = [
        *("temperature", "api", "stream", "token_parameter", "timeout", "web_search"),
        *("instructions", "extra", "released_on", "training_cutoff"),
        *("fenced_code", "returns_reasoning"),
    ]

    class Meta:
        model = ModelConfig
        fields = [
            *("model_id", "name", "sees_images", "max_tokens", "reasoning_effort"),
            *("input_price", "output_price", "temperature", "api", "stream", "token_parameter"),
            *("timeout", "web_search", "instructions", "extra", "released_on", "training_cutoff"),
            *("fenced_code", "returns_reasoning"),
        ]
        widgets = {
            "instructions": forms.Textarea({"rows": 4}),
            "extra": forms.Textarea({"rows": 3}),
            "released_on": forms.DateInput({"type": "date"}),
            "training_cutoff": forms.DateInput({"type": "date"}),
        }


class ProtocolForm(forms.Form):
    """Its fields are cleaned into one value, `tools`: the tool's settings, or None."""

    protocol = forms.ChoiceField(choices=Protocol.choices, required=False)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        for name, usual in ToolSettings().limits.items():
            label, least, most = LIMITS[name]
            self.fields[name] = forms.IntegerField(
                label=label, min_value=least, max_value=most, initial=usual, required=False
            )
        self.fields["turns"].help_text = "This and the next four apply only with the Python tool."

    def clean(self) -> dict[str, Any]:
        values = self.cleaned_data
        protocol = values.pop("protocol", None)
        limits = {name: value for name in LIMITS if (value := values.pop(name, None))}
        if limits and protocol == "":
            self.add_error("protocol", f"The tool’s limits need “{Protocol.PYTHON_TOOL}” here.")
        values["tools"] = ToolSettings(**limits) if protocol == Protocol.PYTHON_TOOL else None
        return values
