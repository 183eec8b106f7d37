"""Every error is `{"detail": message}`, with `fields` too when named fields are at fault."""

from typing import Annotated, Any, NotRequired, TypedDict

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.views import defaults
from rest_framework.exceptions import APIException, NotFound, ValidationError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from stumper.errors import InputError


class Error(TypedDict):
    detail: str
    fields: NotRequired[Annotated[dict[str, list[str]], "What is wrong with each named field."]]


class TooLarge(APIException):
    status_code = 413


def error_response(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, InputError):
        return Response({"detail": str(error)}, status=400)
    # One wording for all that is hidden or missing.
    response = exception_handler(NotFound() if isinstance(error, Http404) else error, context)
    if response is not None and isinstance(error, ValidationError):
        response.data = {"detail": "Some fields are not valid.", "fields": response.data}
    return response


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path.startswith("/api/"):
        detail = "The request cannot be read, or names a host that this site does not serve."
        return JsonResponse({"detail": detail}, status=400)
    return defaults.bad_request(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": "The server failed. Its log has the cause."}, status=500)
    return defaults.server_error(request)
