import json
from pathlib import Path
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from curation.forms.fields import Lines, TextArea
from curation.question_files import Columns, LabelTask
from stumper.errors import InputError
from stumper.inference.problems import digest
from stumper.tables import SUFFIXES

MAX_FILE_BYTES = 500 * 1024 * 1024
TOO_LARGE = f"The file is larger than {MAX_FILE_BYTES >> 20} MB. Split it, or use the command line."
ENDINGS = (*SUFFIXES, ".zip")
COLUMN_PREFIX = "column:"

# What a column can be used as. The keys are question_files.FIELDS.
USES = {
    "question": "Question",
    "answer": "Answer",
    "id": "Id",
    "choices": "Choices",
    "rationale": "Rationale",
    "image": "Image",
    "subject": "Subject",
    "category": "Category",
    "language": "Language",
    "date": "Date that it is about",
    "date_day_first": "Date, as day/month/year",
    "date_month_first": "Date, as month/day/year",
    "variant_of": "Its original’s id",
    "task_instruction": "Instruction for a label task",
    "tag": "A tag of this name",
    "tags": "Tags, as a JSON object",
    "author_name": "Author’s name",
    "context": "Text before the question",
    "image_description": "Image’s description",
    "rationale_image": "Rationale’s image",
    "answer_letter": "Answer, as a choice’s letter",
    "answer_text": "Answer, as a choice’s text",
    "answer_from_0": "Answer, as a position from 0",
    "answer_from_1": "Answer, as a position from 1",
    "answer_index": "Answer, as a position",
    "answers": "Answers, of which any is right",
    "alternatives": "Other right answers",
    "wrong_answers": "Wrong choices",
    "answer_type": "Answer type",
    "unit": "Answer’s unit",
    "tolerance": "Tolerance",
    "field": "Discipline",
    "metadata": "Metadata with a subject",
    "ignore": "Leave out",
}


class UploadForm(forms.Form):
    file = forms.FileField(
        max_length=255,
        help_text="CSV, TSV, Excel, JSON, JSON Lines or Parquet; or a zip of one with its images. "
        f"Up to {MAX_FILE_BYTES >> 20} MB.",
        widget=forms.FileInput(
            {
                "accept": ",".join(ENDINGS),
                "data-max-bytes": MAX_FILE_BYTES,
                "data-too-large": TOO_LARGE,
            }
        ),
    )

    def clean_file(self) -> UploadedFile:
        file: UploadedFile = self.cleaned_data["file"]
        if (file.size or 0) > MAX_FILE_BYTES:
            raise forms.ValidationError(TOO_LARGE)
        if Path(file.name or "").suffix.lower() not in ENDINGS:
            raise forms.ValidationError(f"The file’s name must end in one of {', '.join(ENDINGS)}.")
        return file


class OptionsForm(forms.Form):
    accepted = forms.BooleanField(
        required=False,
        label="Enter them as accepted",
        help_text="They skip screening and review, and are marked as imported. Otherwise: drafts.",
    )
    update = forms.BooleanField(
        required=False,
        label="Update questions that have changed",
        help_text="A row whose id is here already becomes that question’s new revision.",
    )
    instruction = TextArea(
        rows=2, required=False, help_text="It goes before every text, such as “Is this hateful?”"
    )
    classes = Lines(
        rows=3,
        required=False,
        help_text="One to a line. Where the file has codes, write such as 1=hateful.",
    )

    @property
    def task(self) -> LabelTask:
        self.is_valid()
        given = getattr(self, "cleaned_data", {})
        return LabelTask(given.get("instruction", ""), given.get("classes", ()))

    @property
    def options(self) -> dict[str, bool]:
        return {name: bool(self[name].value()) for name in ("accepted", "update")}


class PreviewForm(OptionsForm):
    """It also has a select for each of the file's columns, which is empty unless overruled."""

    @property
    def chosen(self) -> dict[str, str]:
        return {
            name.removeprefix(COLUMN_PREFIX): use
            for name, use in self.data.items()
            if name.startswith(COLUMN_PREFIX) and use in USES
        }

    @property
    def columns(self) -> list[tuple[str, str]]:
        return [(use, column) for column, use in self.chosen.items()]

    @property
    def fingerprint(self) -> str:
        return digest(json.dumps([self.options, self.chosen, vars(self.task)], sort_keys=True))

    def selects(self, recognised: dict[str, str]) -> list[dict[str, Any]]:
        posted = [n.removeprefix(COLUMN_PREFIX) for n in self.data if n.startswith(COLUMN_PREFIX)]
        chosen = self.chosen
        return [
            {
                "column": column,
                "name": COLUMN_PREFIX + column,
                "chosen": chosen.get(column),
                "recognised": USES.get(recognised.get(column, "")),
            }
            for column in recognised or posted
        ]


class ApiImportForm(UploadForm, OptionsForm):
    dry_run = forms.BooleanField(required=False)
    columns = forms.CharField(required=False)

    def clean_columns(self) -> list[tuple[str, str]]:
        lines = [line.partition("=") for line in self.cleaned_data["columns"].splitlines() if line]
        if not all(equals for _, equals, _ in lines):
            raise forms.ValidationError("Write FIELD=COLUMN, one on each line.")
        pairs = [(field, column.strip()) for field, _, column in lines]
        try:
            Columns(pairs)
        except InputError as error:
            raise forms.ValidationError(str(error)) from None
        return pairs
