"""What each ledger route asks, and the work for it, which is done in the helper process.

That process alone pays for importing the core, and it does not import the web framework.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256
from typing import TYPE_CHECKING, Annotated, Literal, cast

import msgspec
from msgspec import Meta
from msgspec.json import encode

from inkledger.api.payloads.ledger_memory import Key, LedgerMemory, Sent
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
    kept: list[Sent]  # The ledgers that the server is expected to have kept. They come first.
    parts: Mapping[str, list[Source]]
    options: list[ReadOptions]  # For each ledger.
    answers: list[Answer]

    @property
    def names(self) -> list[str]:
        return [file.name for file in self.kept] + [file.name for file in self.parts["files"]]

    def position(self, name: str | None) -> int:
        if name is None and len(self.names) > 1:
            raise InputError("This takes one ledger at a time. Name it with `file`.", field="files")
        if name is not None and name not in self.names:
            raise InputError(f"No file named {excerpt(name)} was sent.", field="file")
        return self.names.index(name) if name else 0


def run(order: Order, form: str, limits: Limits, model: Model[Predictor]) -> tuple[bytes, Headers]:
    """Answer from the books of an earlier request, if it had the same files and options."""
    from inkledger.ledger.core import Books

    uploads, charts, earlier = (order.parts[part] for part in ("files", "chart", "answers_from"))
    sources = [*map(MEMORY.source, order.kept), *uploads]
    rest = tuple(order.options), _known_by(earlier), model.version
    key = Key((*order.kept, *_known_by(uploads)), _known_by(charts), rest)
    options = order.options if len(set(order.options)) > 1 else order.options[0]
    books = MEMORY.take(key) or Books(
        sources, options, model, limits, charts, earlier, known=MEMORY.opened(key)
    )
    headers = {"X-Ledger-Digests": ",".join(file.digest for file in key.files)}
    try:
        return _body(books, order, form, headers), headers
    finally:
        MEMORY.keep(key, books, limits)


def _body(books: Books, order: Order, form: str, headers: Headers) -> bytes:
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
                from inkledger.reports.ledger_tables import as_csv

                return for_excel(as_csv(result, per_pupil=bool(pupils or asked.pupils)).encode())
            if form == "html":
                from inkledger.reports.briefing import briefing

                return briefing(result).encode()
            return encode(result)


def _known_by(files: list[Source]) -> tuple[Sent, ...]:
    return tuple(Sent(sha256(cast(bytes, one.content)).hexdigest(), one.name) for one in files)
