"""Finds the codes in a cell: `420.0`, `100-1111-420`, `A2110.120`, `100 - GENERAL FUND`."""

import polars as pl

from inkledger.ledger.charts.coding import Slot

# Numbers joined by marks or by a letter or two, as in `A 2110.120` and `10E000 1110`.
_NUMBERS = r"[0-9]+(?:(?: ?[-./:_] ?| +|[-. ]*[A-Za-z]{1,2}[-. ]*)[0-9]+)*"
_CODE_FIRST = rf"^'?(?:[A-Za-z]{{1,2}}[-. ]?|\.)?({_NUMBERS})\b"
_CODE_LAST = rf"(?:[(\[]| [-\u2013] ?|: )({_NUMBERS})[)\]]?$"
LETTERED = r"^[A-Za-z]{1,2}[-. ]?[0-9]"
# California's filings have a few codes such as 979Z and PCRA.
_HAS_LETTERS = r"^([0-9A-Z]{4})$"
# The fewest digits of a number that runs several codes together.
SHORTEST_RUN = 10
_RUN_TOGETHER = rf"^'?([0-9A-Z]{{{SHORTEST_RUN},}})\b"
_ADDED_DECIMAL = r"^([0-9]+)\.0$"


def numbers(cell: pl.Expr) -> pl.Expr:
    """The numbers of a cell's code, as a list of text, or null if it has no code."""
    cell = cell.str.replace(_ADDED_DECIMAL, "$1")
    code = pl.coalesce(cell.str.extract(_CODE_FIRST), cell.str.extract(_CODE_LAST))
    return code.str.extract_all("[0-9]+")


def code_in(slot: Slot) -> pl.Expr:
    """The code that a slot points to. It is null in an account string that stops short of it."""
    cell = pl.col(slot.column)
    if slot.part is None:
        return cell
    if slot.digits is not None:
        # Counted from the end, since a spreadsheet drops zeros from the start.
        start, stop = slot.digits
        return cell.str.extract(_RUN_TOGETHER).str.zfill(-start).str.slice(start, stop - start)
    code = numbers(cell).list.get(slot.part, null_on_oob=True)
    if slot.part == 0:
        code = code.fill_null(cell.str.extract(_HAS_LETTERS))
    return (
        code if slot.lettered else pl.when(cell.str.contains(LETTERED)).then(cell).otherwise(code)
    )
