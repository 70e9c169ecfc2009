"""What the ledger routes do in the helper process. Each returns a body and headers."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from msgspec.json import encode

from app.api.ledger_options import (
    MOST_LINES_DESCRIBED,
    ClassifyOptions,
    CompareOptions,
    LinesOptions,
    Order,
)
from app.catalog import Model
from app.errors import InputError
from app.ledger.compare import Question, comparison_csv
from app.ledger.deliverable import write_labelled
from app.ledger.job import Job
from app.ledger.lines import lines_of_class, lines_to_review
from app.ledger.opening import Reading, Source
from app.ledger.overview import summarise
from app.ledger.review import review_order
from app.ledger.shapes import Overview
from app.ledger.spending import totals
from app.ledger.writing import check_output
from app.limits import Limits

Reply = tuple[bytes, dict[str, str]]


def classify(model: Model, order: Order[ClassifyOptions], form: str, limits: Limits) -> Reply:
    job, review = job_of(order, limits), order.options.review
    if form == "json" and review > MOST_LINES_DESCRIBED:
        raise InputError(f"In JSON, review is at most {MOST_LINES_DESCRIBED:,}.", field="review")
    (ledger,) = job.open(model.predictor)
    if form == "json":
        labelled = job.label(ledger, model.predictor)
        to_review = lines_to_review(labelled, review_order(labelled, review))
        classes = dict(labelled.schema.classes)
        overview = Overview(model.named, summarise(labelled), classes, totals(labelled), to_review)
        return encode(overview), {}
    with scratch_file(form) as path:
        check_output(path, ledger.table)
        write_labelled(path, job.label(ledger, model.predictor), model.named, review)
        return path.read_bytes(), {
            "X-Lines-Read": str(len(ledger.table)),
            "X-Rows-Set-Aside": str(sum(ledger.table.set_aside_counts().values())),
        }


def lines(model: Model, order: Order[LinesOptions], form: str, limits: Limits) -> Reply:
    job, options = job_of(order, limits), order.options
    (ledger,) = job.open(model.predictor)
    page = slice(options.offset, options.offset + options.limit)
    labelled = job.label(ledger, model.predictor)
    return encode(lines_of_class(labelled, question_of(options), page, model.named)), {}


def compare(model: Model, order: Order[CompareOptions], form: str, limits: Limits) -> Reply:
    pupils = next(iter(sources(order, "pupils")), None)
    question = question_of(order.options)
    comparison = job_of(order, limits).compare(model.predictor, model.named, question, pupils)
    if form == "json":
        return encode(comparison), {}
    if form == "csv":
        return comparison_csv(comparison, per_pupil=pupils is not None).encode(), {}

    from app.reports.compare import write_comparison

    with scratch_file(form) as path:
        write_comparison(path, comparison)
        return path.read_bytes(), {}


def job_of(order: Order[Any], limits: Limits) -> Job:
    options = order.options
    reading = Reading(options.amount, options.text, options.decimal, options.sheet)
    earlier = sources(order, "answers_from")
    return Job(sources(order, "files"), reading, limits, earlier, order.answers)


def sources(order: Order[Any], field: str) -> list[Source]:
    return [Source(order.name_of(file), file.content) for file in order.part(field)]


def question_of(options: CompareOptions | LinesOptions) -> Question:
    return Question(options.label, options.by, options.group, options.matching, options.subject)


@contextmanager
def scratch_file(form: str) -> Iterator[Path]:
    with TemporaryDirectory(prefix="inkledger-") as folder:
        yield Path(folder) / f"result.{form}"
