"""JSON Schema for what a route gives. `stumper.rest.shapes` says how that is written down."""

from collections.abc import Callable
from datetime import date, datetime
from enum import Enum
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NotRequired, Union, get_args, get_origin, get_type_hints

from django import forms

from stumper.openapi.fields import Schema, choice_of, or_null, properties_of
from stumper.rest import Page

PLAIN: dict[Any, Schema] = {
    Any: {},
    dict: {"type": "object"},
    bool: {"type": "boolean"},
    int: {"type": "integer"},
    float: {"type": "number"},
    str: {"type": "string"},
    date: {"type": "string", "format": "date"},
    datetime: {"type": "string", "format": "date-time"},
}


class Shapes:
    def __init__(self, refer: Callable[[str, type, Schema], Schema]) -> None:
        self.refer = refer  # Files a schema under a name, and gives a reference to it.

    def of(self, hint: Any) -> Schema:
        origin, parts = get_origin(hint), get_args(hint)
        if origin is Annotated:
            return {**self.of(parts[0]), "description": parts[1]}
        if origin is NotRequired:
            return self.of(parts[0])
        if origin in (Union, UnionType):
            [only] = set(parts) - {NoneType}
            return or_null(self.of(only))
        if origin is Literal:
            return choice_of(parts)
        if origin is list:
            return {"type": "array", "items": self.of(parts[0])}
        if origin is tuple:
            size = {"minItems": len(parts), "maxItems": len(parts)}
            return {"type": "array", "items": self.of(parts[0]), **size}
        if origin is dict:
            return {"type": "object", "additionalProperties": self.of(parts[1])}
        if origin is Page:
            link = self.of(str | None)
            rows = {"type": "array", "items": self.of(parts[0])}
            return _object({"next": link, "previous": link, "results": rows})
        if hint in PLAIN:
            return {**PLAIN[hint]}
        if issubclass(hint, Enum):
            return choice_of([each.value for each in hint])
        return self._form(hint) if issubclass(hint, forms.BaseForm) else self._record(hint)

    def _record(self, shape: type) -> Schema:
        hints = get_type_hints(shape, include_extras=True)
        optional = [name for name, hint in hints.items() if get_origin(hint) is NotRequired]
        schema = _object({name: self.of(hint) for name, hint in hints.items()}, *optional)
        # A dataclass without a docstring is given its signature as one.
        if shape.__doc__ and not shape.__doc__.startswith(f"{shape.__name__}("):
            schema["description"] = " ".join(shape.__doc__.split())
        return self.refer(shape.__name__, shape, schema)

    def _form(self, form_class: Any) -> Schema:
        properties = properties_of(form_class)
        if issubclass(form_class, forms.ModelForm):
            properties = {"id": {"type": "integer"}, **properties}
        name = form_class.__name__.removesuffix("Form") + "Settings"
        return self.refer(name, form_class, {"type": "object", "properties": properties})


def _object(properties: dict[str, Schema], *optional: str) -> Schema:
    required = [name for name in properties if name not in optional]
    return {"type": "object", "properties": properties, "required": required}
