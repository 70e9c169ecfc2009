"""`POST /digits/predict`."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

import msgspec
from fastapi import APIRouter, Request, Response

from inkledger.api.http.bodies import MULTIPART, media_type, read_body, read_upload
from inkledger.api.http.context import note_model, service_of
from inkledger.api.http.errors import REFUSALS
from inkledger.api.http.openapi import (
    FILE,
    JSON,
    DirectRoute,
    json_response,
    json_response_of,
    query_parameters_of,
    schema_of,
)
from inkledger.api.http.parsing import parse_query, require_json
from inkledger.api.payloads.arrays import parse_images
from inkledger.errors import InputError
from inkledger.kinds import DIGITS
from inkledger.responses import Digit, Neighbor, Predictions
from inkledger.serving.jobs import DigitJob, is_picture

router = APIRouter(route_class=DirectRoute, tags=["digits"])

DECIMALS = 8
SEVEN = "01111110\n00000110\n00000100\n00001100\n00001000\n00011000\n00010000\n00110000\n"


class Options(msgspec.Struct):
    neighbors: Annotated[
        int, msgspec.Meta(ge=0, le=20, description="How many of the nearest stored digits to add.")
    ] = 0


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
    responses={200: json_response_of(Predictions[Digit]), **REFUSALS},
    openapi_extra={
        "parameters": query_parameters_of(Options),
        "requestBody": {"required": True, "content": BODIES},
    },
)
async def predict_digits(request: Request) -> Response:
    """An image is a text bitmap, rows of numbers, a flat list of a square number of numbers, or a
    picture: a `data:` URL in JSON, the raw body, or multipart `files`."""
    service, kind = service_of(request), media_type(request)
    model, options = service.model(DIGITS), parse_query(request, Options)
    note_model(request, model)
    job = ReadDigits(model, service.settings, service.metrics, options.neighbors)

    if kind in (MULTIPART, "text/plain", "application/octet-stream") or kind.startswith("image/"):
        files = (await read_upload(request, "max_body_bytes")).files
        if not files:
            raise InputError("The request holds no image. Send one as the body, or as `files`.")
        job.names = tuple(file.name for file in files)
        images = [file.content for file in files]
        return await service.answer_parsed(job, sum(map(len, images)), images)

    require_json(kind, "a picture, a text bitmap or multipart files")
    body = await read_body(request)
    parse = partial(parse_images, body, service.settings)
    return await service.answer(job, len(body), parse)


@dataclass
class ReadDigits(DigitJob):
    neighbors: int
    names: tuple[str, ...] = ()

    def is_quick(self, items: list[Any]) -> bool:
        return not (self.neighbors or any(map(is_picture, items)))

    def predict(self, items: list[Any]) -> list[Digit]:
        # Pooled items outnumber the names, and their errors reach nobody.
        names = self.names if len(self.names) == len(items) else None
        readings = self.read_images(items, names, self.neighbors)
        digits = list(
            map(
                Digit,
                [None if label < 0 else label for label in readings.labels.tolist()],
                readings.confidence.round(DECIMALS).tolist(),
                readings.uncertain.tolist(),
                readings.probabilities.round(DECIMALS).tolist(),
            )
        )
        if self.neighbors:
            private = not self.settings.show_own_digits
            for digit, nearest in zip(digits, readings.neighbors, strict=True):
                digit.neighbors = [
                    Neighbor(label, distance, None if own and private else picture)
                    for label, distance, picture, own in nearest
                ]
        return digits

    def respond(self, items: list[Any], results: list[Digit]) -> Response:
        return json_response(Predictions(self.model.named, results))
