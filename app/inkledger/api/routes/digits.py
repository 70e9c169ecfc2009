"""`POST /digits/predict`."""

from dataclasses import dataclass
from typing import Annotated, Any

import msgspec
from fastapi import APIRouter, Request, Response

from inkledger.api.http.context import service_of
from inkledger.api.http.errors import REFUSALS
from inkledger.api.http.openapi import DirectRoute, json_response, json_response_of
from inkledger.api.http.parsing import parse_query
from inkledger.api.payloads.images import answer_images, described
from inkledger.kinds import DIGITS
from inkledger.responses import Digit, Predictions
from inkledger.serving.jobs import DigitJob, is_picture

router = APIRouter(route_class=DirectRoute, tags=["digits"])

DECIMALS = 8


class Options(msgspec.Struct):
    neighbors: Annotated[
        int, msgspec.Meta(ge=0, le=20, description="How many of the nearest stored digits to add.")
    ] = 0


@router.post(
    "/digits/predict",
    summary="Read handwritten digits",
    responses={200: json_response_of(Predictions[Digit]), **REFUSALS},
    openapi_extra=described(Options),
)
async def predict_digits(request: Request) -> Response:
    """An image is a text bitmap, rows of tones or of colours, a flat square number of tones, or
    a picture: a `data:` URL in JSON, the raw body, or multipart `files`."""
    service, options = service_of(request), parse_query(request, Options)
    job = ReadDigits(service.model(DIGITS), service.settings, service.metrics, options.neighbors)
    return await answer_images(request, job)


@dataclass
class ReadDigits(DigitJob):
    neighbors: int

    def is_quick(self, items: list[Any]) -> bool:
        return not (self.neighbors or any(map(is_picture, items)))

    def predict(self, items: list[Any]) -> list[Digit]:
        readings = self.read_images(items, self.neighbors)
        return list(
            map(
                Digit,
                [None if label < 0 else label for label in readings.labels.tolist()],
                readings.confidence.round(DECIMALS).tolist(),
                readings.uncertain.tolist(),
                readings.reasons,
                readings.probabilities.round(DECIMALS).tolist(),
                readings.neighbors,
            )
        )

    def respond(self, items: list[Any], results: list[Digit]) -> Response:
        return json_response(Predictions(self.model.named, results))
