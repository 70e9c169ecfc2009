"""The Open Inference Protocol, version 2, over REST."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

import msgspec
from fastapi import APIRouter, Request, Response
from starlette.exceptions import HTTPException

from inkledger.api.http.bodies import read_body
from inkledger.api.http.context import note_model, service_of
from inkledger.api.http.errors import InferenceRefusal, refusals
from inkledger.api.http.openapi import (
    FILE,
    JSON,
    DirectRoute,
    json_response,
    json_response_of,
    schema_of,
)
from inkledger.api.payloads.inference_models import (
    InferBudget,
    InferDigits,
    Inference,
    InferNumbers,
    TensorMetadata,
)
from inkledger.api.payloads.tensors import (
    BINARY,
    HEADER_LENGTH,
    InferenceRequest,
    InferenceResponse,
)
from inkledger.errors import excerpt
from inkledger.kinds import BUDGET, DIGITS, KINDS, NUMBERS, ModelKind

router = APIRouter(route_class=DirectRoute, prefix="/v2", tags=["Open Inference Protocol"])

REFUSALS = refusals(InferenceRefusal, invalid=400) | {
    404: json_response_of(InferenceRefusal, "That model or version is not being served")
}
Endpoint = Callable[[Request], Awaitable[Response]]
JOBS: dict[ModelKind[Any], type[Inference[Any]]] = {
    DIGITS: InferDigits,
    NUMBERS: InferNumbers,
    BUDGET: InferBudget,
}
EXAMPLE = {"inputs": [{"name": "text", "shape": [1], "datatype": "BYTES", "data": ["Bus driver"]}]}


class ServerMetadata(msgspec.Struct):
    name: str
    version: str
    extensions: list[str]


class ModelMetadata(msgspec.Struct):
    name: str
    versions: list[str]
    platform: str
    inputs: list[TensorMetadata]
    outputs: list[TensorMetadata]


def model_route(
    method: str, tail: str, answer: Any, **extra: Any
) -> Callable[[Endpoint], Endpoint]:
    """Register an endpoint for a model, with and without its version in the path."""
    name = {"name": "name", "schema": {"enum": list(KINDS)}, "example": "budget"}
    version = {"name": "version", "schema": {"type": "string"}}
    success = json_response_of(answer)
    if answer is InferenceResponse:
        success["content"][BINARY] = {"schema": FILE}

    def register(endpoint: Endpoint) -> Endpoint:
        for path, parameters in ("", [name]), ("/versions/{version}", [name, version]):
            described = [{"in": "path", "required": True, **each} for each in parameters]
            router.add_api_route(
                f"/models/{{name}}{path}{tail}",
                endpoint,
                methods=[method],
                responses={200: success, **REFUSALS},
                openapi_extra={"parameters": described, **extra},
            )
        return endpoint

    return register


def named_job(request: Request) -> Inference[Any]:
    """A job for the model and version that the path names."""
    name, service = request.path_params["name"], service_of(request)
    if name not in KINDS:
        raise HTTPException(404, f"There is no model {excerpt(name)}, only {', '.join(KINDS)}.")
    model = service.model(KINDS[name])
    if request.path_params.get("version", model.version) != model.version:
        raise HTTPException(404, f"Only version {model.version} of {name} is being served.")
    return JOBS[model.kind](model, service.settings, service.metrics)


@model_route(
    "POST",
    "/infer",
    InferenceResponse,
    requestBody={
        "required": True,
        "content": {JSON: {"schema": schema_of(InferenceRequest), "example": EXAMPLE}},
    },
)
async def infer(request: Request) -> Response:
    """`digits` takes `images` and gives `label` (-1 for a blank) and `probabilities`.
    `numbers` takes `images` and gives `text`, `confidence` and `uncertain`.
    `budget` takes one input a field and gives `probabilities`."""
    service, job = service_of(request), named_job(request)
    note_model(request, job.model)
    body = await read_body(request)
    parse = partial(job.parse, body, request.headers.get(HEADER_LENGTH))
    return await service.answer(job, len(body), parse)


@model_route("GET", "", ModelMetadata)
async def model_metadata(request: Request) -> Response:
    job = named_job(request)
    name, version = job.model.kind.name, job.model.version
    return json_response(ModelMetadata(name, [version], "inkledger", *job.signature()))


@model_route("GET", "/ready", dict[str, str | bool])
async def model_ready(request: Request) -> Response:
    return json_response({"name": named_job(request).model.kind.name, "ready": True})


@router.get("", responses={200: json_response_of(ServerMetadata), 401: REFUSALS[401]})
@router.get("/", include_in_schema=False)
async def server_metadata(request: Request) -> Response:
    return json_response(ServerMetadata("inkledger", request.app.version, ["binary_tensor_data"]))


@router.get("/health/live", responses={200: json_response_of(dict[str, bool])})
async def server_live(request: Request) -> Response:
    return json_response({"live": True})


@router.get("/health/ready", responses={200: json_response_of(dict[str, bool])})
async def server_ready(request: Request) -> Response:
    return json_response({"ready": True})
