"""`POST /numbers/predict`."""

from functools import partial
from typing import Annotated, Any

import msgspec
from fastapi import APIRouter, Request, Response

from inkledger.api.http.context import service_of
from inkledger.api.http.errors import REFUSALS
from inkledger.api.http.openapi import DirectRoute, json_response, json_response_of
from inkledger.api.http.parsing import parse_query
from inkledger.api.payloads.images import answer_images, described
from inkledger.kinds import NUMBERS
from inkledger.responses import Number, Predictions
from inkledger.serving.jobs import NumberJob

router = APIRouter(route_class=DirectRoute, tags=["numbers"])

PATTERN = r"A regular expression that each whole text matches, such as `\d{2,3}([.,]\d)?`."
# Taken as text, which may have a decimal comma.
bound = partial(msgspec.Meta, extra_json_schema={"type": "number"})


class Options(msgspec.Struct):
    pattern: Annotated[str, msgspec.Meta(description=PATTERN)] = ""
    min: Annotated[str, bound(description="The least that a number can be.")] = ""
    max: Annotated[str, bound(description="The most that a number can be.")] = ""


@router.post(
    "/numbers/predict",
    summary="Read handwritten numbers",
    responses={200: json_response_of(Predictions[Number]), **REFUSALS},
    openapi_extra=described(Options),
)
async def predict_numbers(request: Request) -> Response:
    """Each image holds one number, and is sent as to `/digits/predict`. The parameters steer the
    reading towards what the caller knows."""
    service, options = service_of(request), parse_query(request, Options)
    job = ReadNumbers(service.model(NUMBERS), service.settings, service.metrics)
    job.known = options.pattern, options.min, options.max
    return await answer_images(request, job)


class ReadNumbers(NumberJob):
    def respond(self, items: list[Any], results: list[Number]) -> Response:
        return json_response(Predictions(self.model.named, results))
