"""What is being served, and how the server is doing."""

import asyncio
from typing import Any

import msgspec
from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST

from inkledger.api.http.context import service_of
from inkledger.api.http.errors import REFUSALS
from inkledger.api.http.openapi import DirectRoute, json_response, json_response_of
from inkledger.catalog import Model
from inkledger.kinds import BUDGET, DIGITS, NUMBERS
from inkledger.store.trained import TrainingData

router = APIRouter(route_class=DirectRoute, tags=["status"])


class Fields(msgspec.Struct):
    text: tuple[str, ...]
    numeric: tuple[str, ...]


class ModelCard(msgspec.Struct, omit_defaults=True):
    """Only a budget model has `fields` and `labels`."""

    name: str
    recipe: str
    version: str
    built_in: bool
    created: str
    parameters: dict[str, Any]
    training_data: TrainingData
    scores: dict[str, float]
    fields: Fields | None = None
    labels: dict[str, tuple[str, ...]] | None = None


class Models(msgspec.Struct):
    digits: ModelCard
    numbers: ModelCard
    budget: ModelCard


class Health(msgspec.Struct):
    status: str


@router.get("/models", responses={200: json_response_of(Models), 401: REFUSALS[401]})
async def models(request: Request) -> Response:
    """The recipe, version, training data and scores of each model that is being served."""
    service = service_of(request)
    budget = service.model(BUDGET)
    described, schema = card(budget), budget.predictor.schema
    described.fields = Fields(schema.text, schema.numeric)
    described.labels = dict(schema.classes)
    return json_response(
        Models(card(service.model(DIGITS)), card(service.model(NUMBERS)), described)
    )


def card(model: Model[Any]) -> ModelCard:
    manifest = model.manifest
    return ModelCard(
        name=model.name,
        recipe=manifest.recipe,
        version=model.version,
        built_in=model.built_in,
        created=manifest.created,
        parameters=manifest.parameters,
        training_data=manifest.training_data,
        scores=manifest.scores,
    )


@router.get("/health/live", responses={200: json_response_of(Health)})
async def live(request: Request) -> Response:
    return json_response(Health("live"))


@router.get("/health/ready", responses={200: json_response_of(Health)})
async def ready(request: Request) -> Response:
    """A worker accepts no connection until the models are loaded and warm."""
    return json_response(Health("ready"))


@router.get(
    "/metrics",
    response_class=Response,
    responses={200: {"content": {"text/plain": {}}}, 401: REFUSALS[401]},
)
async def metrics(request: Request) -> Response:
    """Prometheus metrics, added up over the workers."""
    exposition = await asyncio.to_thread(service_of(request).metrics.exposition)
    return Response(exposition, media_type=CONTENT_TYPE_LATEST)
