"""The routes that take whole ledgers: to read, label, compare and explain them."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import PurePath
from typing import Any
from urllib.parse import quote

from fastapi import APIRouter, Request, Response

from inkledger.api.http.context import note_model, service_of
from inkledger.api.http.errors import REFUSALS, Problem, Refusal, refuse
from inkledger.api.http.negotiation import MEDIA_TYPES, preferred_format
from inkledger.api.http.openapi import FILE, json_response_of, model_headers
from inkledger.api.payloads import ledger_work as work
from inkledger.api.payloads.ledger_memory import NotKeptError
from inkledger.api.payloads.ledger_request import described, read_order
from inkledger.kinds import BUDGET
from inkledger.ledger.shapes import Changes, Comparison, LeftOutPage, LinePage, Overview, Previews
from inkledger.limits import Limits

router = APIRouter(tags=["ledger"])
NOT_KEPT = 409


def documented(asked: type[work.Asked], shape: type, *formats: str) -> dict[str, Any]:
    success = json_response_of(shape)
    success["content"] |= {MEDIA_TYPES[name]: {"schema": FILE} for name in formats}
    not_kept = json_response_of(Refusal, "A `kept` ledger is not held here: send the file")
    responses = {200: success, NOT_KEPT: not_kept, **REFUSALS}
    return {"responses": responses, "openapi_extra": described(asked)}


@router.post("/budget/classify", **documented(work.ClassifyOptions, Overview, "csv", "xlsx"))
async def classify(request: Request) -> Response:
    """Label every line, as CSV or a workbook. JSON has the totals and the lines to review."""
    return await respond(request, work.ClassifyOptions, ("csv", "xlsx", "json"), "classified")


@router.post("/budget/compare", **documented(work.CompareOptions, Comparison, "csv", "html"))
async def compare(request: Request) -> Response:
    """What each group spends on each class, with a verdict on two groups or a ranking of more."""
    return await respond(request, work.CompareOptions, ("json", "csv", "html"), "compared")


@router.post("/budget/changes", **documented(work.ChangesOptions, Changes, "csv", "html"))
async def changes(request: Request) -> Response:
    """What changed between two years, scenarios, amount columns or files, and what drove it."""
    return await respond(request, work.ChangesOptions, ("json", "csv", "html"), "changes")


@router.post("/budget/lines", **documented(work.LinesOptions, LinePage))
async def lines(request: Request) -> Response:
    """The lines that one class's amount is the sum of, with the words that decided their labels."""
    return await respond(request, work.LinesOptions)


@router.post("/budget/plan", **documented(work.PlanOptions, Previews))
async def plan(request: Request) -> Response:
    """How each file would be read, with its first rows and any questions that it leaves open."""
    return await respond(request, work.PlanOptions)


@router.post("/budget/left-out", **documented(work.LeftOutOptions, LeftOutPage))
async def left_out(request: Request) -> Response:
    """The rows that are not counted as spending, and why."""
    return await respond(request, work.LeftOutOptions)


async def respond(
    request: Request, asked: type[work.Asked], formats: Sequence[str] = ("json",), suffix: str = ""
) -> Response:
    """The first of `formats` is the default. `suffix` ends the name of a file that is returned."""
    order = await read_order(request, asked)
    form = getattr(order.asked, "format", None) or preferred_format(request, *formats)
    service = service_of(request)
    limits = Limits.model_validate(service.settings.model_dump())
    model = service.model(BUDGET)
    note_model(request, model)
    job = partial(work.run, order, form, limits)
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
