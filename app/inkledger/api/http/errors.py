"""Turns every refusal into one JSON shape."""

from collections.abc import Mapping
from typing import Any

import msgspec
from fastapi import Request, Response
from starlette.exceptions import HTTPException
from starlette.types import Scope

from inkledger.api.http.context import service_of
from inkledger.api.http.openapi import json_response, json_response_of
from inkledger.errors import BusyError, InkledgerError, LimitError, ModelError, Question


class Problem(msgspec.Struct, omit_defaults=True):
    """`row` counts from 0. `option` and `choices` say what would settle an ambiguity."""

    message: str
    row: int | None = None
    field: str | None = None
    option: str | None = None
    choices: list[str] = []
    questions: list[Question] = []


class Refusal(msgspec.Struct):
    error: Problem


class InferenceRefusal(msgspec.Struct):
    error: str


def refusals(shape: type, invalid: int) -> dict[int | str, dict[str, Any]]:
    reasons = {
        401: "The server wants an API key",
        408: "The upload stalled",
        413: "The input is past a limit",
        415: "The body is of a type that this route does not read",
        invalid: "The input is not valid",
        503: "The server is busy: try again after `Retry-After` seconds",
    }
    return {status: json_response_of(shape, reason) for status, reason in reasons.items()}


REFUSALS = refusals(Refusal, invalid=422)


def route_path(scope: Scope) -> str:
    """The path below the prefix, whether or not a proxy has taken the prefix off."""
    path: str = scope["path"]
    prefix = scope.get("root_path")
    return path.removeprefix(prefix) if prefix and f"{path}/".startswith(f"{prefix}/") else path


def refuse(
    scope: Scope, status: int, problem: Problem, headers: Mapping[str, str] | None = None
) -> Response:
    if f"{route_path(scope)}/".startswith("/v2/"):
        status = 400 if status == 422 else status
        return json_response(InferenceRefusal(problem.message), status, headers)
    return json_response(Refusal(problem), status, headers)


async def refuse_input(request: Request, error: InkledgerError) -> Response:
    if isinstance(error, ModelError):
        raise error  # The server's fault, and its message names the server's files.
    # A file's name can hold bytes that are no text in any encoding.
    message = str(error).encode(errors="replace").decode()
    problem = Problem(message, error.row, error.field, error.option, error.choices, error.questions)
    return refuse(request.scope, 413 if isinstance(error, LimitError) else 422, problem)


async def refuse_request(request: Request, error: HTTPException) -> Response:
    return refuse(request.scope, error.status_code, Problem(error.detail), error.headers)


async def refuse_busy(request: Request, error: BusyError) -> Response:
    await service_of(request).queues.turn_to_refuse()
    return refuse(request.scope, 503, Problem(str(error)), {"Retry-After": "1"})


HANDLERS: dict[Any, Any] = {
    BusyError: refuse_busy,
    InkledgerError: refuse_input,
    HTTPException: refuse_request,
}
