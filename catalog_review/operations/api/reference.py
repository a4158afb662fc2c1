"""The OpenAPI description, laid out for reading."""

from typing import Any

from django.urls import reverse

from catalog_review.operations.api.endpoints import api

Json = dict[str, Any]


def description() -> Json:
    return api.get_openapi_schema(path_prefix=reverse("api:reference") + "v1/")


def operations(openapi: Json) -> list[Json]:
    return [
        {
            "method": method.upper(),
            "path": path,
            "description": operation["description"],
            "rows": [
                _row(parameter["name"], parameter["schema"], parameter["required"])
                for parameter in operation["parameters"]
                if parameter["in"] == "query"
            ],
            "takes": _content_type(operation.get("requestBody", {})),
            "gives": _content_type(next(iter(operation["responses"].values()))),
        }
        for path, methods in openapi["paths"].items()
        for method, operation in methods.items()
    ]


def shapes(openapi: Json) -> list[Json]:
    return [
        {
            "name": name,
            "values": schema.get("enum", []),
            "rows": [
                _row(key, value, key in schema.get("required", ()))
                for key, value in schema.get("properties", {}).items()
            ],
        }
        for name, schema in sorted(openapi["components"]["schemas"].items())
    ]


def _row(name: str, schema: Json, required: bool) -> Json:
    note = schema.get("description", "")
    return {"name": name, "type": _type(schema), "required": required, "note": note}


def _content_type(part: Json) -> str:
    return ", ".join(
        _type(content["schema"]) if "json" in media else media
        for media, content in part.get("content", {}).items()
    )


def _type(schema: Json) -> str:
    if "$ref" in schema:
        return schema["$ref"].rpartition("/")[2]
    if options := schema.get("anyOf") or schema.get("allOf"):
        return " or ".join(map(_type, options))
    if "enum" in schema:
        return " or ".join(schema["enum"])
    return f"list of {_type(schema['items'])}" if "items" in schema else schema.get("type", "any")
