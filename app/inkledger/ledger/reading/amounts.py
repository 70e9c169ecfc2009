"""Numbers as accountants write them: $1,234.50, (500.00), 500-, 1.234,50."""

import math
import re
import unicodedata
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from inkledger.errors import InputError, excerpt
from inkledger.tables import terms
from inkledger.tables.table import StoredNumber, Table
from inkledger.text import words

CURRENCY = r"(?:(?:US|CA|AU|NZ|[CAR])?\$|[€£¥₹]|USD|CAD|AUD|EUR|GBP|CHF)"
ACCOUNTING = re.compile(
    rf"(?P<before>(?:[-+(<]|\s|{CURRENCY}){{0,8}})"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?[.,]?)(?P<exponent>E[-+]?[0-9]{1,3})?"
    rf"(?P<after>(?:[-)>]|\s|{CURRENCY}|CR|DR){{0,8}})"
)
DIGITS = {
    mark: re.compile(
        rf"(?:[0-9]*|[1-9][0-9]{{0,2}}([{other}' ])(?:[0-9]{{2,3}}\1)*[0-9]{{3}})"
        rf"(?:[{mark}][0-9]*)?"
    )
    for mark, other in (".,", ",.")
}
# What may stand around the digits, once currencies and spaces are gone.
SIGNS = {"": 1, "+": 1, "DR": 1, "-": -1, "()": -1, "(-)": -1, "<>": -1, "CR": -1}
DECORATION = re.compile(rf"\s|{CURRENCY}")
# An accounting format prints zero as a dash.
DASH = re.compile(rf"{CURRENCY}?\s*-{{1,2}}\s*{CURRENCY}?")
# Most cells: no point followed by three digits, and no comma without cents.
PLAIN = re.compile(
    r"-?\$?(?:[0-9]{1,15}(?:\.(?:[0-9]{1,2}|[0-9]{4,20}))?|[1-9][0-9]{0,2}(?:,[0-9]{3})+\.[0-9]{2})"
)
LOOKALIKES = str.maketrans("\u2212\u2013\u2014\u2019", "---'")
NO_VALUE = frozenset({"", "n/a", "na", "n.a.", "none", "null"})
LONGEST_NUMBER = 64
# Past this, cents no longer add up exactly.
LARGEST_AMOUNT = 1e15
EVIDENCE_CELLS = 500


# A cell's value if the decimal mark is a point, and if it is a comma. None: impossible.
Readings = tuple[float | None, float | None]
NOT_A_NUMBER = None, None


def readings(cell: str) -> Readings:
    if type(cell) is StoredNumber:
        return float(cell), float(cell)
    if PLAIN.fullmatch(cell):
        number = float(cell.replace(",", "").replace("$", "")) + 0.0
        return number, None if "." in cell else number
    if len(cell) > LONGEST_NUMBER:
        return NOT_A_NUMBER
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell).translate(LOOKALIKES)
    cell = " ".join(cell.upper().removeprefix("'").split())
    match = ACCOUNTING.fullmatch(cell)
    if not match:
        return (0.0, 0.0) if DASH.fullmatch(cell) else NOT_A_NUMBER
    sign = SIGNS.get(DECORATION.sub("", match["before"] + match["after"]))
    if sign is None or match["before"].count("<") > match["after"].count(">"):
        return NOT_A_NUMBER

    def value(mark: str, other: str) -> float | None:
        if not DIGITS[mark].fullmatch(match["digits"]):
            return None
        digits = match["digits"].replace(other, "").replace(" ", "").replace("'", "")
        return sign * float(digits.replace(mark, ".") + (match["exponent"] or "")) + 0.0

    return value(".", ","), value(",", ".")


def parse_number(cell: str) -> float | None:
    """One cell on its own, where 1,234 is a thousand and more. None if it is not a number."""
    point, comma = readings(cell)
    return comma if point is None else point


def is_number(cell: str) -> bool:
    return parse_number(cell) is not None


def decimal_marks(found: Iterable[Readings]) -> set[str]:
    """The decimal marks that some cell proves."""
    return {
        "." if comma is None else ","
        for point, comma in found
        if (point is None) != (comma is None)
    }


def read_numbers(
    table: Table, header: str, decimal: str | None = None, *, usual: str | None = None
) -> NDArray[np.float64]:
    """A column as numbers, NaN where it is blank."""
    key = header, decimal, usual
    if key not in table.parsed:
        values = number_values(table, header, decimal, usual=usual)
        table.parsed[key] = np.fromiter(map(values.__getitem__, table.columns[header]), np.float64)
    return table.parsed[key].copy()


def number_values(
    table: Table,
    header: str,
    decimal: str | None = None,
    *,
    usual: str | None = None,
    advice: str | None = None,
) -> dict[str, float]:
    """The value of each distinct cell of a column, NaN where it is blank.

    A cell such as 1.234 is read by `decimal`, else as the rest of its column or file is written,
    else by the `usual` mark. Failing those it is refused, with `advice` where there is no option.
    """
    if decimal not in (None, ".", ","):
        raise InputError("The decimal mark is '.' or ','.", option="--decimal", choices=".,")
    cells = table.columns[header]
    values = dict.fromkeys(cells, math.nan)
    found = {cell: readings(cell) for cell in values if cell.lower() not in NO_VALUE}

    def refuse(cell: str, problem: str, option: str | None = None) -> InputError:
        line = cells.index(cell)
        message = f"{table.place(line, header)}: {excerpt(cell)} {problem}."
        choices = ".," if option else ""
        return InputError(message, row=line, field=header, option=option, choices=choices)

    marks = {decimal} if decimal else decimal_marks(found.values())
    if len(marks) > 1:
        proofs = [[c for c, r in found.items() if decimal_marks([r]) == {mark}] for mark in ".,"]
        rare, common = sorted(proofs, key=len)
        problem = f"and {excerpt(common[0])} use different decimal marks; correct one of them"
        raise refuse(rare[0], problem)
    if not marks and (unsure := next((c for c, r in found.items() if r[0] != r[1]), None)):
        marks = _marks_of_file(table)
        if len(marks) != 1:
            marks = {usual or _customary_mark(unsure, table.delimiter)}
        if marks == {""}:
            point, comma = found[unsure]
            remedy = advice or "give the decimal mark with --decimal"
            problem = f"may be {point:g} or {comma:g}; {remedy}"
            raise refuse(unsure, problem, None if advice else "--decimal")
    side = marks == {","}
    for cell, both in found.items():
        value = both[side]
        if value is None:
            raise refuse(cell, _why_not_a_number(cell, both))
        if abs(value) >= LARGEST_AMOUNT:
            raise refuse(cell, "is too large to be an amount")
        values[cell] = value
    return values


def _marks_of_file(table: Table) -> set[str]:
    """The decimal marks that the columns of figures prove. Codes such as 100.1220 prove nothing."""
    marks: set[str] = set()
    for header, cells in table.columns.items():
        if (terms.CODES | terms.GROUPS).intersection(words(header)[-1:]):
            continue
        sample = {cell for cell in cells[:EVIDENCE_CELLS] if cell.lower() not in NO_VALUE}
        if all(map(is_number, sample)):
            marks |= decimal_marks(readings(c) for c in sample if not re.search(r"\d{4}$", c))
    return marks


def _customary_mark(cell: str, delimiter: str | None) -> str:
    """1,234 is a thousand and more, except in a file whose semicolons hint at decimal commas."""
    return "." if "," in cell and (delimiter != ";" or "$" in cell) else ""


def _why_not_a_number(cell: str, both: Readings) -> str:
    if both != NOT_A_NUMBER:
        return "does not have the decimal mark that was chosen"
    if cell.startswith("="):
        return "is a formula with no saved value; open the file in a spreadsheet and save it again"
    return "is not a number"
