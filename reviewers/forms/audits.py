import secrets
from typing import Any

from django import forms

from reviewers.actions.audits import LARGEST_SIZE, USUAL_SIZE


class SampleForm(forms.Form):
    size = forms.IntegerField(
        label="Questions to draw", initial=USUAL_SIZE, min_value=1, max_value=LARGEST_SIZE
    )
    seed = forms.IntegerField(
        initial=lambda: secrets.randbelow(10**6),
        min_value=0,
        max_value=2**31 - 1,
        help_text="Publish it, and anyone with the questions’ ids can check the sample.",
    )


class PositionForm(forms.Form):
    """One turn in an audit. `stage` is where the case stood when the page was shown."""

    stage = forms.CharField(widget=forms.HiddenInput)
    agrees = forms.TypedChoiceField(
        choices=[("yes", "Yes"), ("no", "No")],
        coerce=lambda value: value == "yes",
        widget=forms.RadioSelect,
    )
    text = forms.CharField(
        label="Reasons",
        required=False,
        max_length=20_000,
        widget=forms.Textarea(attrs={"rows": 7}),
        help_text="The other side reads this without your name. Markdown and LaTeX work.",
    )

    def __init__(
        self, *, prompt: str = "", yes: str = "Yes", no: str = "No", **options: Any
    ) -> None:
        super().__init__(**options)
        agrees = self.fields["agrees"]
        assert isinstance(agrees, forms.ChoiceField)
        agrees.label, agrees.choices = prompt, [("yes", yes), ("no", no)]
