"""What a file holds: its columns, numbers, classes and commonest words."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from inkledger.datasets.opening import (
    cell_counts,
    class_counts,
    headers_named,
    lines_of,
    numbers_of,
    rows_left_out,
)
from inkledger.errors import InputError
from inkledger.ledger.added_columns import label_headers
from inkledger.ledger.plan import EVIDENCE, Column, Holds, Role
from inkledger.ledger.reading.ledger import Ledger
from inkledger.ledger.reading.opening import LedgerFile
from inkledger.listing import Listing
from inkledger.text import words

COMMONEST_WORDS = 20
MOST_BINS = 12
LONGEST_EXAMPLE = 40
BAR_LENGTH = 30
FTE_EDGES = (0.25, 0.5, 0.75, 1.0, 1.25, 2.0, 5.0)
TYPES = dict.fromkeys((Holds.MONEY, Holds.FTE, Holds.COUNTS, Holds.NUMBERS), "number") | {
    Holds.WORDS: "text",
    Holds.LABELS: "text",
    Holds.DATES: "date",
    Holds.PEOPLE: "name",
    Holds.NOTHING: "empty",
}


@dataclass(frozen=True)
class Exploration:
    columns: Listing
    # Lines by bin for each column of amounts or FTE, and by class for each label.
    histograms: dict[str, dict[str, int]]
    classes: dict[str, dict[str, int]]
    words: dict[str, int]
    # The rows that are not lines, counted by kind.
    left_out: str

    def tables(self) -> list[Listing]:
        tables = [self.columns]
        tables += [_bars(name, "Value", counts) for name, counts in self.histograms.items()]
        tables += [self.labels()] if self.classes else []
        return tables + ([_bars("Commonest words", "Word", self.words)] if self.words else [])

    def labels(self) -> Listing:
        rows = [
            [label, f"{len(counts):,}", *_commonest(Counter(counts)), list(counts)[-1]]
            for label, counts in self.classes.items()
        ]
        return Listing(["Label", "Classes", "Commonest", "Share", "Rarest"], rows, "Labels")


def explore(file: LedgerFile, labels: Sequence[str] = ()) -> Exploration:
    own = headers_named(file, labels, "--labels")
    ledger = _lines_despite_faults(file, own)
    headers = dict(zip(own, own, strict=True)) or label_headers(ledger.cells.columns)
    plan = ledger.flat_plan
    drawn = plan.named(Role.FTE) + (plan.named(Role.AMOUNT) or plan.holding(Holds.MONEY))
    rows, histograms = [], {}
    for column in plan.columns:
        cells = ledger.cells[column.name]
        kind = "label" if column.name in headers.values() else _type_of(column)
        filled = cells.count()
        if kind != "number":
            summary = _describe_text(cells, kind)
        else:
            try:
                numbers = numbers_of(ledger, column.name).drop_nulls().to_numpy()
            except InputError as error:
                summary = str(error)
            else:
                filled, summary = len(numbers), _describe_numbers(numbers)
                if column.name in drawn and filled:
                    histograms[column.name] = _histogram(numbers, is_fte=column.holds is Holds.FTE)
        rows.append([column.name, kind, f"{1 - filled / len(ledger):.1%}", summary])
    counts = {label: class_counts(ledger.cells[header]) for label, header in headers.items()}
    classes = {label: dict(found.most_common()) for label, found in counts.items() if found}
    title = f"{ledger.name}: {len(ledger):,} lines"
    columns = Listing(["Column", "Type", "Missing", "Summary"], rows, title)
    return Exploration(
        columns, histograms, classes, _commonest_words(ledger), rows_left_out(ledger)
    )


def _lines_despite_faults(file: LedgerFile, ignored: list[str]) -> Ledger:
    """Finding an amount that is not a number is one reason to explore a file."""
    try:
        return lines_of(file, ignored)
    except InputError as error:
        if error.field is None or error.field in ignored:
            raise
        return _lines_despite_faults(file, [*ignored, error.field])


def _type_of(column: Column) -> str:
    return "text" if column.role in EVIDENCE else TYPES.get(column.holds, "code")


def _describe_numbers(numbers: NDArray[np.float64]) -> str:
    if not len(numbers):
        return ""
    least, median, most = np.quantile(numbers, [0, 0.5, 1])
    return f"{least:,.2f} to {most:,.2f}; median {median:,.2f}; mean {numbers.mean():,.2f}"


def _describe_text(cells: pl.Series, kind: str) -> str:
    counts = class_counts(cells) if kind == "label" else cell_counts(cells)
    distinct = f"{len(counts):,} distinct"
    # A report is passed around, so it quotes nobody's name.
    if kind == "name" or len(counts) == counts.total():
        return distinct
    return "{}; commonest {} ({})".format(distinct, *_commonest(counts))


def _commonest(counts: Counter[str]) -> tuple[str, str]:
    ((value, count),) = counts.most_common(1)
    return " ".join(value.split())[:LONGEST_EXAMPLE], f"{count / counts.total():.0%}"


def _histogram(numbers: NDArray[np.float64], *, is_fte: bool) -> dict[str, int]:
    """Amounts span many powers of ten, so those are their bins."""
    digits = int(np.clip(np.log10(max(numbers.max(), 1)), 0, MOST_BINS)) + 1
    edges = FTE_EDGES if is_fte else tuple(10.0**power for power in range(digits))
    counts = np.bincount(np.digitize(numbers[numbers > 0], edges), minlength=len(edges) + 1)
    bounds = [f"{edge:g}" if is_fte else f"{edge:,.0f}" for edge in edges]
    names = [f"{low} to under {high}" for low, high in zip(["0", *bounds], bounds, strict=False)]
    return {
        "negative": int((numbers < 0).sum()),
        "zero": int((numbers == 0).sum()),
        **dict(zip([*names, f"{bounds[-1]} or more"], counts.tolist(), strict=True)),
    }


def _commonest_words(ledger: Ledger) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for header in ledger.flat_plan.named(*EVIDENCE):
        for cell, times in cell_counts(ledger.cells[header]).items():
            for word in words(cell):
                counts[word] += times
    return dict(counts.most_common(COMMONEST_WORDS))


def _bars(title: str, heading: str, counts: dict[str, int]) -> Listing:
    most = max(counts.values())
    rows = [
        [name, f"{count:,}", "#" * round(BAR_LENGTH * count / most)]
        for name, count in counts.items()
    ]
    return Listing([heading, "Count", ""], rows, title)
