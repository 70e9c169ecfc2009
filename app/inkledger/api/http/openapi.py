"""Joins msgspec, which parses and writes JSON here for speed, to FastAPI's OpenAPI document."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import msgspec
from fastapi import FastAPI, Response
from fastapi.routing import APIRoute

from inkledger.catalog import Model

JSON = "application/json"
FILE = {"type": "string", "format": "binary"}


class DirectRoute(APIRoute):
    """Its endpoint takes the request alone and parses it itself, so `Dispatch` can call it."""


def json_response(
    content: object, status: int = 200, headers: Mapping[str, str] | None = None
) -> Response:
    return Response(msgspec.json.encode(content), status, headers, JSON)


def model_headers(model: Model[Any]) -> dict[str, str]:
    """Names the model in a response that is not JSON."""
    return {"X-Model-Name": model.name, "X-Model-Version": model.version}


def schema_of(shape: Any) -> dict[str, Any]:
    """The JSON schema of a type, with the structs that it uses written in place."""
    (schema,), named = msgspec.json.schema_components([shape], ref_template="{name}")

    def expand(node: Any) -> Any:
        if isinstance(node, list):
            return [expand(item) for item in node]
        if not isinstance(node, dict):
            return node
        if "$ref" in node:
            return expand(named[node["$ref"]])
        if "prefixItems" in node:  # Few client generators read tuples.
            return {"type": "array", "items": {"anyOf": expand(node["prefixItems"])}}
        return {key: expand(value) for key, value in node.items()}

    return dict(expand(schema))


def json_response_of(shape: Any, description: str = "Success") -> dict[str, Any]:
    return {"description": description, "content": {JSON: {"schema": schema_of(shape)}}}


def query_parameters_of(options: type[msgspec.Struct]) -> list[dict[str, Any]]:
    parameters = []
    for name, schema in schema_of(options)["properties"].items():
        del schema["default"]  # Each one means "off", which a request says by leaving it out.
        meaning = schema.pop("description")
        parameters.append({"name": name, "in": "query", "description": meaning, "schema": schema})
    return parameters


def complete_document(app: FastAPI, *, needs_key: bool) -> None:
    """Add what the routes cannot say for themselves."""
    describe_routes = app.openapi

    @cache
    def document() -> dict[str, Any]:
        # A relative address holds behind any proxy, under any prefix.
        whole: dict[str, Any] = describe_routes() | {"servers": [{"url": "."}]}
        if needs_key:
            scheme = {"key": {"type": "http", "scheme": "bearer"}}
            whole.setdefault("components", {})["securitySchemes"] = scheme
            whole["security"] = [{"key": []}]
        return whole

    app.openapi = document  # type: ignore[method-assign]
