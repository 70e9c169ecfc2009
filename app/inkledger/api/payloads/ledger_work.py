"""What the ledger routes do in the helper process, which alone pays for importing the core."""

from __future__ import annotations

from collections.abc import Callable
from hashlib import sha256
from typing import TYPE_CHECKING, NamedTuple

from msgspec.json import encode

from inkledger.api.payloads.ledger_memory import LedgerMemory
from inkledger.api.payloads.ledger_options import (
    MOST_LINES_DESCRIBED,
    Asked,
    ChangesOptions,
    ClassifyOptions,
    CompareOptions,
    LeftOutOptions,
    LinesOptions,
    Order,
    PlanOptions,
)
from inkledger.budget.model.predictor import Predictor
from inkledger.catalog import Model
from inkledger.cells import for_excel
from inkledger.errors import InputError, excerpt
from inkledger.limits import Limits
from inkledger.tables.source import Source

if TYPE_CHECKING:
    from inkledger.ledger.core import Books
    from inkledger.ledger.shapes import Changes, Comparison

MEMORY = LedgerMemory()


class Reply(NamedTuple):
    body: bytes
    headers: dict[str, str]


Work = Callable[["Books", Order[Asked], str], Reply]


def run(
    work: Work[Asked], order: Order[Asked], form: str, limits: Limits, model: Model[Predictor]
) -> Reply:
    """Do some work on an order's books: those of an earlier request, if it had the same files."""
    from inkledger.ledger.core import Books

    contents = [MEMORY.content(*kept) for kept in order.kept]
    contents += [file.content for file in order.part("files")]
    digests = [digest for digest, _ in order.kept] + list(
        map(digest_of, contents[len(order.kept) :])
    )
    others = [file for file in order.files if file.field in ("chart", "answers_from")]
    key = (
        *zip(digests, order.names, order.options, strict=True),
        *((file.field, file.name, digest_of(file.content)) for file in others),
        model.version,
    )
    books = MEMORY.take(key) or Books(
        list(map(Source, order.names, contents)),
        order.options if len(set(order.options)) > 1 else order.options[0],
        model,
        limits,
        charts=sources(order, "chart"),
        earlier=sources(order, "answers_from"),
    )
    try:
        body, headers = work(books, order, form)
    finally:
        MEMORY.keep(key, books, dict(zip(digests, contents, strict=True)), limits)
    return Reply(body, headers | {"X-Ledger-Digests": ",".join(digests)})


def plan(books: Books, order: Order[PlanOptions], form: str) -> Reply:
    return Reply(encode(books.previews()), {})


def left_out(books: Books, order: Order[LeftOutOptions], form: str) -> Reply:
    asked = order.asked
    page = slice(asked.offset, asked.offset + asked.limit)
    return Reply(encode(books.left_out(asked.kind, page, position(order, asked.file))), {})


def classify(books: Books, order: Order[ClassifyOptions], form: str) -> Reply:
    review, file = order.asked.review, position(order, order.asked.file)
    if form == "json":
        if review > MOST_LINES_DESCRIBED:
            message = f"In JSON, review is at most {MOST_LINES_DESCRIBED:,}."
            raise InputError(message, field="review")
        return Reply(encode(books.overview(review, order.answers, file)), {})
    summary, content = books.classified(f".{form}", review, order.answers, file)
    counts = {"X-Lines-Read": summary.lines, "X-Rows-Set-Aside": sum(summary.set_aside.values())}
    return Reply(content, {name: str(count) for name, count in counts.items()})


def lines(books: Books, order: Order[LinesOptions], form: str) -> Reply:
    page = slice(order.asked.offset, order.asked.offset + order.asked.limit)
    return Reply(encode(books.lines(order.asked, page, order.answers)), {})


def compare(books: Books, order: Order[CompareOptions], form: str) -> Reply:
    pupils = next(iter(sources(order, "pupils")), None)
    result = books.compare(order.asked, pupils, order.answers)
    return rendered(result, form, per_pupil=bool(pupils or order.asked.pupils))


def changes(books: Books, order: Order[ChangesOptions], form: str) -> Reply:
    pupils = next(iter(sources(order, "pupils")), None)
    result = books.changes(order.asked, pupils, order.answers)
    return rendered(result, form, per_pupil=bool(pupils or order.asked.pupils))


def rendered(result: Comparison | Changes, form: str, *, per_pupil: bool) -> Reply:
    if form == "csv":
        from inkledger.reports.ledger_tables import as_csv

        return Reply(for_excel(as_csv(result, per_pupil=per_pupil).encode()), {})
    if form == "html":
        from inkledger.reports.briefing import briefing

        return Reply(briefing(result).encode(), {})
    return Reply(encode(result), {})


def position(order: Order[Asked], name: str | None) -> int:
    if name is None and len(order.names) > 1:
        raise InputError("This takes one ledger at a time. Name it with `file`.", field="files")
    if name is not None and name not in order.names:
        raise InputError(f"No file named {excerpt(name)} was sent.", field="file")
    return order.names.index(name) if name else 0


def sources(order: Order[Asked], field: str) -> list[Source]:
    return [Source(file.name, file.content) for file in order.part(field)]


def digest_of(content: bytes) -> str:
    return sha256(content).hexdigest()
