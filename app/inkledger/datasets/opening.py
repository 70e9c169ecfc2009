"""Opens a file for work that is not about spending: every line counts, of any year or kind."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import polars as pl
from msgspec.structs import replace

from inkledger.errors import InputError
from inkledger.ledger.reading.ledger import Ledger
from inkledger.ledger.reading.opening import LedgerFile
from inkledger.ledger.reading.stack import require_columns
from inkledger.tables.numbers import parse_numbers
from inkledger.tables.table import find_column
from inkledger.text import name_key


def headers_named(file: LedgerFile, names: Sequence[str], option: str) -> list[str]:
    """`Subject,Level` names two columns, unless one column is called just that."""
    headers = file.headers
    names = [
        n for given in names for n in ([given] if find_column(given, headers) else given.split(","))
    ]
    if not all(find_column(name, headers) for name in names):
        # Reading adds columns, for headings and for the names of sheets.
        with suppress(InputError):
            headers = list(file.survey.columns)
    return require_columns(names, headers, file.name, option)


def lines_of(file: LedgerFile, ignored: Sequence[str]) -> Ledger:
    """The file's lines, with the `ignored` columns taken neither as evidence nor as amounts."""
    options = file.options
    text = [name for name in headers_named(file, options.text, "--text") if name not in ignored]
    roles = (*options.role, *(f"{name}=ignore" for name in ignored))
    return file.with_options(replace(options, text=tuple(text), role=roles)).read_all()


def numbers_of(ledger: Ledger, header: str) -> pl.Series:
    numbers = parse_numbers(ledger.cells[header])
    mark = None if numbers.marks else ledger.plan.decimal or "."
    return numbers.checked(mark, partial(ledger.place, header=header), header)


def cell_counts(cells: pl.Series) -> Counter[str]:
    """In the order in which they first appear."""
    cells = cells.drop_nulls()
    return Counter(dict(zip(cells.unique(maintain_order=True), cells.unique_counts(), strict=True)))


def class_counts(cells: pl.Series) -> Counter[str]:
    """`Books` and `books` are one class, spelt as it first appears."""
    spellings: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for cell, count in cell_counts(cells).items():
        counts[spellings.setdefault(name_key(cell) or cell, cell)] += count
    return counts


def rows_left_out(ledger: Ledger) -> str:
    """As in `3 (total), 1 (heading)`."""
    counts = Counter(ledger.left_out["kind"])
    return ", ".join(f"{count:,} ({kind})" for kind, count in counts.most_common())
