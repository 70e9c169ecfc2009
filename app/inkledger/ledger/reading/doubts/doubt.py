"""A doubt about some lines, and the one form in which it is put to the user."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from shlex import quote

import numpy as np

from inkledger.errors import Question, excerpt
from inkledger.ledger.distinct import Ints, Mask
from inkledger.ledger.plan import ROW, Column, Holds, Plan
from inkledger.ledger.reading.planning.selecting import EITHER, filter_of, is_filtered
from inkledger.ledger.reading.stack import listed
from inkledger.ledger.reading.survey import SHEET, Survey

# A filter names this many values, or stretches of rows. The rest are asked about afterwards.
MOST_NAMED = 40


@dataclass(frozen=True)
class Counted:
    """The lines that would be counted as spending."""

    survey: Survey
    plan: Plan
    # For every row, and 0 where it is not such a line.
    cents: Ints
    # The headers of the amount, or of those that it may be.
    amounts: list[str]
    # Whether the user named them.
    is_chosen: bool
    # Whether it is plain that spending is the positive side.
    is_signed: bool

    @cached_property
    def rows(self) -> Mask:
        return np.not_equal(self.cents, 0)

    @cached_property
    def sizes(self) -> Ints:
        return abs(self.cents)

    def share(self, rows: Mask) -> float:
        return float(self.sizes[rows].sum() / self.sizes.sum()) if rows.any() else 0

    def columns(self, *holds: Holds) -> list[Column]:
        return [column for column in self.plan.columns if column.holds in holds]


@dataclass(frozen=True)
class Doubt:
    rows: Mask
    # Follows the rows' names: `may be revenue`.
    why: str
    # The column whose values tell the rows from the others, if one does.
    column: str | None = None
    # Whether the values are rivals, of which one is to be kept.
    keeps_one: bool = False


def questions_about(doubts: Iterable[Doubt], counted: Counted) -> Iterator[Question]:
    """A question for each doubt that no option has settled, and no earlier question touches."""
    survey = counted.survey
    keeping = [text for text in counted.plan.where if filter_of(text).keeps]
    if is_filtered(keeping, ROW) or not counted.rows.any():
        return
    asked = np.zeros_like(counted.rows)
    for doubt in doubts:
        name, rows = doubt.column, doubt.rows & counted.rows
        is_told = name and (name in survey.told or is_filtered(keeping, name))
        is_told = is_told or (name == SHEET and bool(survey.options.sheet))
        if rows.any() and not is_told and not (rows & asked).any():
            asked |= rows
            yield _question(doubt, rows, counted)


def _question(doubt: Doubt, rows: Mask, counted: Counted) -> Question:
    survey, stack, name = counted.survey, counted.survey.stack, doubt.column
    dollars = f"{counted.cents[rows].sum() * counted.plan.scale / 100:,.2f}"
    values = _values(name, rows, counted) if name else []
    if name == SHEET and values and len(stack.grids) > 1:
        names = [str(grid.sheet) for grid in stack.grids]
        said = f"{survey.file}: the sheet{'s' * (len(values) > 1)} {listed(values)} {doubt.why}."
        return Question(f"{said} Choose the sheets with --sheet.", "--sheet", names, survey.file)
    if values:
        named = listed(values, 5) if values[0] else "the rows with nothing"
        subject = f"{survey.file}: {named} under {excerpt(name)} ({dollars})"
        choices = [f"{name}={value}" for value in values]
        choices = choices if doubt.keeps_one else [f"{name}!={EITHER.join(values)}"]
    else:
        first, more = int(rows.argmax()), int(rows.sum()) - 1
        subject = f"{stack.place(first)}, {excerpt(' '.join(filter(None, stack.cells.row(first))))}"
        subject += f", and {more:,} more ({dollars} in all)" if more else ","
        choices = list(_without(rows, counted))
    every = f"{ROW}=1..{stack.row.max()}"
    remedy = f"count every row with --where {every}."
    if values and doubt.keeps_one:
        remedy = f"Keep one, as with --where {quote(choices[0])}, or {remedy}"
    elif np.array_equal(rows, counted.rows):
        choices, remedy = [], f"Keep the rows of spending with --where, or {remedy}"
    else:
        filters = " ".join(f"--where {quote(choice)}" for choice in choices)
        remedy = f"Leave {'them' if rows.sum() > 1 else 'it'} out with {filters}, or {remedy}"
    return Question(f"{subject} {doubt.why}. {remedy}", "--where", [*choices, every], survey.file)


def _values(name: str, rows: Mask, counted: Counted) -> list[str]:
    """The values that pick out just these rows, largest first."""
    cells = counted.survey.distinct(name)
    held = cells.among(rows)
    if np.array_equal((cells.of_row == len(cells)) & counted.rows, rows):
        return [""]
    if not np.array_equal(cells.rows(held) & counted.rows, rows):
        return []
    largest = np.argsort(-cells.sums(counted.sizes), kind="stable")
    values = cells.values.gather(largest[held[largest]][:MOST_NAMED]).to_list()
    return values if all(v.isprintable() and EITHER not in v for v in values) else []


def _without(rows: Mask, counted: Counted) -> Iterator[str]:
    """For each sheet, the filter that leaves out some rows."""
    stack = counted.survey.stack
    for sheet in np.unique(stack.sheet[rows]):
        lines = np.flatnonzero(counted.rows & (stack.sheet == sheet))
        edges = np.flatnonzero(np.diff(rows[lines], prepend=False, append=False))
        spans = zip(stack.row[lines[edges[::2]]], stack.row[lines[edges[1::2] - 1]], strict=True)
        named = [f"{a}..{b}" if a < b else f"{a}" for a, b in spans][:MOST_NAMED]
        prefix = f"{stack.grids[sheet].sheet}!" if len(stack.grids) > 1 else ""
        yield f"{ROW}!={prefix}{','.join(named)}"
