"""What the API views of every app share."""

from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet
from rest_framework.exceptions import ValidationError
from rest_framework.pagination import CursorPagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import exception_handler

from stumper.errors import InputError
from stumper.web import Form


class Pages(CursorPagination):
    ordering = "pk"
    page_size = 100


def page_of(request: Request, rows: QuerySet, describe: Callable[[Any], Any]) -> Response:
    pages = Pages()
    page = pages.paginate_queryset(rows, request) or []
    return pages.get_paginated_response([describe(row) for row in page])


def valid_form(form_class: type[Form], request: Request, **options: Any) -> Form:
    """The API checks its input with the pages' own forms."""
    if not isinstance(request.data, dict):
        raise InputError("The body must be a JSON object.")
    form = form_class(data=request.data, files=request.FILES, **options)
    if not form.is_valid():
        raise ValidationError({name: [*map(str, errors)] for name, errors in form.errors.items()})
    return form


def error_response(error: Exception, context: dict[str, Any]) -> Response | None:
    """Every error is `{"detail": message}`, with `fields` too when named fields are at fault."""
    if isinstance(error, InputError):
        return Response({"detail": str(error)}, status=400)
    response = exception_handler(error, context)
    if response is not None and isinstance(error, ValidationError):
        response.data = {"detail": "Some fields are not valid.", "fields": response.data}
    return response
