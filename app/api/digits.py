"""`POST /digits/predict`."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated, Any

import msgspec
import numpy as np
from fastapi import APIRouter, Request, Response

from app.api.arrays import as_array
from app.api.bodies import MULTIPART, media_type, read_body, read_upload
from app.api.errors import REFUSALS
from app.api.parsing import Item, json_type, parse_items, parse_query, require_json
from app.api.predicting import read_images
from app.api.schemas import (
    FILE,
    JSON,
    DirectRoute,
    json_response,
    json_response_of,
    query_parameters_of,
    schema_of,
)
from app.api.service import Service, note_model, service_of
from app.catalog import Model
from app.errors import InputError
from app.trained import ModelName

router = APIRouter(route_class=DirectRoute, tags=["digits"])

DECIMALS = 8
SEVEN = "01111110\n00000110\n00000100\n00001100\n00001000\n00011000\n00010000\n00110000\n"


class Options(msgspec.Struct):
    neighbors: Annotated[
        int, msgspec.Meta(ge=0, le=20, description="How many of the nearest stored digits to add.")
    ] = 0


class Images(msgspec.Struct, forbid_unknown_fields=True):
    images: list[Item]


class Neighbor(msgspec.Struct):
    """`picture` is a PNG data URL, or null for a training digit that the server keeps private."""

    label: int
    distance: float
    picture: str | None


class Digit(msgspec.Struct, omit_defaults=True):
    """`label` is null for a blank image. `probabilities` are of 0 to 9."""

    label: int | None
    confidence: float
    uncertain: bool
    probabilities: list[float]
    neighbors: list[Neighbor] | None = None


class Digits(msgspec.Struct):
    model: ModelName
    predictions: list[Digit]


BODIES = {
    JSON: {
        "schema": {
            "type": "object",
            "required": ["images"],
            "additionalProperties": False,
            "properties": {"images": schema_of(list[str | list[float | list[float]]])},
        },
        "example": {"images": [SEVEN]},
    },
    MULTIPART: {
        "schema": {"type": "object", "properties": {"files": {"type": "array", "items": FILE}}}
    },
    "text/plain": {"schema": {"type": "string"}, "example": SEVEN},
    "image/*": {"schema": FILE},
}


@router.post(
    "/digits/predict",
    summary="Read handwritten digits",
    responses={200: json_response_of(Digits), **REFUSALS},
    openapi_extra={
        "parameters": query_parameters_of(Options),
        "requestBody": {"required": True, "content": BODIES},
    },
)
async def predict_digits(request: Request) -> Response:
    """An image is a text bitmap, rows of numbers, a flat list of a square number of numbers, or a
    picture: a `data:` URL in JSON, the raw body, or multipart `files`."""
    service, kind = service_of(request), media_type(request)
    model, options = service.model("digits"), parse_query(request, Options)
    note_model(request, model)
    respond = partial(describe, service, model, options.neighbors)

    def weigh(images: list[Any]) -> tuple[int, bool]:
        return len(images) * (1 + options.neighbors), not any(map(is_picture, images))

    if kind in (MULTIPART, "text/plain", "application/octet-stream") or kind.startswith("image/"):
        files = (await read_upload(request, "max_body_bytes")).files
        if not files:
            raise InputError("The request holds no image. Send one as the body, or as `files`.")
        images, names = [file.content for file in files], [file.name for file in files]
        items, predictable = weigh(images)
        lane = service.lanes.choose(items, sum(map(len, images)), predictable=predictable)
        return await lane.run(partial(respond, images, names))

    require_json(kind, "a picture, a text bitmap or multipart files")
    body = await read_body(request)
    parse = partial(parse_items, body, Images, read_image, service.settings)
    return await service.answer(len(body), parse, weigh, respond)


def read_image(value: object, position: int) -> Any:
    if type(value) is str:
        return value
    try:
        if type(value) is not list:
            raise ValueError(f"it is {json_type(value)}, not text or a list of numbers")
        return as_array(value)
    except ValueError as error:
        message = f"images[{position}] is not an image: {error}."
        raise InputError(message, row=position, field="images") from None


def is_picture(image: Any) -> bool:
    return not isinstance(image, np.ndarray) and image[:1] not in ("0", "1", b"0", b"1")


def describe(
    service: Service,
    model: Model,
    neighbors: int,
    images: list[Any],
    names: Sequence[str] | None = None,
) -> Response:
    readings = read_images(service, model, images, names, neighbors)
    digits = list(
        map(
            Digit,
            [None if label < 0 else label for label in readings.labels.tolist()],
            [round(confidence, DECIMALS) for confidence in readings.confidence.tolist()],
            readings.uncertain.tolist(),
            readings.probabilities.astype(np.float64).round(DECIMALS).tolist(),
        )
    )
    if neighbors:
        hide_own = not service.settings.show_own_digits
        for digit, nearest in zip(digits, readings.neighbors, strict=True):
            digit.neighbors = [
                Neighbor(near.label, near.distance, None if near.own and hide_own else near.picture)
                for near in nearest
            ]
    return json_response(Digits(ModelName(model.name, model.version), digits))
