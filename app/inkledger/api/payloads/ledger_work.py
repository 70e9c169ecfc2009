"""What each ledger route asks, and the work for it, which is done in the helper process.

That process alone pays for importing the core, and it does not import the web framework.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256
from typing import TYPE_CHECKING, Annotated, Literal

import msgspec
from msgspec import Meta
from msgspec.json import encode

from inkledger.api.payloads.ledger_memory import LedgerMemory
from inkledger.budget.model.predictor import Predictor
from inkledger.catalog import Model
from inkledger.cells import for_excel
from inkledger.errors import InputError, excerpt
from inkledger.ledger.options import ReadOptions
from inkledger.ledger.plan import Kind
from inkledger.ledger.question import ChangesQuestion, CompareQuestion, Selection
from inkledger.ledger.shapes import Answer
from inkledger.limits import Limits
from inkledger.tables.source import Source

if TYPE_CHECKING:
    from inkledger.ledger.core import Books

MOST_LINES_DESCRIBED = 1000
MEMORY = LedgerMemory()

Offset = Annotated[int, Meta(ge=0, description="How many to pass over.")]
Limit = Annotated[int, Meta(ge=1, le=MOST_LINES_DESCRIBED, description="How many to list.")]
WhichFile = Annotated[str | None, Meta(description="Of several files, the one that is meant.")]
ReportFormat = Annotated[
    Literal["json", "csv", "html"] | None,
    Meta(description="By default what `Accept` asks for, or else JSON. HTML is the briefing."),
]


class PlanOptions(msgspec.Struct, frozen=True):
    pass


class LeftOutOptions(msgspec.Struct, frozen=True):
    file: WhichFile = None
    kind: Annotated[Kind | None, Meta(description="List only the rows of this kind.")] = None
    offset: Offset = 0
    limit: Limit = 50


class ClassifyOptions(msgspec.Struct, frozen=True):
    review: Annotated[int, Meta(ge=0, description="How many lines get a review order.")] = 200
    format: Annotated[
        Literal["csv", "xlsx", "json"] | None,
        Meta(description="By default what `Accept` asks for, or else CSV."),
    ] = None
    file: WhichFile = None


class LinesOptions(Selection, frozen=True, kw_only=True):
    offset: Offset = 0
    limit: Limit = 50


class CompareOptions(CompareQuestion, frozen=True, kw_only=True):
    format: ReportFormat = None


class ChangesOptions(ChangesQuestion, frozen=True, kw_only=True):
    format: ReportFormat = None


Asked = PlanOptions | LeftOutOptions | ClassifyOptions | LinesOptions | CompareQuestion
Headers = dict[str, str]


@dataclass(frozen=True)
class Order:
    """All that a request asks for, in a form that passes to another process."""

    asked: Asked
    # The digest and name of each ledger that the server is expected to have kept. They come first.
    kept: list[tuple[str, str]]
    parts: Mapping[str, list[Source]]
    options: list[ReadOptions]  # For each ledger.
    answers: list[Answer]

    @property
    def names(self) -> list[str]:
        return [name for _, name in self.kept] + [file.name for file in self.parts["files"]]

    def position(self, name: str | None) -> int:
        if name is None and len(self.names) > 1:
            raise InputError("This takes one ledger at a time. Name it with `file`.", field="files")
        if name is not None and name not in self.names:
            raise InputError(f"No file named {excerpt(name)} was sent.", field="file")
        return self.names.index(name) if name else 0


def run(order: Order, form: str, limits: Limits, model: Model[Predictor]) -> tuple[bytes, Headers]:
    """Answer from the books of an earlier request, if it had the same files and options."""
    from inkledger.ledger.core import Books

    files = [(digest, MEMORY.source(digest, name)) for digest, name in order.kept]
    files += [(_digest(file), file) for file in order.parts["files"]]
    charts, earlier = order.parts["chart"], order.parts["answers_from"]
    key = (
        *zip((digest for digest, _ in files), order.names, order.options, strict=True),
        *(tuple((file.name, _digest(file)) for file in part) for part in (charts, earlier)),
        model.version,
    )
    options = order.options if len(set(order.options)) > 1 else order.options[0]
    sources = [source for _, source in files]
    books = MEMORY.take(key) or Books(sources, options, model, limits, charts, earlier)
    headers = {"X-Ledger-Digests": ",".join(digest for digest, _ in files)}
    try:
        return _body(books, order, form, headers), headers
    finally:
        MEMORY.keep(key, books, [digest for digest, _ in files], limits)


def _body(books: Books, order: Order, form: str, headers: Headers) -> bytes:
    from inkledger.reports.briefing import briefing
    from inkledger.reports.ledger_tables import as_csv

    answers, pupils = order.answers, next(iter(order.parts["pupils"]), None)
    match asked := order.asked:
        case PlanOptions():
            return encode(books.previews())
        case LeftOutOptions(file=file, kind=kind, offset=offset, limit=limit):
            return encode(books.left_out(kind, slice(offset, offset + limit), order.position(file)))
        case LinesOptions(offset=offset, limit=limit):
            return encode(books.lines(asked, slice(offset, offset + limit), answers))
        case ClassifyOptions(review=review, file=file) if form == "json":
            if review > MOST_LINES_DESCRIBED:
                message = f"In JSON, review is at most {MOST_LINES_DESCRIBED:,}."
                raise InputError(message, field="review")
            return encode(books.overview(review, answers, order.position(file)))
        case ClassifyOptions(review=review, file=file):
            summary, content = books.classified(f".{form}", review, answers, order.position(file))
            headers["X-Lines-Read"] = str(summary.lines)
            headers["X-Rows-Set-Aside"] = str(sum(summary.set_aside.values()))
            return content
        case CompareQuestion():
            result = books.answer(asked, pupils, answers)
            if form == "csv":
                return for_excel(as_csv(result, per_pupil=bool(pupils or asked.pupils)).encode())
            return briefing(result).encode() if form == "html" else encode(result)


def _digest(file: Source) -> str:
    assert isinstance(file.content, bytes)
    return sha256(file.content).hexdigest()
