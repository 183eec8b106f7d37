from typing import Any

from django import forms

from curation.actions.releases import MAX_NAME_LENGTH
from curation.forms.fields import Lines, TextArea


class Reasons(TextArea):
    """Questions' ids, each with a reason. The API sends an object."""

    takes_object = True

    def clean(self, value: Any) -> dict[str, str]:
        if isinstance(value, dict):
            pairs = list(value.items())
        else:
            # An id may hold a colon, so one that a space follows is looked for first.
            lines = filter(str.strip, super().clean(value).splitlines())
            pairs = [line.partition(": " if ": " in line else ":")[::2] for line in lines]
        clean = super().clean
        return {clean(uid): clean(reason) for uid, reason in pairs}


class RecipeForm(forms.Form):
    private_percent = forms.FloatField(
        required=False,
        min_value=0,
        max_value=100,
        label="Private share of new questions (%)",
        help_text="A question that has been released keeps its side.",
    )
    seed = forms.IntegerField(
        required=False,
        min_value=0,
        max_value=2**31 - 1,
        help_text="The same questions and seed give the same split.",
    )
    remove = Reasons(
        rows=2,
        required=False,
        help_text="One to a line, as “id: reason”. They stay out until they are re-added.",
    )
    readd = Reasons(rows=2, required=False, label="Re-add", help_text="As “id: reason”.")
    notes = Reasons(
        rows=2,
        required=False,
        label="Reasons for other changes",
        help_text="As “id: reason”. Each replaces what the change log would say.",
    )
    publish = Lines(
        rows=2,
        required=False,
        label="Private questions to make public",
        help_text="One id to a line. This can never be undone.",
    )
    publish_all = forms.BooleanField(required=False, label="Make every private question public")

    @property
    def recipe(self) -> dict[str, Any]:
        given = {name: self.cleaned_data[name] for name in RecipeForm.base_fields}
        return given | {"seed": given["seed"] or 0}


class SealForm(RecipeForm):
    name = forms.CharField(max_length=MAX_NAME_LENGTH)
    description = TextArea(
        rows=3, required=False, help_text="Researchers see it, for a private part too."
    )
    fingerprint = forms.CharField(required=False, widget=forms.HiddenInput)

    field_order = ["name", "description"]
    ADVANCED = ("seed", "remove", "readd", "notes", "publish", "publish_all")


class SampleForm(forms.Form):
    id = forms.CharField(max_length=220, label="Question’s id")
