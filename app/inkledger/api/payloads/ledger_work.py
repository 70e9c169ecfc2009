"""What the ledger routes do in the helper process, which alone pays for importing the core."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec.json import encode

from inkledger.api.payloads.ledger_options import (
    MOST_LINES_DESCRIBED,
    ClassifyOptions,
    CompareOptions,
    LinesOptions,
    Options,
    Order,
)
from inkledger.budget.model.predictor import Predictor
from inkledger.catalog import Model
from inkledger.errors import InputError
from inkledger.limits import Limits

if TYPE_CHECKING:
    from inkledger.ledger.analysis.compare import Question
    from inkledger.ledger.core import LedgerRequest
    from inkledger.ledger.reading.opening import Source


class Reply(NamedTuple):
    body: bytes
    headers: dict[str, str]


Work = Callable[[Order[Options], str, Limits, Model[Predictor]], Reply]


def classify(
    order: Order[ClassifyOptions], form: str, limits: Limits, model: Model[Predictor]
) -> Reply:
    request, review = request_of(order, limits), order.options.review
    if form == "json":
        if review > MOST_LINES_DESCRIBED:
            raise InputError(
                f"In JSON, review is at most {MOST_LINES_DESCRIBED:,}.", field="review"
            )
        return Reply(encode(request.overview(model, review)), {})
    with scratch_file(form) as path:
        summary, _ = request.classify(model, path, review)
        counts = {
            "X-Lines-Read": summary.lines,
            "X-Rows-Set-Aside": sum(summary.set_aside.values()),
        }
        return Reply(path.read_bytes(), {name: str(count) for name, count in counts.items()})


def lines(order: Order[LinesOptions], form: str, limits: Limits, model: Model[Predictor]) -> Reply:
    options = order.options
    page = slice(options.offset, options.offset + options.limit)
    return Reply(encode(request_of(order, limits).lines(model, question_of(options), page)), {})


def compare(
    order: Order[CompareOptions], form: str, limits: Limits, model: Model[Predictor]
) -> Reply:
    from inkledger.ledger.analysis.compare import comparison_csv

    pupils = next(iter(sources(order, "pupils")), None)
    comparison = request_of(order, limits).compare(model, question_of(order.options), pupils)
    if form == "json":
        return Reply(encode(comparison), {})
    if form == "csv":
        return Reply(comparison_csv(comparison, per_pupil=pupils is not None).encode(), {})

    from inkledger.reports.compare import write_comparison

    with scratch_file(form) as path:
        write_comparison(path, comparison)
        return Reply(path.read_bytes(), {})


def request_of(order: Order[Any], limits: Limits) -> LedgerRequest:
    from inkledger.ledger.core import LedgerRequest
    from inkledger.ledger.reading.opening import Reading

    options = order.options
    reading = Reading(options.amount, options.text, options.decimal, options.sheet)
    earlier = sources(order, "answers_from")
    return LedgerRequest(sources(order, "files"), reading, limits, earlier, order.answers)


def sources(order: Order[Any], field: str) -> list[Source]:
    from inkledger.ledger.reading.opening import Source

    return [Source(order.name_of(file), file.content) for file in order.part(field)]


def question_of(options: CompareOptions | LinesOptions) -> Question:
    from inkledger.ledger.analysis.compare import Question

    return Question(options.label, options.by, options.group, options.matching, options.subject)


@contextmanager
def scratch_file(form: str) -> Iterator[Path]:
    with TemporaryDirectory(prefix="inkledger-") as folder:
        yield Path(folder) / f"result.{form}"
