"""A file's spending lines, and all that was left out on the way to them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from inkledger.ledger.plan import Holds, Plan, Reconciliation, Role
from inkledger.ledger.reading.stack import require_column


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
    list_left_out: Callable[[], pl.DataFrame]
    reconciliation: Reconciliation
    # Where a line is in the file, or its cell under a header, for a message.
    place: Callable[..., str]

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def left_out(self) -> pl.DataFrame:
        """The other rows: sheet, row, kind, why, text, cents."""
        return self.list_left_out()

    @property
    def needs_counted(self) -> bool:
        """Whether no one column of `cells` plainly holds each line's dollars."""
        plan = self.flat_plan
        is_signed = plan.negated or plan.scale != 1 or plan.named(Role.CREDIT, Role.SIDE)
        return bool(is_signed) or len(plan.holding(Holds.MONEY)) > 1

    def column(self, name: str, option: str) -> str:
        """The header that is meant, or an error that names the closest."""
        return require_column(name, self.cells.columns, self.name, option)
