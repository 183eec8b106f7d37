"""An organiser's decisions and assignments."""

import re
from typing import Any

from django import forms

from curation.forms.fields import TextArea
from reviewers.actions.decisions import DECISIONS


class Pairs(forms.Field):
    """What a preview showed, as pairs of ids such as 12:3."""

    widget = forms.MultipleHiddenInput
    takes_list = True

    def to_python(self, value: Any) -> list[tuple[int, int]]:
        text = " ".join(map(str, value)) if isinstance(value, list) else str(value or "")
        found = [re.fullmatch(r"([0-9]{1,18}):([0-9]{1,18})", pair) for pair in text.split()]
        if not all(found):
            raise forms.ValidationError("The selection could not be read. Make it again.")
        return list(dict.fromkeys((int(each[1]), int(each[2])) for each in found if each))


class DecisionForm(forms.Form):
    outcome = forms.ChoiceField(choices=DECISIONS.items())
    revision = forms.IntegerField()
    message = TextArea(rows=2, required=False, label="Message to the author")


class ReversalForm(forms.Form):
    decision = forms.IntegerField()
    reason = TextArea(rows=2, label="Why, for the author")


class BulkDecisionForm(forms.Form):
    shown = Pairs(error_messages={"required": "Tick at least one question."})
    outcome = forms.ChoiceField(label="Decision", choices=DECISIONS.items())
    message = TextArea(
        rows=2,
        required=False,
        label="Message to the authors",
        help_text="Needed unless you accept.",
    )


class AllocationForm(forms.Form):
    round = forms.TypedChoiceField(choices=[(1, "Round 1"), (2, "Round 2")], coerce=int)
    most_open = forms.IntegerField(
        label="Most unfinished reviews for one person", min_value=1, max_value=500, initial=10
    )
    goes_outside_fields = forms.BooleanField(
        required=False, label="Give what is left to reviewers outside its field"
    )


class AssignmentsForm(forms.Form):
    round = AllocationForm.base_fields["round"]
    pairs = Pairs()
