from datetime import MAXYEAR, MINYEAR
from typing import Any

from django import forms

from curation.forms.fields import TextArea


class Moment(forms.DateTimeField):
    def __init__(self, **options: Any) -> None:
        widget = forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")
        super().__init__(widget=widget, **options)

    def validate(self, value: Any) -> None:
        super().validate(value)
        # At the calendar's ends, a time in another zone has no date in UTC.
        if value and value.year in (MINYEAR, MAXYEAR):
            raise forms.ValidationError(f"Give a year between {MINYEAR} and {MAXYEAR}.")


class CallForm(forms.Form):
    deadline = Moment(
        required=False,
        label="Deadline (UTC)",
        help_text="After it nothing is screened or submitted, but for changes that were asked for.",
    )
    terms = TextArea(
        rows=8,
        required=False,
        label="Licence and terms",
        help_text="Contributors accept these before screening, and again after any change.",
    )


class ExtensionForm(forms.Form):
    email = forms.EmailField(label="Contributor’s e-mail address")
    until = Moment(label="Their deadline (UTC)")


class CoauthorForm(forms.Form):
    email = forms.EmailField(
        label="Co-author’s e-mail address",
        help_text="If a contributor here has it, they get an invitation to accept.",
    )
    share = forms.IntegerField(
        label="Their share of any prize, in per cent", min_value=0, max_value=100
    )
