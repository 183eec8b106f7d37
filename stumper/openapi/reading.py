"""The schema in words, for the documentation pages."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from stumper.openapi.fields import Schema
from stumper.openapi.schema import JSON, document

NAMES = {
    "string": "text",
    "binary": "file",
    "date-time": "date and time",
    "email": "e-mail address",
}
LIMITS = {"minimum": "from {:,}", "maximum": "up to {:,}", "maxLength": "up to {:,} characters"}


class Kind(NamedTuple):
    """Such as "list of ", then a shape to link to, then " or null"."""

    before: str
    shape: str = ""
    after: str = ""


class Field(NamedTuple):
    name: str
    kind: Kind
    is_required: bool
    description: str


def kind_of(schema: Schema) -> Kind:
    if "anyOf" in schema:
        return kind_of(schema["anyOf"][0])._replace(after=" or null")
    if "$ref" in schema:
        return Kind("", schema["$ref"].rpartition("/")[2])
    types = schema.get("type", "any JSON")
    name, after = (types[0], " or null") if isinstance(types, list) else (types, "")
    if "previous" in schema.get("properties", ()):
        lead, inner = "page of ", schema["properties"]["results"]["items"]
    elif name == "array":
        lead, inner = "list of ", schema["items"]
    elif schema.get("additionalProperties"):
        lead, inner = "object of ", schema["additionalProperties"]
    elif "enum" in schema:
        return Kind(" | ".join(str(each) for each in schema["enum"] if each is not None), "", after)
    else:
        name = str(schema.get("format", name))
        limits = [words.format(schema[key]) for key, words in LIMITS.items() if key in schema]
        return Kind(" ".join([NAMES.get(name, name), *limits]), "", after)
    within = kind_of(inner)
    return Kind(lead + within.before, within.shape, after)


def fields_of(schema: Schema, *, is_sent: bool = False) -> list[Field]:
    """What may be left out of a request may also be null, which goes without saying."""
    return [
        Field(
            name,
            kind_of(each)._replace(after="") if is_sent else kind_of(each),
            is_sent and name in schema.get("required", ()),
            each.get("description", "")
            + (f" By default {each['default']}." if "default" in each else ""),
        )
        for name, each in schema.get("properties", {}).items()
    ]


def routes() -> Iterator[dict[str, Any]]:
    for path, methods in document()["paths"].items():
        for method, operation in methods.items():
            bodies = operation.get("requestBody", {}).get("content", {})
            body = [*bodies.values()][-1]["schema"] if bodies else {}  # The last has any files.
            # Ids and slugs in the path need no words, but a choice of names does.
            given = [
                each
                for each in operation.get("parameters", ())
                if each["in"] == "query" or "enum" in each["schema"]
                if each["name"] not in ("cursor", "page_size")
            ]
            parameters = {
                "properties": {each["name"]: each["schema"] for each in given},
                "required": [each["name"] for each in given if each.get("required")],
            }
            yield {
                **operation,
                "method": method.upper(),
                "path": path,
                "parameters": fields_of(parameters, is_sent=True),
                "body": fields_of(body, is_sent=True),
                "answers": [
                    (status, _answer(response.get("content", {})))
                    for status, response in operation["responses"].items()
                    if status.startswith("2")
                ],
            }


def _answer(content: Schema) -> Kind:
    if [*content] == [JSON]:
        return kind_of(content[JSON]["schema"])
    return Kind(f"a file: {', '.join(content)}" if content else "nothing")


def shapes_named(names: list[str]) -> list[dict[str, Any]]:
    """Those, and all that they refer to."""
    names, shapes = [*dict.fromkeys(filter(None, names))], []
    for name in names:
        schema = document()["components"]["schemas"][name]
        fields = fields_of(schema)
        names += sorted({field.kind.shape for field in fields} - {"", *names})
        shapes.append({"name": name, "description": schema.get("description"), "fields": fields})
    return shapes
