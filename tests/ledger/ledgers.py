"""Small ledgers, and the steps that label and compare them."""

import csv
import io
from pathlib import Path
from types import SimpleNamespace

from inkledger.ledger.analysis.compare import Question
from inkledger.ledger.core import LedgerRequest
from inkledger.ledger.reading.opening import Reading, Source
from inkledger.limits import Limits
from inkledger.store.trained import ModelName

EXAMPLES = Path(__file__).parents[2] / "app" / "inkledger" / "web" / "examples"
LEDGER, PUPILS = EXAMPLES / "ledger.csv", EXAMPLES / "pupils.csv"
BOOKS = "Instructional Materials & Supplies"


def as_csv(rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(key for row in rows for key in row)))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def rows_in(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def source(content, name="ledger.csv"):
    if isinstance(content, Path):
        return Source(content.name, content)
    return Source(name, (content if isinstance(content, str) else as_csv(content)).encode())


def labelled(model, content, *, earlier=None, answers=(), **reading):
    old = [source(earlier, "last year.csv")] if earlier else []
    job = LedgerRequest([source(content)], Reading(**reading), Limits(), old, answers)
    return job.label(job.open(model)[0], model)


def compared(model, *contents, pupils=None, amount=(), limits=None, **question):
    sources = [
        source(content, f"{name}.csv") for name, content in zip("abc", contents, strict=False)
    ]
    return LedgerRequest(sources, Reading(amount=amount), limits or Limits()).compare(
        SimpleNamespace(predictor=model, named=ModelName("test", "1")),
        Question(**question),
        pupils and source(pupils, "pupils.csv"),
    )


def entry(group, name):
    return next(found for found in group.classes if found.name == name)
