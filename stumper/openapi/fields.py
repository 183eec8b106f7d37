"""JSON Schema for what a Django form takes."""

from collections.abc import Sequence
from decimal import Decimal
from inspect import signature
from typing import Any

from django import forms
from django.db.models import ForeignKey, Model, QuerySet
from django.utils.text import capfirst, slugify

from stumper.accounts.models import Benchmark
from stumper.rest.bodies import defaults_of

Schema = dict[str, Any]
# The first that fits, so a subclass comes before its base.
KINDS: dict[Any, Schema] = {
    forms.FileField: {"type": "string", "format": "binary"},
    forms.BooleanField: {"type": "boolean"},
    forms.FloatField | forms.DecimalField: {"type": "number"},
    forms.IntegerField | forms.ModelChoiceField: {"type": "integer"},
    forms.DateTimeField: {"type": "string", "format": "date-time"},
    forms.DateField: {"type": "string", "format": "date"},
    forms.EmailField: {"type": "string", "format": "email"},
    forms.JSONField: {},
    forms.Field: {"type": "string"},
}
AS_THEY_ARE = forms.FileField | forms.JSONField  # No null for one; anything for the other.
LIMITS = {"min_value": "minimum", "max_value": "maximum", "max_length": "maxLength"}


def properties_of(form_class: type[forms.Form], *, nullable: bool = True) -> dict[str, Schema]:
    form, defaults = _blank(form_class), defaults_of(form_class)
    properties = {}
    for name, field in form.fields.items():
        # Choices that are made for each request come from the database, and may be secret.
        schema = _schema_of(field, form_class.base_fields.get(name))
        if words := _words_for(name, field):
            schema["description"] = words
        if name in defaults and not callable(defaults[name]):
            schema["default"] = defaults[name]
        if nullable and not field.required and not isinstance(field, AS_THEY_ARE):
            schema = or_null(schema)
        properties[name] = schema
    return properties


def required_in(form_class: type[forms.Form]) -> list[str]:
    fields, defaults = _blank(form_class).fields, defaults_of(form_class)
    return [name for name, field in fields.items() if field.required and name not in defaults]


def or_null(schema: Schema) -> Schema:
    if not isinstance(schema.get("type"), str):
        return {"anyOf": [schema, {"type": "null"}]}
    choices = {"enum": [*schema["enum"], None]} if "enum" in schema else {}
    return {**schema, "type": [schema["type"], "null"], **choices}


def _words_for(name: str, field: forms.Field) -> str:
    label = str(field.label or "")
    parts = ("" if slugify(label) == name.replace("_", "-") else label, str(field.help_text))
    return " ".join(capfirst(p) + ("" if p.endswith((".", "?")) else ".") for p in parts if p)


def _schema_of(field: forms.Field, declared: forms.Field | None) -> Schema:
    if getattr(field, "takes_object", False):
        return {"type": "object", "additionalProperties": {"type": "string"}}
    choices = _fixed_choices(declared)
    if isinstance(field, forms.MultipleChoiceField | forms.ModelMultipleChoiceField):
        return {"type": "array", "items": choices or {"type": "integer"}}
    if getattr(field, "takes_list", False):
        return {"type": "array", "items": {"type": "string"}}
    schema = next(schema for kind, schema in KINDS.items() if isinstance(field, kind))
    limits = {
        key: float(limit) if isinstance(limit, Decimal) else limit
        for name, key in LIMITS.items()
        if (limit := getattr(field, name, None)) is not None
    }
    return choices or {**schema, **limits}


def _fixed_choices(field: Any) -> Schema:
    if not isinstance(field, forms.ChoiceField) or isinstance(field, forms.ModelChoiceField):
        return {}
    values = [value for value, _ in field.choices if value != ""]  # type: ignore[union-attr,misc]
    return choice_of(values) if values else {}


def choice_of(values: Sequence[Any]) -> Schema:
    if all(isinstance(value, int) for value in values):
        return {"type": "integer", "enum": [*map(int, values)]}
    return {"type": "string", "enum": [*map(str, values)]}


def _blank(form_class: type[forms.Form]) -> forms.Form:
    """Many forms add fields when they are made, so make one, with stand-ins for what it needs."""
    needs = {
        name: _stand_in(parameter.annotation)
        for ancestor in reversed(form_class.__mro__)
        if "__init__" in vars(ancestor)
        for name, parameter in signature(vars(ancestor)["__init__"]).parameters.items()
        if parameter.annotation is not parameter.empty
        and parameter.default is parameter.empty
        and parameter.kind in (parameter.KEYWORD_ONLY, parameter.POSITIONAL_OR_KEYWORD)
    }
    return form_class(**needs)


def _stand_in(hint: Any) -> Any:
    if hint is QuerySet:
        return Benchmark.objects.none()
    if isinstance(hint, type) and issubclass(hint, Model):
        links = (field for field in hint._meta.fields if isinstance(field, ForeignKey))
        return hint(pk=0, **{link.name: link.related_model(pk=0) for link in links})
    return 1 if hint is int else ""
