"""Finds a sheet's header among its titles, and joins a header of several rows."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from operator import itemgetter

from inkledger.ledger.reading.amounts import NO_VALUE, is_number
from inkledger.ledger.reading.kinds import DATE, YEAR, header_words
from inkledger.tables import terms
from inkledger.tables.grid import Grid
from inkledger.tables.table import column_letters

SEARCHED_ROWS = 100
LONGEST_HEADER = 120
CAPTION = re.compile(r"([^\W\d][\w /.#]{0,30}?)\s*:\s*(.*)", re.DOTALL)
PAGE_FURNITURE = re.compile(
    r"\bpage:? ?\d+|\bend of report\b|^\*(?!.*\w.*\*$)|^#+ |^\(?\d+ (?:rows|records)"
    r"|^(?:printed|generated|prepared|exported|run)(?: (?:on|by|at|date|time)\b| \d|:)"
    r"|^\(?continued\b|^(?:source|notes?|user|report date)\s*:",
    re.IGNORECASE,
)
RULE = re.compile(r"[-=_*~` ]{3,}")
UNIT = re.compile(r"[(\[].{1,20}[)\]]|[$€£%]|USD|EUR")

Cells = Sequence[str]


@dataclass(frozen=True)
class Header:
    """The rows from `start` up to `stop` name the columns. With no header they are no rows."""

    start: int
    stop: int
    names: list[str]


class Expected(Enum):
    ANYWHERE = auto()
    # A first row that can be the header is, and the next row is a line whatever it says.
    FIRST = auto()
    # A first row such as `Alder High,2010` is a line, and 2010 no year.
    PERHAPS = auto()


def find_header(grid: Grid, expected: Expected) -> Header:
    if expected is Expected.FIRST and _is_whole_header(top := grid.row(0)):
        return Header(0, 1, top)
    rows = {
        index: cells
        for index, cells in grid.filled_rows(SEARCHED_ROWS)
        if not all(RULE.fullmatch(cell) for cell in cells if cell)
    }
    used, figures = _survey(list(rows.values()))
    scores: dict[int, float] = {}
    first_line = None
    for index, cells in rows.items():
        coverage = sum(bool(cells[column]) for column in used) / max(len(used), 1)
        filled = [cell for cell in cells if cell]
        is_figure = (
            is_number
            if expected is Expected.PERHAPS and not is_header_like(filled[0])
            else _is_figure
        )
        if any(map(is_figure, filled)):
            is_title = any(map(_is_title_cell, filled)) or _is_labelled_value(filled, len(used))
            if (
                coverage > 0.5
                and any(is_figure(cells[c]) for c in figures or used)
                and not is_title
            ):
                first_line = index
                break
        elif coverage >= 0.5 or len(filled) > 2:
            known = sum(map(is_header_like, filled)) / len(filled)
            titled = sum(map(_is_title_cell, filled)) / len(filled)
            over_figures = sum(bool(cells[c]) for c in figures) / len(figures) if figures else 1
            if over_figures or known == 1:
                scores[index] = 2 * coverage + known + over_figures - 2 * titled
    if not scores:
        start = next(iter(rows), 0) if first_line is None else first_line
        return Header(start, start, [""] * len(grid.columns))
    good_enough = max(scores.values()) - (0.05 if figures else 0.4)
    start = next(index for index, score in scores.items() if score >= good_enough)
    stop = start + 1
    while stop - start < 3 and stop in rows and _continues(rows[stop - 1], rows[stop], figures):
        stop += 1
    while stop - start < 4 and start - 1 in rows and _heads(grid, start - 1, figures):
        start -= 1
    names = _joined(grid, range(start, stop), figures)
    # A printed report may start a header one column before its cells.
    for column in used:
        if column and not names[column] and not any(grid.columns[column - 1][stop:]):
            names[column - 1 : column + 1] = "", names[column - 1]
    return Header(start, stop, names)


def _is_whole_header(cells: Cells) -> bool:
    return all(cells[1:]) and 2 * sum(map(is_header_like, cells)) >= len(cells)


def is_header_like(cell: str) -> bool:
    return len(cell) <= LONGEST_HEADER and _has_header_words(cell)


@lru_cache(maxsize=1024)
def _has_header_words(cell: str) -> bool:
    if YEAR.fullmatch(cell) or UNIT.fullmatch(cell):
        return True
    named = [word for word in header_words(cell) if not word.isdigit()]
    return bool(named) and terms.HEADERS.issuperset(named)


def captions_in(cells: Cells) -> dict[str, str]:
    """What a row's filled cells say in the form `Fund: 100`, in one cell each or across them."""
    matches = [CAPTION.fullmatch(cell) for cell in cells]
    if not all(match and match[2] for match in matches):
        is_key = len(cells) > 2 and cells[0].lower() in terms.GROUPS and cells[1][0].isdigit()
        matches = [CAPTION.fullmatch(" ".join([cells[0] + ":" * is_key, *cells[1:]]))]
    return {match[1]: match[2] for match in matches if match and match[2]}


def names_group(key: str) -> bool:
    return not terms.GROUPS.isdisjoint(header_words(key))


def unique_names(names: Sequence[str]) -> list[str]:
    """A name for each column that no other has."""
    taken: dict[str, None] = {}
    for position, name in enumerate(names):
        name = " ".join(name.split()) or f"Column {column_letters(position)}"
        while name in taken:
            name = f"{name} ({column_letters(position)})"
        taken[name] = None
    return list(taken)


def _survey(rows: list[Cells]) -> tuple[list[int], list[int]]:
    """The columns that the body uses, and those of them that hold figures."""
    body = [cells for cells in rows if any(map(_is_figure, cells))] or rows
    widest = sorted(sum(map(bool, cells)) for cells in body)[len(body) // 2] if body else 0
    body = [cells for cells in body if 2 * sum(map(bool, cells)) > widest]
    used, figures = [], []
    for position, column in enumerate(zip(*body, strict=True)):
        filled = [cell for cell in column if cell]
        if len(filled) >= 0.3 * len(body):
            used.append(position)
            if 2 * sum(map(_is_figure, filled)) >= len(filled):
                figures.append(position)
    return used, figures


def _is_figure(cell: str) -> bool:
    """A number that would be out of place in a header, as a year would not."""
    is_year = len(cell) == 4 and "2001" <= cell <= "2049"
    return (is_number(cell) and not is_year) or cell.startswith("=")


def _is_title_cell(cell: str) -> bool:
    return bool(CAPTION.fullmatch(cell) or PAGE_FURNITURE.search(cell[:LONGEST_HEADER]))


def _is_labelled_value(filled: Cells, width: int) -> bool:
    """Whether a row is like `District number, 1234` above a wider table."""
    return len(filled) == 2 < width and is_header_like(filled[0])


def _continues(upper: Cells, lower: Cells, figures: list[int]) -> bool:
    """Whether the row under a header is more of it, and not the first line."""
    filled = [cell for cell in lower if cell]
    over_figures = [lower[column] for column in figures if lower[column].lower() not in NO_VALUE]
    if any(map(_is_figure, set(filled) - {"-"})) or not over_figures or lower == upper:
        return False
    if any(map(is_number, over_figures)) and terms.PAY.intersection(header_words(filled[0])):
        return False
    # `Expenditures`, alone over a first column of codes, heads a section.
    is_lone = len(filled) == 1 < len(figures) and lower[0] and upper[0]
    if is_lone and terms.MONEY.intersection(header_words(filled[0])):
        return False
    if all(map(is_header_like, filled)) or any(map(UNIT.fullmatch, over_figures)):
        return True
    gaps = any(lower[column] and not upper[column] for column in figures)
    return gaps and len(over_figures) == len(figures) and not any(map(is_number, filled))


def _heads(grid: Grid, index: int, figures: list[int]) -> bool:
    """Whether the row over a header is more of it, and not a title."""
    upper, lower = grid.row(index), grid.row(index + 1)
    filled = [cell for cell in upper if cell]
    first = next(
        column for column, cells in enumerate(zip(upper, lower, strict=True)) if any(cells)
    )
    if grid.row_numbers[index] + 1 != grid.row_numbers[index + 1]:
        return False
    over_figures = [upper[column] for column in figures if upper[column]]
    if len(over_figures) > 1 and all(map(is_header_like, over_figures)):
        return not any(map(_is_figure, filled))
    if any(_is_figure(cell) or _is_title_cell(cell) for cell in filled):
        return False
    if len(filled) == 1 and upper[first]:
        return not lower[first] and is_header_like(upper[first])
    fills_gap = any(upper[column] and not lower[column] for column in range(len(upper)))
    if _repeats(lower) and over_figures:
        return True
    if fills_gap and len(filled) > 1:
        return not any(DATE.fullmatch(cell) for cell in filled)
    # A district's name and the year, side by side, are a title.
    return all(map(is_header_like, filled)) and bool(over_figures)


def _repeats(cells: Cells) -> set[str]:
    return {name for name, count in Counter(filter(None, cells)).items() if count > 1}


def _joined(grid: Grid, indices: range, figures: list[int]) -> list[str]:
    *uppers, lowest = [grid.row(index) for index in indices]
    for index, cells in zip(indices, uppers, strict=False):
        for column, cell in filter(itemgetter(1), enumerate(grid.row(index))):
            # A merged cell names every column under it. A text file shows no merges, but there
            # a year, or a name over headers that come again, must reach as far.
            last = grid.spans.get((grid.row_numbers[index], column), column)
            if not grid.spans and column in figures:
                covered = set(lowest) - {""} if YEAR.fullmatch(cell) else _repeats(lowest)
                while last + 1 < len(cells) and not cells[last + 1] and lowest[last + 1] in covered:
                    last += 1
            cells[column : last + 1] = [cell] * len(cells[column : last + 1])
    return list(map(_name, zip(*uppers, lowest, strict=True)))


def _name(parts: Cells) -> str:
    """A column's cells in the header as one name, without titles over it or a unit under it."""
    *above, lowest = parts
    above = [part for part in above if part and not _is_title_cell(part)]
    is_unit = above and (UNIT.fullmatch(lowest) or lowest in ("", "-"))
    return " ".join(dict.fromkeys(above if is_unit else [*above, lowest]))
