"""The Open Inference Protocol, version 2, over REST."""

from functools import partial
from typing import Any

import msgspec
from fastapi import APIRouter, Request, Response
from starlette.exceptions import HTTPException

from app.api.bodies import read_body
from app.api.errors import InferenceRefusal, refusals
from app.api.inference_models import Arrays, TensorMetadata, infer_budget, infer_digits, signature
from app.api.schemas import JSON, DirectRoute, json_response, json_response_of, schema_of
from app.api.service import note_model, service_of
from app.api.tensors import HEADER_LENGTH, InferenceRequest, Tensor, decode_request, encode_outputs
from app.catalog import Model
from app.errors import excerpt
from app.trained import KINDS

router = APIRouter(route_class=DirectRoute, prefix="/v2", tags=["Open Inference Protocol"])

REFUSALS = refusals(InferenceRefusal, invalid=400) | {
    404: json_response_of(InferenceRefusal, "That model or version is not being served")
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


class InferenceResponse(msgspec.Struct, omit_defaults=True):
    model_name: str
    model_version: str
    outputs: list[Tensor]
    id: str | None = None


def model_route(method: str, tail: str, answer: Any, **extra: Any) -> Any:
    """Register an endpoint for a model, with and without its version in the path."""
    name = {"name": "name", "schema": {"enum": list(KINDS)}, "example": "budget"}
    version = {"name": "version", "schema": {"type": "string"}}

    def register(endpoint: Any) -> Any:
        for path, parameters in ("", [name]), ("/versions/{version}", [name, version]):
            described = [{"in": "path", "required": True, **each} for each in parameters]
            router.add_api_route(
                f"/models/{{name}}{path}{tail}",
                endpoint,
                methods=[method],
                responses={200: json_response_of(answer), **REFUSALS},
                openapi_extra={"parameters": described, **extra},
            )
        return endpoint

    return register


def named_model(request: Request) -> Model:
    name = request.path_params["name"]
    if name not in KINDS:
        raise HTTPException(404, f"There is no model {excerpt(name)}, only digits and budget.")
    model = service_of(request).model(name)
    if request.path_params.get("version", model.version) != model.version:
        raise HTTPException(404, f"Only version {model.version} of {name} is being served.")
    return model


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
    `budget` takes one input a field and gives `probabilities`."""
    service, model = service_of(request), named_model(request)
    note_model(request, model)
    kind = model.manifest.kind
    body = await read_body(request)

    def weigh(batch: tuple[InferenceRequest, Arrays]) -> tuple[int, bool]:
        arrays = batch[1].values()
        pictures = kind == "digits" and any(array.dtype == object for array in arrays)
        return max(map(len, arrays), default=0), not pictures

    def respond(batch: tuple[InferenceRequest, Arrays]) -> Response:
        asked, inputs = batch
        arrays = (infer_digits if kind == "digits" else infer_budget)(service, model, inputs)
        outputs, blocks = encode_outputs(asked, arrays)
        header = msgspec.json.encode(InferenceResponse(kind, model.version, outputs, asked.id))
        if not blocks:
            return Response(header, media_type=JSON)
        headers = {HEADER_LENGTH: str(len(header))}
        return Response(b"".join([header, *blocks]), 200, headers, "application/octet-stream")

    parse = partial(decode_request, body, request.headers.get(HEADER_LENGTH), service.settings)
    return await service.answer(len(body), parse, weigh, respond)


@model_route("GET", "", ModelMetadata)
async def model_metadata(request: Request) -> Response:
    model = named_model(request)
    kind = model.manifest.kind
    return json_response(ModelMetadata(kind, [model.version], "inkledger", *signature(model)))


@model_route("GET", "/ready", dict[str, str | bool])
async def model_ready(request: Request) -> Response:
    return json_response({"name": named_model(request).manifest.kind, "ready": True})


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
