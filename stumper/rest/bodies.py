"""The API checks its input with the pages' own forms."""

import json
import re
from collections.abc import Collection, Mapping
from copy import copy
from typing import Any

from django import forms
from django.conf import settings
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.core.files.uploadedfile import UploadedFile
from django.http import QueryDict
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request

from stumper.errors import InputError
from stumper.rest.errors import TooLarge
from stumper.rest.routes import LARGEST_NUMBER
from stumper.web import Form

HALF_CHARACTER = re.compile("[\ud800-\udfff]")
WRITTEN_NUL = re.compile(r"(?<!\\)(\\\\)*\\u0000")
WHOLE_NUMBER = re.compile(f"(-?[0-9]{{1,{len(str(LARGEST_NUMBER))}}})?")


def _operation(request: Request) -> Any:
    return request.parser_context["view"].operations[request.method]


def form_of(request: Request, kept: Mapping[str, Any] | None = None, **options: Any) -> Any:
    """The route's form, holding a valid body. A field that was not sent has its `kept` value."""
    operation, body = _operation(request), _body(request)
    form = operation.form(data=_filled(operation.form, body, kept), files=request.FILES, **options)
    return _valid(form, body, [name for name in body if name not in operation.ignored])


def query_of(request: Request, **options: Any) -> Any:
    """The route's query form, holding valid parameters."""
    form_class = _operation(request).query
    form = form_class(data=_filled(form_class, request.GET), **options)
    return _valid(form, request.GET, form.fields.keys() & request.GET)


def defaults_of(form_class: type[forms.Form]) -> dict[str, Any]:
    """What a page's required boxes hold before anything is typed."""
    fields = form_class.base_fields.items()
    return {name: f.initial for name, f in fields if f.required and f.initial is not None}


def _filled(form_class: Any, sent: dict[str, Any], kept: Mapping[str, Any] | None = None) -> Any:
    values = copy(sent)
    for name, value in {**defaults_of(form_class), **(kept or {})}.items():
        values.setdefault(name, value() if callable(value) else value)
    return values


def _valid(form: Form, sent: dict[str, Any], names: Collection[str]) -> Form:
    problems = {
        name: [problem] for name in names if (problem := _misfit(form.fields.get(name), sent, name))
    }
    if problems or not form.is_valid():
        errors = problems or form.errors
        raise ValidationError({name: [*map(str, errors[name])] for name in errors})
    return form


def _body(request: Request) -> dict[str, Any]:
    try:
        body = request.data
        text = json.dumps(body, ensure_ascii=False, allow_nan=False, default=str)
    except RequestDataTooBig:
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        raise TooLarge(f"Without its files, the body must fit in {limit:,} bytes.") from None
    except (RecursionError, TooManyFieldsSent, TooManyFilesSent):
        raise InputError("The body has too many fields, or is nested too deeply.") from None
    except ValueError:
        raise InputError("The body holds a number that is too large to be stored.") from None
    if not isinstance(body, dict):
        raise InputError("The body must be a JSON object.")
    if HALF_CHARACTER.search(text):
        raise InputError("The body holds a lone surrogate: half of a character.")
    return body


def _misfit(field: forms.Field | None, body: dict[str, Any], name: str) -> str:
    """Forms expect what a browser sends. They would drop anything else, or store its repr."""
    value = body[name]
    if field is None:
        return "There is no such field."
    is_choosing = isinstance(field, forms.MultipleChoiceField | forms.ModelMultipleChoiceField)
    if isinstance(body, QueryDict) and len(body.getlist(name)) > 1 and not is_choosing:
        return "Send this field once. For a list, put one item on each line."
    if value is None:
        return ""
    if isinstance(field, forms.FileField):
        return "" if isinstance(value, UploadedFile) else "Send a file, as multipart/form-data."
    if WRITTEN_NUL.search(json.dumps(value, default=str)):
        return "Null characters are not allowed."
    if isinstance(field, forms.JSONField):
        return ""
    if isinstance(field, forms.BooleanField):
        return "" if str(value).lower() in ("true", "false") else "Send true or false."
    if isinstance(field, forms.FloatField | forms.DecimalField):
        is_number = type(value) is float or (type(value) is int and abs(value) <= LARGEST_NUMBER)
        return "" if is_number or isinstance(value, str) else "Send a number of ordinary size."
    if isinstance(field, forms.DateField | forms.DateTimeField):
        return "" if isinstance(value, str) else "Send a date as text, in quotes."
    if isinstance(value, dict) and getattr(field, "takes_object", False):
        return "" if all(type(item) in (str, int) for item in value.values()) else "Send text."
    takes_list = is_choosing or getattr(field, "takes_list", False)
    items = value if isinstance(value, list) and takes_list else [value]
    if isinstance(field, forms.IntegerField | forms.ModelChoiceField):
        is_whole = all(WHOLE_NUMBER.fullmatch(str(item).strip()) for item in items)
        return "" if is_whole else "Send a whole number of ordinary size."
    # A fraction is not taken as text: by now 1.10 has lost its last digit.
    return "" if all(type(item) in (str, int) for item in items) else "Send text, in quotes."
