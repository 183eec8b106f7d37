"""The OpenAPI document, from what each route declares."""

import re
from collections.abc import Mapping
from functools import cache
from importlib.metadata import version
from threading import Lock
from typing import Any, get_origin

from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import ResolvedComponent
from drf_spectacular.settings import patched_settings
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse

from stumper.accounts.models import Role
from stumper.openapi.fields import Schema, choice_of, properties_of, required_in
from stumper.openapi.shapes import Shapes
from stumper.openapi.topics import short, topic_of
from stumper.rest import File, Page
from stumper.rest.errors import Error
from stumper.rest.pages import LARGEST_SIZE, USUAL_SIZE
from stumper.rest.routes import Operation

JSON, MULTIPART = "application/json", "multipart/form-data"
BYTES = {"type": "string", "format": "binary"}
SETTINGS = {
    "TITLE": "Stumper",
    "DESCRIPTION": "Send a token from your account as `Authorization: Bearer TOKEN`.",
    "VERSION": version("stumper"),
    "OAS_VERSION": "3.1.0",
    "SCHEMA_COERCE_PATH_PK_SUFFIX": True,
    "POSTPROCESSING_HOOKS": [],
    "SORT_OPERATIONS": False,
    "SORT_OPERATION_PARAMETERS": False,
}
PAGING: dict[str, Schema] = {
    "cursor": {"type": "string", "description": "As found in `next` or `previous`."},
    "page_size": {"type": "integer", "minimum": 1, "maximum": LARGEST_SIZE, "default": USUAL_SIZE},
}
GENERATING = Lock()  # The generator's settings are global.


class RouteSchema(AutoSchema):
    view: Any

    @property
    def operation(self) -> Operation:
        found: Operation = self.view.operations[self.method]
        return found

    def get_operation_id(self) -> str:
        place = "benchmark_" if "{slug}" in self.path else ""
        return "_".join(re.findall(r"[a-z]+", f"{self.method.lower()} {place}{short(self.path)}"))

    def get_summary(self) -> str:
        words = self.operation.summary.format(self.path.split("/")[-2].replace("_", " "))
        return words[0].upper() + words[1:]

    def get_description(self) -> str:  # type: ignore[override]
        """A note that says whom the route is for is narrower than the view's own check."""
        notes, roles = self.operation.notes, getattr(self.view.view, "roles", ())
        if notes.startswith("For ") or not roles:
            return notes
        whom = " and ".join(f"{Role(r).label.lower()}s" if r in Role.values else r for r in roles)
        return f"For {whom}. {notes}".strip()

    def get_tags(self) -> list[str]:
        return [topic_of(self.path)]

    def get_override_parameters(self) -> list[Any]:
        query, gives = self.operation.query or {}, self.operation.gives
        if isinstance(query, Mapping):
            required = []
            schemas = {name: _described(meaning) for name, meaning in query.items()}
        else:
            schemas, required = properties_of(query, nullable=False), required_in(query)
        if get_origin(gives) is Page:
            schemas |= PAGING
        parameters = [
            OpenApiParameter(name, schema, required=name in required)
            for name, schema in schemas.items()
        ]
        if isinstance(gives, File) and gives.names:
            parameters.append(OpenApiParameter("name", choice_of([*gives.names]), "path"))
        return parameters

    def _get_request_body(self, direction: Any = "request") -> Schema | None:
        """The generator's own takes serializers, and allows no body with DELETE."""
        if not (form := self.operation.form):
            return None
        properties, required = properties_of(form), self.operation.needs
        if required is None:
            required = [] if self.method == "PATCH" else required_in(form)
        files = {name for name, each in properties.items() if each.get("format") == "binary"}
        whole = {
            "type": "object",
            "properties": properties,
            "required": [*required],
            "additionalProperties": bool(self.operation.ignored),
        }
        bodies = {MULTIPART: whole} if files else {}
        if files.isdisjoint(required):
            plain = {name: each for name, each in properties.items() if name not in files}
            bodies = {JSON: whole | {"properties": plain}, **bodies}
        content = {media_type: {"schema": body} for media_type, body in bodies.items()}
        return {"content": content, "required": bool(required)}

    def get_response_serializers(self) -> Any:
        shapes, operation = Shapes(self._refer), self.operation
        error = OpenApiResponse(shapes.of(Error), "Nothing was changed.")
        responses: dict[Any, Any] = {}
        for status, gives in {operation.success: operation.gives, **operation.others}.items():
            if isinstance(gives, File):
                for media_type in gives.media_types:
                    file = {"type": "object"} if media_type == JSON else BYTES
                    responses[status, media_type] = OpenApiResponse({**file}, "A file.")
            else:
                responses[status] = gives and OpenApiResponse(shapes.of(gives))
        return responses | {"4XX": error, "5XX": OpenApiResponse(error.response, "It failed.")}

    def _refer(self, name: str, shape: type, schema: Schema) -> Schema:
        component = ResolvedComponent(name, ResolvedComponent.SCHEMA, schema, shape)
        self.registry.register_on_missing(component)
        return dict(component.ref)


def _described(meaning: Any) -> Schema:
    is_words = isinstance(meaning, str)
    return {"type": "string", "description": meaning} if is_words else choice_of([*meaning])


class Generator(SchemaGenerator):
    def create_view(self, callback: Any, method: str, request: Any = None) -> Any:
        view = super().create_view(callback, method, request)
        self._set_schema_to_view(view, RouteSchema())
        return view


@cache
def document() -> Schema:
    with GENERATING, patched_settings(SETTINGS):
        made: Schema = Generator().get_schema(public=True)
        return made
