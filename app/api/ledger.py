"""`POST /budget/classify`, `/budget/lines` and `/budget/compare`: a whole ledger at a time."""

from importlib import import_module
from pathlib import PurePath
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Query, Request, Response

from app.api.errors import REFUSALS
from app.api.ledger_options import (
    ClassifyOptions,
    CompareOptions,
    LinesOptions,
    Order,
    read_order,
    request_body,
)
from app.api.schemas import FILE, JSON, json_response_of, model_headers
from app.api.service import service_of
from app.catalog import Model
from app.ledger.shapes import Comparison, LinePage, Overview
from app.limits import Limits

router = APIRouter(tags=["ledger"])

MEDIA_TYPES = {
    "json": JSON,
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "html": "text/html",
}


def responses(shape: type, *formats: str) -> dict[int | str, dict[str, Any]]:
    success = json_response_of(shape)
    success["content"] |= {MEDIA_TYPES[name]: {"schema": FILE} for name in formats}
    return {200: success, **REFUSALS}


@router.post(
    "/budget/classify",
    responses=responses(Overview, "csv", "xlsx"),
    openapi_extra=request_body(comparing=False),
)
async def classify(request: Request, query: Annotated[ClassifyOptions, Query()]) -> Response:
    """Label every line, as CSV or a workbook. JSON has the totals and the lines to review."""
    order = await read_order(request, query, comparing=False)
    form = order.options.format or accepted(request, "csv", "xlsx", "json")
    return await respond(request, "classify", order, form, "classified")


@router.post(
    "/budget/lines", responses=responses(LinePage), openapi_extra=request_body(comparing=False)
)
async def lines(request: Request, query: Annotated[LinesOptions, Query()]) -> Response:
    """The lines behind one class's total, with the words that decided their labels."""
    order = await read_order(request, query, comparing=False)
    return await respond(request, "lines", order, "json", "lines")


@router.post(
    "/budget/compare",
    responses=responses(Comparison, "csv", "html"),
    openapi_extra=request_body(comparing=True),
)
async def compare(request: Request, query: Annotated[CompareOptions, Query()]) -> Response:
    """What each group spends on each class, with 90% ranges."""
    order = await read_order(request, query, comparing=True)
    form = order.options.format or accepted(request, "json", "csv")
    return await respond(request, "compare", order, form, "compared")


def accepted(request: Request, *formats: str) -> str:
    """The first format that `Accept` names, or else the first of all."""
    accept = request.headers.get("accept", "").lower()
    named = [name for name in formats if MEDIA_TYPES[name] in accept]
    return min(named, key=lambda name: accept.index(MEDIA_TYPES[name]), default=formats[0])


async def respond(
    request: Request, task: str, order: Order[Any], form: str, suffix: str
) -> Response:
    service = service_of(request)
    limits = Limits.model_validate(service.settings.model_dump())
    model = service.model("budget")
    body, headers = await service.apart(request, model, work, task, order, form, limits)
    if form != "json":
        stem = PurePath(order.name_of(order.part("files")[0])).stem
        download = quote(f"{stem}-{suffix}.{form}", safe="", errors="replace")
        headers["Content-Disposition"] = f"attachment; filename*=UTF-8''{download}"
        headers |= model_headers(model)
    return Response(body, headers=headers, media_type=MEDIA_TYPES[form])


def work(model: Model, task: str, *arguments: Any) -> Any:
    """Runs in the helper process, which alone pays for importing the ledger code."""
    return getattr(import_module("app.api.ledger_work"), task)(model, *arguments)
