"""`POST /budget/classify`, `/budget/lines` and `/budget/compare`: a whole ledger at a time."""

from functools import partial
from pathlib import PurePath
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Query, Request, Response

from inkledger.api.http.context import note_model, service_of
from inkledger.api.http.errors import REFUSALS
from inkledger.api.http.negotiation import MEDIA_TYPES, preferred_format
from inkledger.api.http.openapi import FILE, json_response_of, model_headers
from inkledger.api.payloads import ledger_work
from inkledger.api.payloads.ledger_options import (
    ClassifyOptions,
    CompareOptions,
    LinesOptions,
    Options,
    Order,
    read_order,
    request_body,
)
from inkledger.kinds import BUDGET
from inkledger.ledger.shapes import Comparison, LinePage, Overview
from inkledger.limits import Limits

router = APIRouter(tags=["ledger"])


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
    form = order.options.format or preferred_format(request, "csv", "xlsx", "json")
    return await respond(request, ledger_work.classify, order, form, "classified")


@router.post(
    "/budget/lines", responses=responses(LinePage), openapi_extra=request_body(comparing=False)
)
async def lines(request: Request, query: Annotated[LinesOptions, Query()]) -> Response:
    """The lines behind one class's total, with the words that decided their labels."""
    order = await read_order(request, query, comparing=False)
    return await respond(request, ledger_work.lines, order, "json", "lines")


@router.post(
    "/budget/compare",
    responses=responses(Comparison, "csv", "html"),
    openapi_extra=request_body(comparing=True),
)
async def compare(request: Request, query: Annotated[CompareOptions, Query()]) -> Response:
    """What each group spends on each class, with 90% ranges."""
    order = await read_order(request, query, comparing=True)
    form = order.options.format or preferred_format(request, "json", "csv")
    return await respond(request, ledger_work.compare, order, form, "compared")


async def respond(
    request: Request, work: ledger_work.Work[Options], order: Order[Options], form: str, suffix: str
) -> Response:
    service = service_of(request)
    limits = Limits.model_validate(service.settings.model_dump())
    model = service.model(BUDGET)
    note_model(request, model)
    body, headers = await service.in_ledger_process(model, partial(work, order, form, limits))
    if form != "json":
        stem = PurePath(order.name_of(order.part("files")[0])).stem
        download = quote(f"{stem}-{suffix}.{form}", safe="", errors="replace")
        headers["Content-Disposition"] = f"attachment; filename*=UTF-8''{download}"
        headers |= model_headers(model)
    return Response(body, headers=headers, media_type=MEDIA_TYPES[form])
