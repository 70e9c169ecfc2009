"""A file's spending lines, and all that was left out on the way to them."""

from dataclasses import dataclass

import polars as pl

from inkledger.ledger.plan import Plan, Reconciliation


@dataclass(frozen=True, eq=False)
class Ledger:
    name: str
    # How the file was read.
    plan: Plan
    # How `cells` reads as a file of its own, which is what an output saves.
    flat_plan: Plan
    # The file's own columns as text, a row a line, with blanks filled and headings as columns.
    cells: pl.DataFrame
    # The same rows: sheet, row, cents, fte, year, scenario, and for each evidence role that is
    # present, its words and any `<role>_code`.
    lines: pl.DataFrame
    # The other rows: sheet, row, kind, why, text, cents.
    left_out: pl.DataFrame
    reconciliation: Reconciliation

    def __len__(self) -> int:
        return len(self.lines)
