"""Chooses the sheets that hold the ledger, and stacks them into one set of columns."""

import math
import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from inkledger.errors import InputError, closest, excerpt
from inkledger.ledger.reading.amounts import parse_number
from inkledger.ledger.reading.answers import added_headers
from inkledger.ledger.reading.kinds import ColumnType, kind_of
from inkledger.ledger.reading.layout.headers import Expected, Header, find_header, unique_names
from inkledger.tables.grid import Grid
from inkledger.tables.table import SetAside, column_letters
from inkledger.text import name_key

SIDE_SHEET = re.compile(r"summary|total|overview|recap|pivot|cover|note|readme|lookup", re.I)
# The sheets that `classify` writes beside the lines.
OWN_SHEETS = ("Summary", "Set aside", "Classes")


@dataclass
class Sheet:
    grid: Grid
    header: Header

    @cached_property
    def names(self) -> list[str]:
        return unique_names(self.header.names)

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(name_key(name) for name in self.header.names if name)

    @property
    def size(self) -> int:
        return len(self.grid) - self.header.stop

    @cached_property
    def kinds(self) -> list[ColumnType]:
        columns = zip(self.header.names, self.grid.columns, strict=True)
        return [kind_of(name, cells[self.header.stop :]) for name, cells in columns]


@dataclass(frozen=True)
class Part:
    """One sheet's rows in a stack: its titles from `start`, its header, its body up to `stop`."""

    sheet: str | None
    start: int
    header: range
    stop: int
    positions: dict[str, int]


@dataclass
class Stack:
    columns: dict[str, list[str]]
    row_numbers: list[int]
    parts: list[Part]
    unnamed: set[str]
    set_aside: list[SetAside] = field(default_factory=list)
    indents: dict[int, int] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.row_numbers)

    def filled_cells(self, row: int) -> list[str]:
        return [cells[row] for cells in self.columns.values() if cells[row]]


def stack_sheets(grids: list[Grid], name: str, wanted: Sequence[str], expected: Expected) -> Stack:
    grids = [grid for grid in grids if any(map(any, grid.columns))]
    if not grids:
        raise InputError(f"{name} is empty.")
    sheets = [Sheet(grid, find_header(grid, expected)) for grid in grids]
    if len(sheets) == 1 and (grids[0].sheet is None or not wanted):
        return _stacked(sheets)
    _lend_headers(sheets)
    reasons = _not_wanted(sheets, wanted, name) if wanted else _not_the_ledger(sheets, name)
    stack = _stacked([sheet for sheet in sheets if sheet.grid.sheet not in reasons])
    classified = added_headers(stack.columns)
    stack.set_aside = [
        SetAside(f"sheet {excerpt(grid.sheet)}", reasons[grid.sheet], "", len(grid))
        for grid in grids
        if grid.sheet in reasons and not (classified and grid.sheet in OWN_SHEETS)
    ]
    return stack


def _lend_headers(sheets: list[Sheet]) -> None:
    """A sheet with no header, shaped as the one before it, carries that one's table on."""
    for index in range(1, len(sheets)):
        before, sheet = sheets[index - 1 : index + 1]
        same_width = len(sheet.grid.columns) == len(before.grid.columns)
        if same_width and not sheet.keys and not SIDE_SHEET.search(sheet.grid.sheet or ""):
            lent = Sheet(sheet.grid, replace(sheet.header, names=before.header.names))
            if lent.kinds == before.kinds:
                sheets[index] = lent


def _not_wanted(sheets: list[Sheet], wanted: Sequence[str], name: str) -> dict[str | None, str]:
    names = [str(sheet.grid.sheet) for sheet in sheets]
    chosen = set()
    for sheet in wanted:
        matches = (
            [sheet] if sheet in names else [n for n in names if name_key(n) == name_key(sheet)]
        )
        if not matches:
            raise InputError(
                f"{name} has no sheet {excerpt(sheet)}; "
                f"the closest is {excerpt(closest(sheet, names))}.",
                option="--sheet",
                choices=names,
            )
        chosen.update(matches)
    return {sheet: "sheet not chosen" for sheet in names if sheet not in chosen}


def _not_the_ledger(sheets: list[Sheet], name: str) -> dict[str | None, str]:
    """Why each sheet that is left out is left out."""
    visible = [sheet for sheet in sheets if not sheet.grid.hidden] or sheets
    by_keys: list[tuple[set[str], list[Sheet]]] = []
    for sheet in visible:
        match = next((pair for pair in by_keys if _alike(pair[0], pair[1][0], sheet)), None)
        if match is None:
            by_keys.append(match := (set(), []))
        match[0].update(sheet.keys)
        match[1].append(sheet)
    families = [family for _, family in by_keys]
    families.sort(key=_claim, reverse=True)
    if len(families) > 1:
        (*first, most), (*second, rival) = _claim(families[0]), _claim(families[1])
        if first == second and 3 * rival > most:
            raise InputError(
                f"The sheets {excerpt(families[0][0].grid.sheet)} and "
                f"{excerpt(families[1][0].grid.sheet)} of {name} hold different tables; "
                "choose with --sheet.",
                option="--sheet",
                choices=[str(sheet.grid.sheet) for sheet in visible],
            )
    reasons = {
        sheet.grid.sheet: "hidden sheet" if sheet.grid.hidden else "sheet with other columns"
        for sheet in sheets
    }
    for sheet in families[0]:
        del reasons[sheet.grid.sheet]
    if summary := _summary_among(families[0]):
        reasons[summary.grid.sheet] = "sheet that sums up the others"
    return reasons


def _alike(keys: set[str], one: Sheet, other: Sheet) -> bool:
    """Whether a sheet belongs with those that start with `one` and have `keys` among them."""
    if one.keys == other.keys:
        return True
    if any(SIDE_SHEET.search(sheet.grid.sheet or "") for sheet in (one, other)):
        return False
    return len(keys & other.keys) >= 0.7 * max(len(keys), len(other.keys))


def _claim(family: list[Sheet]) -> tuple[bool, bool, bool, bool, int]:
    """How strongly some sheets with the same columns claim to be the ledger."""
    kinds = {kind for sheet in family[:3] for kind in sheet.kinds}
    return (
        bool(added_headers(family[0].names)),
        ColumnType.TEXT in kinds and bool(family[0].keys),
        ColumnType.MONEY in kinds,
        not all(SIDE_SHEET.search(sheet.grid.sheet or "") for sheet in family),
        sum(sheet.size for sheet in family),
    )


def _summary_among(family: list[Sheet]) -> Sheet | None:
    """The sheet, if any, that holds the same money as all the others together."""
    if len(family) < 2 or ColumnType.MONEY not in family[0].kinds:
        return None
    header = name_key(family[0].names[family[0].kinds.index(ColumnType.MONEY)])
    totals = [_total(sheet, header) for sheet in family]
    for sheet, total in zip(family, totals, strict=True):
        named = SIDE_SHEET.search(sheet.grid.sheet or "")
        is_half = total > 0 and abs(2 * total - math.fsum(totals)) < 0.01
        # One sheet's round total can equal two others' by chance.
        if is_half and (named or (len(family) > 2 and (total % 100 or len(family) > 3))):
            return sheet
    return None


def _total(sheet: Sheet, header: str) -> float:
    names = [name_key(name) for name in sheet.names]
    if header not in names:
        return 0.0
    position = names.index(header)
    rows = list(zip(*sheet.grid.columns, strict=True))[sheet.header.stop :]
    lines = (row for row in rows if "total" not in "".join(row).lower())
    return math.fsum(parse_number(row[position]) or 0.0 for row in lines)


def _stacked(sheets: list[Sheet]) -> Stack:
    stack = Stack({}, [], [], set())
    spellings: dict[str, str] = {}
    for sheet in sheets:
        start = len(stack)
        positions: dict[str, int] = {}
        for position, cells in enumerate(sheet.grid.columns):
            name = sheet.names[position]
            if len(sheets) > 1:
                usual = spellings.setdefault(name_key(name), name)
                name = f"{name} ({column_letters(position)})" if usual in positions else usual
            positions[name] = position
            if not sheet.header.names[position]:
                stack.unnamed.add(name)
            if not start:
                stack.columns[name] = cells
            elif name in stack.columns:
                stack.columns[name] += cells
            else:
                stack.columns[name] = [""] * start + cells
        for row, indent in sheet.grid.indents.items():
            stack.indents[start + bisect_left(sheet.grid.row_numbers, row)] = indent
        stack.row_numbers += sheet.grid.row_numbers
        for cells in stack.columns.values():
            cells += [""] * (len(stack) - len(cells))
        header = range(start + sheet.header.start, start + sheet.header.stop)
        stack.parts.append(Part(sheet.grid.sheet, start, header, len(stack), positions))
    return stack
