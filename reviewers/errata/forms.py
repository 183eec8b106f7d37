from collections.abc import Mapping, Sequence
from typing import Any

from django import forms

from curation.actions.amendments import MAX_REASON_LENGTH
from curation.forms.fields import TextArea
from curation.forms.question import RevisionForm
from curation.models import Claim, ErrorReport, Revision

MAX_EVIDENCE_LENGTH = 20_000


def _text(limit: int, rows: int, **options: Any) -> forms.CharField:
    return forms.CharField(max_length=limit, widget=forms.Textarea({"rows": rows}), **options)


def _reason() -> forms.CharField:
    return _text(MAX_REASON_LENGTH, 2, help_text="Readers of the next release see this.")


class Position(forms.TypedChoiceField):
    """One of two words, of which the first means yes."""

    def __init__(self, label: str, **choices: str) -> None:
        yes, no = choices
        super().__init__(
            label=label,
            choices=choices,
            coerce=lambda word: word == yes,
            widget=forms.RadioSelect,
            error_messages={"invalid_choice": f"Give {yes} or {no}."},
        )


class ReportForm(forms.Form):
    kind = forms.ChoiceField(
        label="What is wrong?", choices=ErrorReport.Kind.choices, widget=forms.RadioSelect
    )
    proposed_key = TextArea(
        rows=1,
        required=False,
        label="The right answer",
        help_text="For a wrong key. With multiple choice, its letter.",
    )
    evidence = _text(
        MAX_EVIDENCE_LENGTH,
        8,
        help_text="Your working, a source, or the page that gives the answer away. The author "
        "and a reviewer read this without your name. Markdown and LaTeX work.",
    )


class AnswerForm(forms.Form):
    position = Position(
        "Is the report right?", agree="Yes, it is", disagree="No, the question stands"
    )
    text = _text(
        MAX_EVIDENCE_LENGTH,
        6,
        required=False,
        label="Reasons",
        help_text="The reporters and a reviewer read this without your name.",
    )

    @property
    def values(self) -> dict[str, Any]:
        return {"agrees": self.cleaned_data["position"], "text": self.cleaned_data["text"]}


class RulingForm(forms.Form):
    ruling = Position("Your ruling", uphold="Uphold: there is an error", reject="Reject")
    text = _text(
        MAX_REASON_LENGTH,
        4,
        label="Reason",
        help_text="If you uphold, every reader of the question sees this as its erratum.",
    )
    kind = forms.ChoiceField(
        label="If upheld, the error is", choices=ErrorReport.Kind.choices, required=False
    )
    right_key = TextArea(rows=1, required=False, help_text="For a wrong key.")
    first_claim = forms.TypedChoiceField(
        label="The earliest claim that shows the error",
        help_text="Its reporter earns the bounty.",
        coerce=int,
        empty_value=None,
        required=False,
    )

    def __init__(self, *, claims: Sequence[Claim], **options: Any) -> None:
        super().__init__(**options)
        first = self.fields["first_claim"]
        assert isinstance(first, forms.ChoiceField)
        first.choices = [(claim.pk, f"Claim {n}") for n, claim in enumerate(claims, 1)]
        self.initial["first_claim"] = next((claim.pk for claim in claims if claim.may_earn), None)
        if not self.initial["first_claim"]:
            first.widget = forms.HiddenInput()

    @property
    def values(self) -> dict[str, Any]:
        values = dict(self.cleaned_data)
        return {"upholds": values.pop("ruling"), **values}


class ReasonForm(forms.Form):
    reason = _reason()


class CorrectionForm(RevisionForm):
    """Whatever is not sent stays as it is."""

    USUAL = ("text", "choices", "answer", "alternatives", "rationale", "reason")
    reason = _reason()

    def __init__(
        self, data: Mapping[str, Any] | None = None, *, revision: Revision, **options: Any
    ) -> None:
        super().__init__(data, revision=revision, **options)
        if data is not None:
            self.data = {**self.initial, **dict(data.items())}
        self.initial["revision"] = revision.number
        self.fields["revision"].widget = forms.HiddenInput()
