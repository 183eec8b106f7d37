"""Boxes of several lines, for the forms of every app."""

import re
from typing import Any

from django import forms

from curation.content import MAX_LABEL_LENGTH, MAX_TAGS, MAX_TEXT_LENGTH


class TextArea(forms.CharField):
    def __init__(self, *, rows: int, **options: Any) -> None:
        widget = forms.Textarea({"rows": rows})
        super().__init__(max_length=MAX_TEXT_LENGTH, widget=widget, **options)

    def to_python(self, value: Any) -> str:
        return re.sub(r"\r\n?", "\n", super().to_python(value) or "")


class Lines(TextArea):
    """One item to a line. An indented line goes on with the item above it."""

    takes_list = True

    def prepare_value(self, value: Any) -> Any:
        return self.joined(value) if isinstance(value, list | tuple) else value

    def to_python(self, value: Any) -> str:
        return super().to_python(self.prepare_value(value))

    def clean(self, value: Any) -> tuple[str, ...]:
        if isinstance(value, list) and not all(str(item).strip() for item in value):
            # Dropping it would give the choices after it other letters.
            raise forms.ValidationError("One of the items is empty.")
        items = re.split(r"\n(?!    )", super().clean(value))
        return tuple(item.replace("\n    ", "\n").strip() for item in items if item.strip())

    @staticmethod
    def joined(items: list[Any] | tuple[Any, ...]) -> str:
        return "\n".join(str(item).strip().replace("\n", "\n    ") for item in items)


class Tags(TextArea):
    """One `name: value` to a line, or an object."""

    takes_object = True

    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, dict):
            return "\n".join(" ".join(f"{name}: {text}".split()) for name, text in value.items())
        return value

    def clean(self, value: Any) -> dict[str, str]:
        lines = super().clean(self.prepare_value(value)).splitlines()
        pairs = [[part.strip() for part in line.split(":", 1)] for line in lines if line.strip()]
        if any(len(pair) < 2 or not all(pair) for pair in pairs):
            raise forms.ValidationError("Write each tag as a name, a colon and a value.")
        tags = {name.lower(): text for name, text in pairs}
        if len(tags) < len(pairs):
            raise forms.ValidationError("Two of the tags have the same name.")
        if len(tags) > MAX_TAGS or any(len(line) > MAX_LABEL_LENGTH for line in lines):
            limits = f"{MAX_TAGS} tags, of up to {MAX_LABEL_LENGTH} characters each"
            raise forms.ValidationError(f"Give at most {limits}.")
        return tags
