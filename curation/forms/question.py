"""The rules for a submitted question, for the editor and the API alike."""

import re
from contextlib import suppress
from string import ascii_uppercase
from typing import Any
from uuid import uuid4

from django import forms
from django.core import signing

from curation.content import (
    CATEGORIES,
    IMAGE_FIELDS,
    MAX_CHOICES,
    MAX_LABEL_LENGTH,
    MAX_LANGUAGE_LENGTH,
    Content,
    letter_of,
)
from curation.forms.fields import Lines, Tags, TextArea
from curation.models import Revision
from stumper.errors import InputError
from stumper.image_store import load_image, store_image
from stumper.images import check_upload_size, clean_image

LETTERED = re.compile(r"\(?([A-Za-z])[.)]\s+")
KEPT_IMAGE = signing.Signer(salt="stumper.kept-image")


class QuestionForm(forms.Form):
    text = TextArea(
        rows=8, label="Question", help_text="Markdown and LaTeX work: $x^2$, \\(x\\), $$…$$."
    )
    image = forms.FileField(
        required=False,
        widget=forms.FileInput({"accept": "image/*"}),
        help_text="Only if it is needed. Choose, drop or paste one of up to 20 MB.",
    )
    image_description = TextArea(
        rows=2,
        required=False,
        help_text="All that the image shows, without the answer. For those who cannot see it.",
    )
    choices = Lines(
        rows=5,
        required=False,
        help_text="For multiple choice: one to a line, five or more if you can. Otherwise empty.",
    )
    answer = TextArea(
        rows=1, help_text="Short and exact. For multiple choice, the right choice's letter."
    )
    alternatives = Lines(
        rows=2, required=False, label="Other right answers", help_text="One to a line."
    )
    tolerance = forms.FloatField(
        required=False,
        min_value=0,
        max_value=0.5,
        label="Relative tolerance",
        help_text="For a number: 0.01 accepts anything within 1% of it.",
    )
    rationale = TextArea(
        rows=6, help_text="How to reach the answer. Reviewers read this; the panel never does."
    )
    rationale_image = forms.FileField(required=False, widget=forms.FileInput({"accept": "image/*"}))
    subject = forms.CharField(max_length=MAX_LABEL_LENGTH, help_text="Such as Number theory.")
    category = forms.ChoiceField(choices=[(name, name) for name in CATEGORIES])
    language = forms.RegexField(
        r"^[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})*\Z",
        max_length=MAX_LANGUAGE_LENGTH,
        required=False,
        strip=True,
        help_text="A code such as en, ko or pt-BR.",
        error_messages={"invalid": "Give the language’s code, such as en, ko or pt-BR."},
    )
    tags = Tags(rows=2, required=False, help_text="One to a line, such as “year: 2024”.")
    about_date = forms.DateField(
        required=False,
        input_formats=["%Y-%m-%d", "%Y-%m", "%Y"],
        widget=forms.DateInput(format="%Y-%m-%d"),
        label="Date that it is about",
        help_text="Such as 2024-03-31, 2024-03 or 2024. It places the question in drift reports.",
        error_messages={"invalid": "Write the date as 2024-03-31, 2024-03 or 2024."},
    )
    variant_of = forms.CharField(
        required=False,
        max_length=MAX_LABEL_LENGTH,
        help_text="If it rewords another question: the id on that one’s page.",
    )

    def __init__(self, *args: Any, revision: Revision | None = None, **options: Any) -> None:
        super().__init__(*args, **options)
        categories = dict.fromkeys([*CATEGORIES, *([revision.category] if revision else [])])
        self.fields["category"] = forms.ChoiceField(
            choices=[("", "Choose one"), *((name, name) for name in categories)]
        )
        # The images that the question will have. A browser forgets a file after a form error.
        self.images = {name: self._kept_image(name, revision) for name in IMAGE_FIELDS}
        if revision:
            typed = (name for name in QuestionForm.base_fields if name not in IMAGE_FIELDS)
            self.initial = {name: getattr(revision, name) for name in typed}
            if revision.question.author_id is None:  # An imported one may have come without.
                self.fields["rationale"].required = self.fields["subject"].required = False

    def _kept_image(self, name: str, revision: Revision | None) -> str:
        if forms.BooleanField().to_python(self.data.get(f"remove_{name}")):
            return ""
        try:
            return KEPT_IMAGE.unsign(str(self.data.get(f"kept_{name}")))
        except signing.BadSignature:
            return getattr(revision, name, "")

    @property
    def kept(self) -> dict[str, str]:
        return {field: KEPT_IMAGE.sign(name) for field, name in self.images.items() if name}

    @property
    def typed(self) -> dict[str, str]:
        """What it takes to show the editor again as it is now, errors and all."""
        names = {*self.fields, "based_on"} - {*IMAGE_FIELDS}
        values = {name: self.data.get(name, "").replace("\0", "") for name in names}
        for name in IMAGE_FIELDS:
            values[f"kept_{name}"] = self.kept.get(name, "")
            values[f"remove_{name}"] = "" if name in self.kept else "on"
        return values

    @property
    def readable(self) -> dict[str, Any]:
        """The values as far as they make sense, for a preview."""
        self.is_valid()
        values: dict[str, Any] = dict.fromkeys(self.fields, "") | {"tolerance": None}
        with suppress(forms.ValidationError):
            values["choices"] = self.fields["choices"].clean(self.data.get("choices"))
        return values | self.cleaned_data | self.images

    def clean_image(self) -> None:
        self._keep_upload("image")

    def clean_rationale_image(self) -> None:
        self._keep_upload("rationale_image")

    def _keep_upload(self, name: str) -> None:
        if upload := self.cleaned_data[name]:
            try:
                check_upload_size(upload.size)
                self.images[name] = store_image(clean_image(upload.read()))
            except InputError as error:
                raise forms.ValidationError(str(error)) from None

    def clean_subject(self) -> str:
        return " ".join(self.cleaned_data["subject"].split())

    def clean_choices(self) -> tuple[str, ...]:
        choices: tuple[str, ...] = self.cleaned_data["choices"]
        # A list, and what was stored before, mean what they say: "A. thaliana", "B. subtilis".
        is_stored = [*choices] == self.initial.get("choices")
        if not (is_stored or isinstance(self.data.get("choices"), list)):
            choices = without_letters(choices)
        if len(choices) == 1 or len(choices) > MAX_CHOICES:
            raise forms.ValidationError(f"Give from 2 to {MAX_CHOICES} choices, or none.")
        if len(set(choices)) < len(choices):
            raise forms.ValidationError("Two of the choices are the same.")
        return choices

    def clean(self) -> None:
        values = self.cleaned_data
        if not (choices := values.get("choices")):
            return
        if "answer" not in values:
            self.errors["answer"] = self.error_class(["Say which choice is right."])
            return
        if letter := letter_of(values["answer"], choices):
            values["answer"] = letter
        else:
            last = ascii_uppercase[len(choices) - 1]
            self.add_error("answer", f"Give the right choice's letter, from A to {last}.")
        if values.get("alternatives") or values.get("tolerance") is not None:
            self.add_error("alternatives", "Multiple choice has one right answer and no tolerance.")

    @property
    def content(self) -> Content:
        values = {name: self.cleaned_data[name] for name in QuestionForm.base_fields}
        values.update({field: load_image(name) for field, name in self.images.items()})
        return Content(**values)


class RevisionForm(QuestionForm):
    """A change through the API, which names what the editor keeps in hidden fields."""

    revision = forms.IntegerField(
        error_messages={"required": "Send the number of the revision that you have changed."}
    )
    remove_image = forms.BooleanField(required=False)
    remove_rationale_image = forms.BooleanField(required=False)


class TabForm(forms.Form):
    """Which autosave an editor writes to, which tab it is, and the version that it opened."""

    autosave = forms.UUIDField()
    tab = forms.UUIDField()
    seen = forms.CharField()

    @property
    def values(self) -> dict[str, Any]:
        self.is_valid()
        return {"autosave": uuid4(), "tab": uuid4(), "seen": "", **self.cleaned_data}


def without_letters(choices: tuple[str, ...]) -> tuple[str, ...]:
    """Drop "A. ", "B. " and so on where the author has typed them: we add our own."""
    labels = [LETTERED.match(choice) for choice in choices]
    letters = "".join(label[1].upper() if label else "?" for label in labels)
    if letters != ascii_uppercase[: len(choices)]:
        return choices
    return tuple(LETTERED.sub("", choice, count=1) for choice in choices)
