"""Small ledgers, and the steps that label and compare them."""

import csv
import io
from pathlib import Path
from types import SimpleNamespace

from inkledger.ledger.core import Books
from inkledger.ledger.options import ReadOptions
from inkledger.ledger.question import ChangesQuestion, CompareQuestion
from inkledger.limits import Limits
from inkledger.store.trained import ModelName
from inkledger.tables.source import Source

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


def books(model, *contents, earlier=None, limits=None, **options):
    """Ledgers named a.csv, b.csv and so on, unless they are paths."""
    sources = [source(one, f"{name}.csv") for name, one in zip("abcd", contents, strict=False)]
    return Books(
        sources,
        ReadOptions(
            **{name: tuple(v) if isinstance(v, list) else v for name, v in options.items()}
        ),
        SimpleNamespace(predictor=model, named=ModelName("test", "1")),
        limits or Limits(),
        earlier=[source(earlier, "last year.csv")] if earlier else [],
    )


def labelled(model, content, *, answers=(), **options):
    return books(model, content, **options).labelled(answers)


def compared(model, *contents, **options):
    return _ask(Books.compare, CompareQuestion, model, contents, **options)


def changed(model, *contents, **options):
    return _ask(Books.changes, ChangesQuestion, model, contents, **options)


def _ask(method, question, model, contents, counts=None, answers=(), **options):
    """`counts` is the content of a file of pupil counts."""
    asked = {name: options.pop(name) for name in question.__struct_fields__ if name in options}
    pupils = counts and source(counts, "pupils.csv")
    return method(books(model, *contents, **options), question(**asked), pupils, answers)


def entry(group, name):
    return next(found for found in group.classes if found.name == name)
