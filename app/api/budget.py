"""`POST /budget/predict_proba`."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated, Any

import msgspec
from fastapi import APIRouter, Request, Response
from starlette.exceptions import HTTPException

from app.api.bodies import media_type, read_body
from app.api.budget_json import encode_predictions
from app.api.budget_rows import Row, RowChecker
from app.api.errors import REFUSALS
from app.api.parsing import parse_query, require_json
from app.api.predicting import label_rows
from app.api.schemas import (
    JSON,
    DirectRoute,
    json_response,
    model_headers,
    query_parameters_of,
    schema_of,
)
from app.api.service import Service, note_model, service_of
from app.budget.explain import explain
from app.budget.export import probabilities_csv
from app.budget.taxonomy import STANDARD, Schema
from app.catalog import Model
from app.errors import InputError
from app.ledger.reading import read_table
from app.ledger.rows import prediction_rows
from app.limits import Limits
from app.trained import ModelName

router = APIRouter(route_class=DirectRoute, tags=["budget"])

CSV = "text/csv"
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
Batch = tuple[Sequence[object], list[Row]]


class Options(msgspec.Struct):
    top: Annotated[
        int, msgspec.Meta(ge=1, description="Keep only this many of each label's classes.")
    ] = 0
    explain: Annotated[bool, msgspec.Meta(description="Add the words behind each label.")] = False


class Word(msgspec.Struct):
    """`weight` is how far the class's log odds fall without the word."""

    word: str
    weight: float


ROW = {
    "type": "object",
    "description": "These are the fields of the built-in model. `GET /models` has the served one's.",
    "properties": {"id": schema_of(str | int | None)}
    | dict.fromkeys(STANDARD.text, schema_of(str | None))
    | dict.fromkeys(STANDARD.numeric, schema_of(float | None)),
}
PREDICTION = {
    "type": "object",
    "description": "For each label, the probability of each class.",
    "properties": {"id": schema_of(str | int), "explanation": schema_of(dict[str, list[Word]])},
    "additionalProperties": schema_of(dict[str, float]),
}
BODIES = {
    JSON: {
        "schema": {
            "type": "object",
            "required": ["rows"],
            "additionalProperties": False,
            "properties": {"rows": {"type": "array", "items": ROW}},
        },
        "example": {"rows": [{"Object_Description": "Textbooks", "Total": 1200.5}]},
    },
    CSV: {"schema": {"type": "string"}, "example": "id,text,Total\n1,Bus driver,31000\n"},
}
ANSWERS = {
    JSON: {
        "schema": {
            "type": "object",
            "required": ["model", "predictions"],
            "properties": {
                "model": schema_of(ModelName),
                "predictions": {"type": "array", "items": PREDICTION},
            },
        }
    },
    CSV: {"schema": {"type": "string"}},
}


@router.post(
    "/budget/predict_proba",
    summary="Label budget lines",
    responses={200: {"description": "Success", "content": ANSWERS}, **REFUSALS},
    openapi_extra={
        "parameters": query_parameters_of(Options),
        "requestBody": {"required": True, "content": BODIES},
    },
)
async def predict_budget(request: Request) -> Response:
    """Each field may be absent or null. An `id` is echoed, and label columns are ignored.
    `Accept: text/csv` returns the id and one `Label__Class` column for each class."""
    service, kind = service_of(request), media_type(request)
    model, options = service.model("budget"), parse_query(request, Options)
    note_model(request, model)
    as_csv = prefers_csv(request.headers.get("accept", ""))
    if as_csv and (options.top or options.explain):
        raise InputError("CSV has fixed columns. Ask for JSON to use top or explain.")
    if kind != CSV:
        require_json(kind, "or rows as text/csv")

    body = await read_body(request)
    parse = parse_csv if kind == CSV else parse_rows
    return await service.answer(
        len(body),
        partial(parse, body, model.predictor.schema, service.settings),
        lambda batch: (len(batch[1]), not options.explain),
        partial(as_table, service, model) if as_csv else partial(as_json, service, model, options),
    )


def prefers_csv(accept: str) -> bool:
    if CSV not in accept:
        return False
    weights = {}
    for offer in accept.replace(" ", "").split(","):
        _, weighted, weight = offer.partition(";q=")
        # Weights are written 0.xyz or 1.000, so as text they sort as they do as numbers.
        weights[offer.partition(";")[0]] = weight.rstrip("0.") if weighted else "1"
    return weights.get(CSV, "") > weights.get(JSON, "")


def parse_rows(body: bytes, schema: Schema, limits: Limits) -> Batch:
    rows = RowChecker(schema, limits).parse(body)
    return [row.get("id") for row in rows], rows


def parse_csv(body: bytes, schema: Schema, limits: Limits) -> Batch:
    if body.startswith(WORKBOOK_SIGNATURES):
        raise HTTPException(415, "This is a workbook, not CSV. Send it to /budget/classify.")
    table = read_table(
        body, name="the request", limits=limits, every_row=True, line_limit="max_batch"
    )
    ids, rows = prediction_rows(table, schema, limits)
    return ids or [None] * len(rows), rows


def as_json(service: Service, model: Model, options: Options, batch: Batch) -> Response:
    ids, rows = batch
    probabilities = label_rows(service, model, rows)
    explanations: list[Any] | None = None
    if options.explain:
        explanations = [
            {label: [Word(*pair) for pair in words] for label, words in reasons.items()}
            for reasons in explain(model.predictor, rows, probabilities)
        ]
    schema = model.predictor.schema
    predictions = encode_predictions(schema, probabilities, ids, options.top, explanations)
    name = ModelName(model.name, model.version)
    return json_response({"model": name, "predictions": predictions})


def as_table(service: Service, model: Model, batch: Batch) -> Response:
    ids, rows = batch
    named = ids if any(name is not None for name in ids) else None
    content = probabilities_csv(model.predictor.schema, named, label_rows(service, model, rows))
    return Response(content, media_type=CSV, headers=model_headers(model))
