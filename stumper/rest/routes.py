"""Declaring a route once, for the server and for the schema."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from django.forms import Form
from django.http import Http404, HttpResponseBase
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.views import APIView

from stumper.errors import InputError

View = Callable[..., HttpResponseBase]
LARGEST_NUMBER = 10**18 - 1  # Databases refuse what does not fit in 64 bits.


@dataclass(frozen=True)
class Operation:
    method: str
    summary: str  # {} stands for the path's last word.
    form: type[Form] | None = None
    gives: Any = dict  # See shapes.py. None is an empty answer, with status 204.
    query: type[Form] | Mapping[str, Any] | None = None  # Or names, with words or choices.
    status: int = 200
    others: Mapping[int, Any] = field(default_factory=dict)  # Other successes, by status.
    ignored: Collection[str] = ()  # Read-only fields, so that what was read can be sent back.
    needs: Collection[str] | None = None  # If the view fills in others that the form requires.
    notes: str = ""

    @property
    def success(self) -> int:
        return 204 if self.gives is None else self.status


def get(summary: str, gives: Any = dict, **more: Any) -> Operation:
    return Operation("GET", summary, None, gives, **more)


def _writing(method: str) -> Callable[..., Operation]:
    return lambda *values, **more: Operation(method, *values, **more)


post, put, patch, delete = map(_writing, ("POST", "PUT", "PATCH", "DELETE"))


class Route(APIView):
    operations: Mapping[str, Operation]
    view: View

    def answer(self, request: Request, **arguments: Any) -> HttpResponseBase:
        if any(type(value) is int and value > LARGEST_NUMBER for value in arguments.values()):
            raise Http404
        if any("\0" in value for _, values in request.GET.lists() for value in values):
            raise InputError("The query holds a NUL character.")
        response = type(self).view(request, **arguments)
        if response.status_code == 200:
            response.status_code = self.operations[str(request.method)].success
        return response


def route(*operations: Operation) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        methods = [each.method.lower() for each in operations]
        members = {
            **dict.fromkeys(methods, Route.answer),
            "http_method_names": methods,
            "operations": {each.method: each for each in operations},
            "view": view,
        }
        made: type[Route] = type(view.__name__, (Route,), members)
        return made.as_view()

    return decorate


class Missing(APIView):
    """Without this, a POST that lacks its final slash would be redirected into a GET."""

    def http_method_not_allowed(self, *args: Any, **options: Any) -> Any:
        raise NotFound("There is no such route. Every path ends in a slash.")

    http_method_names = []


no_such_route = Missing.as_view()
