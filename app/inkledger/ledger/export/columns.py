"""The columns of a classified ledger, whichever format they are written in."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
from numpy.typing import NDArray

from inkledger.errors import InputError
from inkledger.ledger.reading import answers
from inkledger.ledger.reading.amounts import read_numbers
from inkledger.ledger.reading.columns import Columns
from inkledger.ledger.reading.kinds import ColumnType
from inkledger.progress import Progress
from inkledger.tables.table import Table
from inkledger.text import name_key

CHUNK_ROWS = 8192
SET_ASIDE_HEADERS = ("Place", "Reason", "Rows", "Cells")
THOUSANDTHS = [f"{step / 1000:.3f}" for step in range(1001)]


@dataclass(frozen=True)
class LabelColumn:
    """For each line, the index of its predicted class, and that class's probability."""

    classes: Sequence[str]
    predicted: NDArray[np.integer]
    confidence: NDArray[np.floating]


@dataclass(frozen=True)
class Classified:
    table: Table
    columns: Columns
    labels: Mapping[str, LabelColumn]
    answers: Mapping[int, Mapping[str, str]]
    # The lines to check, first to last.
    review: Sequence[int]
    summary: Sequence[Sequence[str | float | int | None]] = ()


class Style(Enum):
    TEXT = auto()
    MONEY = auto()
    NUMBER = auto()
    CONFIDENCE = auto()
    ANSWER = auto()


TEXT_STYLES = (Style.TEXT, Style.ANSWER)


@dataclass(frozen=True)
class OutputColumn:
    """In a column of numbers, each cell is a plain decimal or blank."""

    header: str
    cells: Sequence[str]
    style: Style = Style.TEXT


def output_columns(classified: Classified) -> list[OutputColumn]:
    table = classified.table
    columns = [_own(classified, header) for header in answers.own_columns(table)]
    for label, found in classified.labels.items():
        given = [""] * len(table)
        for line, answer in classified.answers.items():
            given[line] = answer.get(label) or ""
        thousandths = np.rint(found.confidence * 1000).astype(np.intp)
        columns += [
            OutputColumn(answers.predicted_header(label), _pick(found.classes, found.predicted)),
            OutputColumn(
                answers.confidence_header(label), _pick(THOUSANDTHS, thousandths), Style.CONFIDENCE
            ),
            OutputColumn(answers.answer_header(label), given, Style.ANSWER),
        ]
    order = [""] * len(table)
    for rank, line in enumerate(classified.review, 1):
        order[line] = str(rank)
    return [
        *columns,
        OutputColumn(answers.REVIEW_ORDER, order, Style.NUMBER),
        OutputColumn(answers.REVIEWED, _marks(classified), Style.ANSWER),
    ]


def rendered_rows(
    columns: Sequence[OutputColumn], render: Callable[[Style, str], str], progress: Progress
) -> Iterator[Iterator[tuple[str, ...]]]:
    """The rows, some thousands at a time. Each distinct cell of those is rendered once."""
    count = len(columns[0].cells)
    for start in range(0, count, CHUNK_ROWS):
        chunk = []
        for column in columns:
            cells = column.cells[start : start + CHUNK_ROWS]
            rendered = {cell: render(column.style, cell) for cell in set(cells)}
            chunk.append(map(rendered.__getitem__, cells))
        yield zip(*chunk, strict=True)
        progress("Writing", min(start + CHUNK_ROWS, count), count)


def _pick(texts: Sequence[str], indices: NDArray[np.integer]) -> list[str]:
    picked: list[str] = np.array(texts, object)[indices].tolist()
    return picked


def _own(classified: Classified, header: str) -> OutputColumn:
    """One of the file's own columns, with its figures as plain numbers."""
    table, chosen = classified.table, classified.columns
    cells = table.columns[header]
    is_money = header in chosen.amounts or chosen.ignored.get(header) == ColumnType.MONEY
    is_number = header == chosen.fte or chosen.ignored.get(header) in (
        ColumnType.FTE,
        ColumnType.QUANTITY,
    )
    # The district's own column of this name would otherwise be read back as a person's approval.
    taken = name_key(header) in (name_key(answers.REVIEWED), name_key(answers.REVIEW_ORDER))
    name = f"{header} (original)" if taken else header
    if not (is_money or is_number):
        return OutputColumn(name, cells)
    try:
        usual = "." if is_number or chosen.standard else None
        values = read_numbers(table, header, chosen.decimal, usual=usual)
    except InputError:
        # Nothing was worked out from this column, so it may stay as it was written.
        return OutputColumn(name, cells)
    distinct, indices = np.unique(values, return_inverse=True)
    texts = [_plain(value, is_money=is_money) for value in distinct.tolist()]
    return OutputColumn(name, _pick(texts, indices), Style.MONEY if is_money else Style.NUMBER)


def _plain(value: float, *, is_money: bool) -> str:
    if value != value:
        return ""
    text = f"{value:.2f}" if is_money else f"{value:g}"
    if float(text) != value or "e" in text:
        text = np.format_float_positional(value, trim="-")
    # 1.234 could be read back as a thousand and more, and 1.2340 could not.
    return text + "0" if is_money and text[-4:-3] == "." else text


def _marks(classified: Classified) -> list[str]:
    """What stood under Reviewed, unless it would now accept a prediction that nobody saw."""
    table = classified.table
    header = table.find(answers.REVIEWED)
    if header is None or not answers.is_classified(table):
        return [""] * len(table)
    return [
        ""
        if mark.lower() in answers.ACCEPTED
        and len(classified.answers.get(line, ())) < len(classified.labels)
        else mark
        for line, mark in enumerate(table.columns[header])
    ]
