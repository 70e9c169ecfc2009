"""Finds the columns of money in some sheets, and by them sorts the rows."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from inkledger.budget.rows import COMPETITION_KEYS, is_competition_file
from inkledger.cells import FORMULA_STARTS
from inkledger.errors import InputError, excerpt
from inkledger.ledger.added_columns import added_headers, label_headers
from inkledger.ledger.distinct import mask_of
from inkledger.ledger.options import ReadOptions
from inkledger.ledger.plan import COUNTED, Holds, Plan, Role
from inkledger.ledger.reading import columns as guess
from inkledger.ledger.reading.headers import Headed
from inkledger.ledger.reading.rows.body import Body
from inkledger.ledger.reading.stack import Stack, require_column, rows_of
from inkledger.ledger.reading.vocabulary import AMOUNTS, HEADERS, TOTALS, header_words
from inkledger.tables.table import find_column
from inkledger.text import name_key

FIGURE_ROLES = {Role.AMOUNT: Holds.MONEY, Role.CREDIT: Holds.MONEY, Role.FTE: Holds.FTE}


def roles_told(
    options: ReadOptions, names: Sequence[str], file: str | None = None
) -> dict[str, Role]:
    """What `--role` says. Without `file`, a column that is not there yet is passed over."""
    told = {}
    for text in options.role:
        name, _, role = text.rpartition("=")
        if not name or role.strip().lower() not in list(Role):
            raise InputError(
                f"--role takes COLUMN=ROLE, not {excerpt(text)}. The roles are {', '.join(Role)}.",
                option="--role",
                choices=map(str, Role),
            )
        found = require_column(name, names, file, "--role") if file else find_column(name, names)
        if found:
            told[found] = Role(role.strip().lower())
    return told


def is_listed(names: Sequence[str]) -> bool:
    is_classified = any("predicted" in name.lower() for name in added_headers(names))
    return is_classified or is_competition_file(names)


def read_body(sheets: Sequence[Headed], options: ReadOptions, saved: Plan | None) -> Body:
    stack = Stack(sheets)
    names = stack.cells.columns
    added = added_headers(names) if is_listed(names) else []
    if added and stack.grids[0].delimiter:
        # Take off the apostrophes that kept our own CSV's cells from running as formulas.
        escape = rf"^'([{re.escape(''.join(FORMULA_STARTS[:4]))}])"
        plain = pl.exclude(added).str.replace(escape, "$1")
        stack.cells = stack.cells.with_columns(plain)
    body = Body(stack, _holds(stack, options, saved), options.decimal)
    settled = None
    if is_listed(names):
        # Training data and our own output are lists of lines. Only a row added by hand is in doubt.
        marks = added or [name for name in names if name_key(name) in COMPETITION_KEYS]
        filled = sum(mask_of(stack.cells[name].is_not_null()).astype(np.int8) for name in marks)
        settled = np.greater(filled, 0 if added else 1)
    is_told = options.text or options.role or stack.grids[0].sheet or is_listed(names)
    if not (body.money or is_told or HEADERS.intersection(header_words(" ".join(names)))):
        raise InputError(
            f"{stack.file} is not a table of budget lines: it has no column of amounts, and no "
            "header such as Description."
        )
    body.sort_rows(settled)
    body.fill_merged()
    return body


def _holds(stack: Stack, options: ReadOptions, saved: Plan | None) -> dict[str, Holds]:
    """What each column holds, as far as is needed to tell lines from other rows."""
    names = stack.cells.columns
    samples = {n: guess.sample_of(rows_of(stack.cells[n], stack.in_body)) for n in names}
    samples = {n: [cell for cell in cells if cell != n] for n, cells in samples.items()}
    holds = {name: guess.holds_of(name, samples[name]) for name in names}
    # Figures under a header that says nothing could be the amount, unless another says it is.
    money = [name for name in names if holds[name] is Holds.MONEY]
    may_be_wide = len(money) > 1 or all(TOTALS.intersection(header_words(n)) for n in money)
    if not any(AMOUNTS.issuperset(header_words(name) or [""]) for name in money):
        for name in (name for name in names if holds[name] is Holds.NUMBERS):
            if may_be_wide or guess.share(r"\d{4}", samples[name]):
                holds[name] = Holds.MONEY
    if is_competition_file(names):
        standard = {"total": Holds.MONEY, "fte": Holds.FTE}
        holds = {name: standard.get(name_key(name), Holds.CODES) for name in names}
    if saved:
        known = {column.name: column.holds for column in saved.columns}
        holds = {name: known.get(name, Holds.CODES) for name in names}
    told = dict.fromkeys(options.text, Role.DESCRIPTION) | roles_told(options, names)
    told |= dict.fromkeys([*options.amount, *options.subtract, COUNTED], Role.AMOUNT)
    for name, role in told.items():
        if (found := find_column(name, names)) and role is not Role.IGNORE:
            other = Holds.CODES if holds[found] in guess.FIGURES else holds[found]
            holds[found] = FIGURE_ROLES.get(role, other)
    labels = [*added_headers(names), *label_headers(names).values()]
    return holds | dict.fromkeys(labels, Holds.LABELS)
