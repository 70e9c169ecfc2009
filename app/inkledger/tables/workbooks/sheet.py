"""Sheets as they are put together, and as they cross from the process that unpacked them."""

import re
from array import array
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from itertools import count

from inkledger.tables.places import Area, column_index

# The least memory that the library takes for a cell.
CELL_BYTES = 48
# Starts the text of a cell that the workbook holds as a number.
STORED = "\0"
# The literal marks of a number format: quoted, escaped, or of the kind that need neither.
LITERAL = re.compile(r'"([-. /]*)"|\\([-. /])')
CODE_FORMAT = re.compile(r"#*(0(?:[-0 /_]{0,30}0)?)(?:\.(0+))?")
CELL = r"(\$?)([A-Z]{1,3})(\$?)(\d{1,7})"
REFERENCE = re.compile(rf"{CELL}(?::{CELL})?")
ADDING = re.compile(r"(?:SUM\(|SUBTOTAL\((?:10)?9|[\s+,;()])*")


class TooLargeError(Exception):
    """Its arguments are the rows and the cells that were counted."""


@dataclass
class Sheet:
    """Its fields are a grid's. Columns start at row 1, and may be of any length."""

    name: str | None
    hidden: bool = False
    filtered: bool = False
    columns: list[list[str | None]] = field(default_factory=list)
    merged: list[Area] = field(default_factory=list)
    sums: dict[tuple[int, int], list[Area]] = field(default_factory=dict)
    indents: Counter[int] = field(default_factory=Counter)
    hidden_rows: list[int] = field(default_factory=list)

    def get(self, row: int, column: int) -> str | None:
        if column < len(self.columns) and row <= len(self.columns[column]):
            return self.columns[column][row - 1]
        return None

    def put(self, row: int, column: int, text: str | None) -> None:
        while len(self.columns) <= column:
            self.columns.append([])
        cells = self.columns[column]
        cells.extend([None] * (row - len(cells)))
        cells[row - 1] = text

    def style(self, row: int, column: int, pattern: str, indent: int) -> None:
        """Show a number with the zeros of its format, or note how far words are set in."""
        text = self.get(row, column) or ""
        if text.startswith(STORED):
            self.columns[column][row - 1] = _shown(text, pattern)
        elif indent and any(map(str.isalpha, text)):
            self.indents[row] += indent

    def note_formula(
        self, row: int, column: int, formula: str, written_at: tuple[int, int] | None = None
    ) -> None:
        """Note a formula that only adds. It may be a copy of one `written_at` another cell."""
        formula = formula.upper()
        references = REFERENCE.findall(formula)
        is_several = len(references) > 1 or "(" in formula
        if not (references and is_several and ADDING.fullmatch(REFERENCE.sub("", formula))):
            return
        from_row, from_column = written_at or (row, column)

        def corner(fixed: str, letters: str, fixed_row: str, number: str) -> tuple[int, int]:
            return (
                int(number) + (0 if fixed_row else row - from_row),
                column_index(letters) + (0 if fixed else column - from_column),
            )

        self.sums[row, column] = [
            Area(*corner(*ends[:4]), *corner(*(ends[4:] if ends[7] else ends[:4])))
            for ends in references
        ]


class Book:
    """Each different text once, and each sheet with columns of indices in place of its own."""

    def __init__(self, sheets: list[Sheet], most_cells: int) -> None:
        indices: dict[str | None, int] = defaultdict(count(1).__next__, {None: 0})
        self.sheets = []
        for sheet in (sheet for sheet in sheets if sheet.columns):
            height = max(map(len, sheet.columns))
            most_cells -= height * len(sheet.columns)
            if most_cells < 0:
                raise MemoryError
            columns = [
                array("I", map(indices.__getitem__, cells + [None] * (height - len(cells))))
                for cells in sheet.columns
            ]
            self.sheets.append((replace(sheet, columns=[]), columns))
        self.texts = list(indices)


def stored_number(value: float) -> str:
    # A spreadsheet shows 15 digits, which hides the noise in 0.1 + 0.2.
    return STORED + (str(int(value)) if float(value).is_integer() else f"{value:.15g}")


@cache
def code_format(pattern: str) -> tuple[str, int] | None:
    """The whole part and the decimal places of a format that adds zeros, such as 000-0000."""
    # A literal point becomes _, to tell it from the decimal point.
    plain = LITERAL.sub(lambda m: (m[1] or m[2] or "").replace(".", "_"), pattern.split(";")[0])
    match = CODE_FORMAT.fullmatch(plain)
    if not match or match.groups() == ("0", None):
        return None
    return match[1].replace("_", "."), len(match[2] or "")


@lru_cache(maxsize=100_000)
def _shown(text: str, pattern: str) -> str:
    """Zeros are added and no digit is taken away, so an amount keeps its value."""
    whole, _, decimals = text[1:].partition(".")
    if not (form := code_format(pattern)) or not (whole + decimals).isdigit():
        return text
    shape, places = form
    zeros = shape.count("0")
    whole = whole.zfill(zeros)
    digits = iter(whole[-zeros:])
    shown = whole[:-zeros] + "".join(next(digits) if mark == "0" else mark for mark in shape)
    if decimals or places:
        shown += "." + decimals.ljust(places, "0")
    return STORED + shown if zeros == len(shape) else shown
