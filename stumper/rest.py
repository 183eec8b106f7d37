"""What the API views of every app share."""

import json
import re
from collections.abc import Callable, Collection
from typing import Any

from django import forms
from django.conf import settings
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.core.files.uploadedfile import UploadedFile
from django.db.models import QuerySet
from django.http import Http404, QueryDict
from rest_framework.decorators import api_view
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.pagination import Cursor, CursorPagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import exception_handler

from stumper.errors import InputError
from stumper.web import Form

HALF_CHARACTER = re.compile("[\ud800-\udfff]")


class Pages(CursorPagination):
    ordering = "pk"
    page_size = 100

    def decode_cursor(self, request: Request) -> Cursor | None:
        cursor = super().decode_cursor(request)
        position = cursor.position if cursor else None
        if position is not None and not re.fullmatch("[0-9]{1,18}", str(position)):
            raise NotFound(self.invalid_cursor_message)
        return cursor


@api_view(["GET", "POST", "PUT", "PATCH", "DELETE"])
def no_such_route(request: Request) -> Response:
    """Without this, a POST that lacks its final slash would be redirected into a GET."""
    raise NotFound("There is no such route. Every path ends in a slash.")


def page_of(request: Request, rows: QuerySet, describe: Callable[[Any], Any]) -> Response:
    pages = Pages()
    page = pages.paginate_queryset(rows, request) or []
    return pages.get_paginated_response([describe(row) for row in page])


def valid_form(
    form_class: type[Form], request: Request, *, ignored: Collection[str] = (), **options: Any
) -> Form:
    """The API checks its input with the pages' own forms. `ignored` names read-only fields."""
    body = _body(request)
    form = form_class(data=body, files=request.FILES, **options)
    problems = {
        name: [problem]
        for name in body
        if name not in ignored and (problem := _misfit(form.fields.get(name), body, name))
    }
    if problems or not form.is_valid():
        errors = problems or form.errors
        raise ValidationError({name: [*map(str, errors[name])] for name in errors})
    return form


def _body(request: Request) -> dict[str, Any]:
    try:
        body = request.data
        is_broken = HALF_CHARACTER.search(json.dumps(body, ensure_ascii=False, default=str))
    except RequestDataTooBig:
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        raise InputError(f"Without its files, the body must fit in {limit:,} bytes.") from None
    except (RecursionError, TooManyFieldsSent, TooManyFilesSent):
        raise InputError("The body has too many fields, or is nested too deeply.") from None
    if not isinstance(body, dict):
        raise InputError("The body must be a JSON object.")
    if is_broken:
        raise InputError("The body holds a lone surrogate: half of a character.")
    return body


def _misfit(field: forms.Field | None, body: dict[str, Any], name: str) -> str:
    """Forms expect what a browser sends. They would drop anything else, or store its repr."""
    value = body[name]
    if field is None:
        return "There is no such field."
    if isinstance(body, QueryDict) and len(body.getlist(name)) > 1:
        return "Send this field once. For a list, put one item on each line."
    if value is None:
        return ""
    if isinstance(field, forms.FileField):
        return "" if isinstance(value, UploadedFile) else "Send a file, as multipart/form-data."
    if isinstance(field, forms.BooleanField):
        return "" if str(value).lower() in ("true", "false") else "Send true or false."
    if isinstance(field, forms.FloatField | forms.DecimalField):
        is_number = type(value) is float or (type(value) is int and abs(value) < 2**63)
        return "" if is_number or isinstance(value, str) else "Send a number of ordinary size."
    if isinstance(field, forms.IntegerField | forms.ModelChoiceField):
        return "" if type(value) in (str, int) else "Send a whole number."
    if isinstance(value, dict) and getattr(field, "takes_object", False):
        return "" if all(type(item) in (str, int) for item in value.values()) else "Send text."
    # A fraction is not taken as text: by now 1.10 has lost its last digit.
    items = value if isinstance(value, list) and getattr(field, "takes_list", False) else [value]
    return "" if all(type(item) in (str, int) for item in items) else "Send text, in quotes."


def error_response(error: Exception, context: dict[str, Any]) -> Response | None:
    """Every error is `{"detail": message}`, with `fields` too when named fields are at fault."""
    if isinstance(error, InputError):
        return Response({"detail": str(error)}, status=400)
    # One wording for all that is hidden or missing.
    response = exception_handler(NotFound() if isinstance(error, Http404) else error, context)
    if response is not None and isinstance(error, ValidationError):
        response.data = {"detail": "Some fields are not valid.", "fields": response.data}
    return response
