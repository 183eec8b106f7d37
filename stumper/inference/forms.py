from django import forms

from stumper.inference.models import Endpoint, ModelConfig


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
    ]

    class Meta:
        model = ModelConfig
        fields = [
            *("model_id", "name", "sees_images", "max_tokens", "reasoning_effort"),
            *("input_price", "output_price", "temperature", "api", "stream", "token_parameter"),
            *("timeout", "web_search", "instructions", "extra", "released_on", "training_cutoff"),
        ]
        widgets = {
            "instructions": forms.Textarea({"rows": 4}),
            "extra": forms.Textarea({"rows": 3}),
            "released_on": forms.DateInput({"type": "date"}),
            "training_cutoff": forms.DateInput({"type": "date"}),
        }
