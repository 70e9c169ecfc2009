"""`POST /budget/predict_proba`."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

import msgspec
from fastapi import APIRouter, Request, Response

from inkledger.api.http.bodies import media_type, read_body
from inkledger.api.http.context import note_model, service_of
from inkledger.api.http.errors import REFUSALS
from inkledger.api.http.negotiation import preferred_format
from inkledger.api.http.openapi import (
    JSON,
    DirectRoute,
    model_headers,
    query_parameters_of,
    schema_of,
)
from inkledger.api.http.parsing import parse_query, require_json
from inkledger.api.payloads.budget_json import Text, label_members, whole_answer, with_explanation
from inkledger.api.payloads.budget_rows import Record, parse_csv, parse_rows
from inkledger.budget.export import probabilities_csv
from inkledger.budget.model.explain import explain
from inkledger.budget.taxonomy import STANDARD, Records
from inkledger.errors import InputError
from inkledger.kinds import BUDGET
from inkledger.serving.jobs import BudgetJob
from inkledger.store.trained import ModelName

router = APIRouter(route_class=DirectRoute, tags=["budget"])

CSV = "text/csv"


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
    "description": "The built-in model's fields. `GET /models` has the served one's.",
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
    model, options = service.model(BUDGET), parse_query(request, Options)
    note_model(request, model)
    as_csv = preferred_format(request, "json", "csv") == "csv"
    if as_csv and (options.top or options.explain):
        raise InputError("CSV has fixed columns. Ask for JSON to use top or explain.")
    if kind != CSV:
        require_json(kind, "or rows as text/csv")

    body = await read_body(request)
    parse = parse_csv if kind == CSV else parse_rows
    shared = model, service.settings, service.metrics
    job = LabelAsCsv(*shared) if as_csv else LabelAsJson(*shared, options.top, options.explain)
    schema = model.predictor.schema
    return await service.answer(job, len(body), partial(parse, body, schema, service.settings))


@dataclass
class LabelAsJson(BudgetJob):
    top: int
    explained: bool

    @property
    def key(self) -> Hashable:
        return LabelAsJson, self.model, self.top

    def is_quick(self, items: list[Record]) -> bool:
        return not self.explained

    def predict(self, items: list[Record]) -> Sequence[Text]:
        predictor = self.model.predictor
        rows = Records(predictor.schema, items)
        probabilities = self.label_rows(rows)
        members = label_members(predictor.schema, probabilities, self.top)
        if not self.explained:
            return members
        explanations = (
            {label: [Word(*pair) for pair in words] for label, words in reasons.items()}
            for reasons in explain(predictor, rows, probabilities)
        )
        return list(map(with_explanation, members, explanations))

    def respond(self, items: list[Record], results: Sequence[Text]) -> Response:
        ids = [row[-1] for row in items]
        return Response(whole_answer(self.model.named, ids, results), media_type=JSON)


class LabelAsCsv(BudgetJob):
    def predict(self, items: list[Record]) -> Any:
        return self.label_rows(Records(self.model.predictor.schema, items))

    def respond(self, items: list[Record], results: Any) -> Response:
        ids = [row[-1] for row in items]
        named = ids if any(name is not None for name in ids) else None
        content = probabilities_csv(self.model.predictor.schema, named, results)
        return Response(content, media_type=CSV, headers=model_headers(self.model))
