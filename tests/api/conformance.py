"""Every answer that a test gets from the API is held against the schema."""

import re

from jsonschema import Draft202012Validator

from stumper.openapi.schema import document


def path_in_schema(route):
    return "/" + re.sub(r"<\w+:(\w+)>", lambda name: f"{{{name[1].replace('pk', 'id')}}}", route)


def check(response):
    method, status = response.request["REQUEST_METHOD"].lower(), response.status_code
    if status >= 400:
        schema = {"$ref": "#/components/schemas/Error"}
    else:
        operation = document()["paths"][path_in_schema(response.resolver_match.route)][method]
        content = operation["responses"][str(status)].get("content")
        if not content:
            assert response.content == b""
            return
        schema = content.get(response["Content-Type"].split(";")[0]) or content["image/*"]
        if (schema := schema["schema"]).get("format") == "binary" or response.streaming:
            return
    Draft202012Validator(schema | {"components": document()["components"]}).validate(
        response.json()
    )
