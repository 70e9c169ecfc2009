"""The routes that take whole ledgers: to read, label, compare and explain them."""

import re
from functools import partial
from pathlib import PurePath
from typing import Any
from urllib.parse import quote

from fastapi import APIRouter, Request, Response

from inkledger.api.http.context import note_model, service_of
from inkledger.api.http.errors import REFUSALS, Problem, Refusal, refuse
from inkledger.api.http.negotiation import MEDIA_TYPES, preferred_format
from inkledger.api.http.openapi import FILE, json_response_of, model_headers
from inkledger.api.payloads import ledger_work
from inkledger.api.payloads.ledger_memory import NotKeptError
from inkledger.api.payloads.ledger_options import (
    Asked,
    ChangesOptions,
    ClassifyOptions,
    CompareOptions,
    LeftOutOptions,
    LinesOptions,
    Order,
    PlanOptions,
    described,
    read_order,
)
from inkledger.kinds import BUDGET
from inkledger.ledger.shapes import Changes, Comparison, LeftOutPage, LinePage, Overview, Previews
from inkledger.limits import Limits

router = APIRouter(tags=["ledger"])
NOT_KEPT = 409


def documented(asked: type[Asked], shape: type, *formats: str) -> dict[str, Any]:
    success = json_response_of(shape)
    success["content"] |= {MEDIA_TYPES[name]: {"schema": FILE} for name in formats}
    not_kept = json_response_of(Refusal, "A `kept` ledger is not held here: send the file")
    responses = {200: success, NOT_KEPT: not_kept, **REFUSALS}
    return {"responses": responses, "openapi_extra": described(asked)}


@router.post("/budget/classify", **documented(ClassifyOptions, Overview, "csv", "xlsx"))
async def classify(request: Request) -> Response:
    """Label every line, as CSV or a workbook. JSON has the totals and the lines to review."""
    order = await read_order(request, ClassifyOptions)
    form = order.asked.format or preferred_format(request, "csv", "xlsx", "json")
    return await respond(request, ledger_work.classify, order, form, "classified")


@router.post("/budget/compare", **documented(CompareOptions, Comparison, "csv", "html"))
async def compare(request: Request) -> Response:
    """What each group spends on each class, with a verdict on two groups or a ranking of more."""
    order = await read_order(request, CompareOptions)
    form = order.asked.format or preferred_format(request, "json", "csv", "html")
    return await respond(request, ledger_work.compare, order, form, "compared")


@router.post("/budget/changes", **documented(ChangesOptions, Changes, "csv", "html"))
async def changes(request: Request) -> Response:
    """What changed between two years, scenarios, amount columns or files, and what drove it."""
    order = await read_order(request, ChangesOptions)
    form = order.asked.format or preferred_format(request, "json", "csv", "html")
    return await respond(request, ledger_work.changes, order, form, "changes")


@router.post("/budget/lines", **documented(LinesOptions, LinePage))
async def lines(request: Request) -> Response:
    """The lines that one class's amount is the sum of, with the words that decided their labels."""
    return await respond(request, ledger_work.lines, await read_order(request, LinesOptions))


@router.post("/budget/plan", **documented(PlanOptions, Previews))
async def plan(request: Request) -> Response:
    """How each file would be read, with its first rows and any questions that it leaves open."""
    return await respond(request, ledger_work.plan, await read_order(request, PlanOptions))


@router.post("/budget/left-out", **documented(LeftOutOptions, LeftOutPage))
async def left_out(request: Request) -> Response:
    """The rows that are not counted as spending, and why."""
    return await respond(request, ledger_work.left_out, await read_order(request, LeftOutOptions))


async def respond(
    request: Request,
    work: ledger_work.Work[Asked],
    order: Order[Asked],
    form: str = "json",
    suffix: str = "",
) -> Response:
    service = service_of(request)
    limits = Limits.model_validate(service.settings.model_dump())
    model = service.model(BUDGET)
    note_model(request, model)
    job = partial(ledger_work.run, work, order, form, limits)
    try:
        body, headers = await service.in_ledger_process(model, job)
    except NotKeptError as error:
        return refuse(request.scope, NOT_KEPT, Problem(str(error), field=error.field))
    if form != "json":
        name = getattr(order.asked, "file", None) or order.names[0]
        headers["Content-Disposition"] = attachment(f"{PurePath(name).stem}-{suffix}.{form}")
        headers |= model_headers(model)
    return Response(body, headers=headers, media_type=MEDIA_TYPES[form])


def attachment(name: str) -> str:
    """`curl -OJ` reads only the plain name, and browsers prefer the exact one."""
    plain, exact = (
        re.sub(r"[^\w .()-]", "_", name, flags=re.ASCII),
        quote(name, "", errors="replace"),
    )
    return f"attachment; filename=\"{plain}\"; filename*=UTF-8''{exact}"
