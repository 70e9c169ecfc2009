"""What a file holds: its columns, numbers, classes and commonest words."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from inkledger.errors import InputError
from inkledger.ledger.reading.amounts import read_numbers
from inkledger.ledger.reading.answers import label_headers
from inkledger.ledger.reading.columns import Columns, choose_columns
from inkledger.ledger.reading.kinds import FIGURES, ColumnType, kind_of
from inkledger.listing import Listing
from inkledger.tables.table import Table
from inkledger.text import name_key, words

COMMONEST_WORDS = 20
MOST_BINS = 12
LONGEST_EXAMPLE = 40
BAR_LENGTH = 30
FTE_EDGES = (0.25, 0.5, 0.75, 1.0, 1.25, 2.0, 5.0)


@dataclass(frozen=True)
class Exploration:
    columns: Listing
    # Lines by bin for each column of amounts or FTE, and by class for each label.
    histograms: dict[str, dict[str, int]]
    classes: dict[str, dict[str, int]]
    words: dict[str, int]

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


def explore(
    table: Table, labels: Sequence[str] = (), text: Sequence[str] = (), decimal: str | None = None
) -> Exploration:
    own = [table.require(label, "--labels") for label in labels]
    headers = dict(zip(own, own, strict=True)) or label_headers(table)
    chosen = choose_columns(table, text=text, decimal=decimal, need_amount=False, labels=headers)
    drawn = [*filter(None, [chosen.fte]), *(chosen.amounts or chosen.amount_candidates)]
    rows, histograms = [], {}
    for header, cells in table.columns.items():
        kind = _kind(table, header, chosen, is_label=header in headers.values())
        if kind == "number":
            try:
                numbers = read_numbers(
                    table, header, decimal, usual="." if chosen.standard else None
                )
            except InputError as error:
                # Finding such cells is one reason to explore a file.
                filled, summary = sum(map(bool, cells)), str(error)
            else:
                numbers = numbers[~np.isnan(numbers)]
                filled, summary = len(numbers), _describe_numbers(numbers)
                if header in drawn and filled:
                    histograms[header] = _histogram(numbers, is_fte=header == chosen.fte)
        else:
            counts = _classes(cells) if kind == "label" else Counter(filter(None, cells))
            filled, summary = counts.total(), _describe_text(counts, kind)
        rows.append([header or "(unnamed)", kind, f"{1 - filled / len(table):.1%}", summary])
    classes = {
        label: dict(_classes(table.columns[header]).most_common())
        for label, header in headers.items()
        if any(table.columns[header])
    }
    title = f"{table.name}: {len(table):,} lines"
    columns = Listing(["Column", "Type", "Missing", "Summary"], rows, title)
    return Exploration(columns, histograms, classes, _commonest_words(table, chosen))


def _kind(table: Table, header: str, chosen: Columns, *, is_label: bool) -> str:
    if is_label:
        return "label"
    kind = ColumnType.TEXT if header in chosen.text else kind_of(header, table.columns[header])
    if kind in FIGURES and header:
        return "number"
    return {
        ColumnType.TEXT: "text",
        ColumnType.DATE: "date",
        ColumnType.PERSON: "name",
        ColumnType.EMPTY: "empty",
    }.get(kind, "code")


def _classes(cells: Sequence[str]) -> Counter[str]:
    """As in training, `Books` and `books` are one class."""
    spellings: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for cell, count in Counter(filter(None, cells)).items():
        counts[spellings.setdefault(name_key(cell) or cell, cell)] += count
    return counts


def _describe_numbers(numbers: NDArray[np.float64]) -> str:
    if not len(numbers):
        return ""
    least, median, most = np.quantile(numbers, [0, 0.5, 1])
    return f"{least:,.2f} to {most:,.2f}; median {median:,.2f}; mean {numbers.mean():,.2f}"


def _describe_text(counts: Counter[str], kind: str) -> str:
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


def _commonest_words(table: Table, chosen: Columns) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for header in chosen.text:
        for cell, times in Counter(table.columns[header]).items():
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
