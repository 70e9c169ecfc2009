"""Lines whose money may be counted twice, with nothing in the file to prove it."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from inkledger.ledger.distinct import Distinct, Ints, says
from inkledger.ledger.plan import Column, Holds, Role
from inkledger.ledger.reading import vocabulary as known
from inkledger.ledger.reading.columns import names_a_category, role_named
from inkledger.ledger.reading.doubts.doubt import Counted, Doubt
from inkledger.ledger.reading.planning.amounts import period_of
from inkledger.ledger.reading.rows.repeats import MOST_VIEWS, are_equal, equal_stretches, halves
from inkledger.ledger.reading.rows.totals import CHANCE, STALE
from inkledger.ledger.reading.survey import SHEET
from inkledger.ledger.reading.vocabulary import header_words, terms

MOST_GROUPS, MOST_VERSIONS = 2000, 13
# Groups that nothing calls versions are taken for them if they are no further apart than this.
CLOSE = 0.03
_TIMES = terms("period per month months quarter qtr week date")
_STAGES = _TIMES | terms("stage round cycle phase basis draft")
_NUMBERED = r"^(?:period|month|week|quarter|[a-z]{1,3})?[\d\W]+(?:\w\w quarter)?$"
_TO_DATE = terms("ytd fytd cumulative")
_SPLIT = terms("percent pct split")


def counted_twice(counted: Counted) -> Iterator[Doubt]:
    yield Doubt(counted.survey.body.doubts, "may be a total of other rows")
    for column in counted.columns(Holds.WORDS, Holds.CODES, Holds.NUMBERS, Holds.DATES):
        groups = counted.survey.distinct(column.name)
        if column.role not in (Role.YEAR, Role.SCENARIO, Role.SIDE):
            yield from _on_each_line(counted, column, groups)
            if 1 < len(groups) <= MOST_GROUPS:
                yield from _versions(counted, column, groups)
                yield from _equal_groups(counted, column, groups)
    yield from _equal_stretches(counted)
    yield from _copies(counted)
    yield from _on_two_sheets(counted)
    yield from _beyond_the_total(counted)


def _is_no_chance(cents: Ints, parts: Sequence[Ints], *, may_match: bool = False) -> bool:
    """Whether equal sums mean something. Those of round figures, or of the same ones, do not."""
    amounts = [np.sort(cents[rows]) for rows in parts]
    do_match = len({each[-1] for each in amounts}) == 1
    if sum(map(len, amounts)) < 2 * len(amounts) or (do_match and not may_match):
        return False
    every = abs(np.concatenate(amounts))
    step = np.gcd.reduce(every) + 2 * np.ptp([each.sum() for each in amounts])
    return bool(step < CHANCE * every.std())


def _equal_groups(counted: Counted, column: Column, groups: Distinct) -> Iterator[Doubt]:
    cents, sums = counted.cents, groups.sums(counted.cents)
    held = np.flatnonzero(sums)
    if 1 < len(held) <= MOST_VIEWS and all(are_equal(sums[held[0]], s, 9) for s in sums[held]):
        parts = [np.flatnonzero(counted.rows & (groups.of_row == value)) for value in held]
        if _is_no_chance(cents, parts):
            why = "may be the same money: each adds up to the same"
            yield Doubt(groups.rows(sums != 0), why, column.name, keeps_one=True)
    for value in halves(sums, cents)[:1]:
        rows = groups.of_row == value
        sides = [np.flatnonzero(counted.rows & side) for side in (rows, ~rows)]
        if _is_no_chance(cents, sides, may_match=len(held) > 2):
            yield Doubt(rows, "may be a total: the other rows add up to the same", column.name)


def _equal_stretches(counted: Counted) -> Iterator[Doubt]:
    stretches = equal_stretches(counted.cents)
    # An unlabelled total may have been sorted in among its lines.
    is_half = counted.rows & (2 * counted.cents == counted.cents.sum())
    if not stretches and 1 == is_half.sum() < counted.rows.sum():
        stretches = [np.flatnonzero(side & counted.rows) for side in (is_half, ~is_half)]
    if stretches and _is_no_chance(counted.cents, stretches):
        rows = counted.rows.copy()
        rows[max(reversed(stretches), key=len)] = False
        yield Doubt(rows, "may be revenue or the same money again: other rows add up to the same")


def _copies(counted: Counted) -> Iterator[Doubt]:
    """A ledger may have equal lines, but hardly a twin for every one."""
    amounts = np.sort(counted.cents[counted.rows])
    if np.array_equal(amounts[::2], amounts[1::2]) and len(np.unique(amounts)) > 4:
        cells = counted.survey.stack.cells.filter(counted.rows)
        if np.gcd.reduce(np.unique(cells.hash_rows(), return_counts=True)[1]) == 2:
            rows = counted.rows.copy()
            is_later = (2 * pl.int_range(pl.len()) >= pl.len()).over(cells.columns)
            rows[rows] = cells.select(is_later).to_series().to_numpy()
            yield Doubt(rows, "may be copies: other rows are the same, word for word")


def _on_two_sheets(counted: Counted) -> Iterator[Doubt]:
    """Sheets most of whose lines are on others too, or that add up to one line of another."""
    survey, stack = counted.survey, counted.survey.stack
    if len(stack.grids) == 1 or SHEET not in survey.columns:
        return
    lines = pl.DataFrame(
        {"line": survey.cells.drop(SHEET).hash_rows(), "sheet": stack.sheet, "cents": counted.cents}
    ).filter(counted.rows)
    lines = lines.with_columns(shared=pl.col("sheet").n_unique().over("line") > 1)
    sheets = (
        lines.group_by("sheet").agg(pl.sum("shared", "cents"), pl.len()).filter(pl.col("len") > 1)
    )
    copies = sheets.filter(2 * pl.col("shared") > pl.col("len"), pl.col("shared") > 1)
    yield Doubt(np.isin(stack.sheet, copies["sheet"]), "may repeat lines of other sheets", SHEET)
    for sheet, cents in sheets.select("sheet", "cents").sort("sheet").rows():
        own = stack.sheet == sheet
        # Each sheet had a chance to equal each line.
        is_odd = np.gcd.reduce(counted.cents[own]) * len(lines) * len(sheets) < 10 * CHANCE * cents
        if is_odd and (counted.cents[~own] == cents).any():
            yield Doubt(own, "may be the detail of one line on another sheet", SHEET)


def _versions(counted: Counted, column: Column, groups: Distinct) -> Iterator[Doubt]:
    """Groups that are no schools, funds or accounts may be drafts, or the year at several dates."""
    said = set(header_words(column.name))
    if role_named(header_words(column.name)):
        return
    values = groups.values.filter(groups.among(counted.rows))
    if not 1 < len(values) <= MOST_VERSIONS:
        return
    period = known.MONTH_HEADER + f"|{_NUMBERED}" * bool(said & _TIMES)
    if column.holds is Holds.DATES or says(values, period).all():
        # The months of a year add up, unless each runs from its start or restates its budget.
        stages = {word for name in counted.amounts for word in header_words(name)}
        restates = column.name == SHEET and "budget" in stages
        apart = 1 if stages & _TO_DATE else CLOSE if restates else -1
    elif said & _STAGES or len({period_of(v) for v in values if header_words(v)}) == len(values):
        apart = 1
    else:
        apart = (
            -1 if said & {"item", "description"} or all(map(names_a_category, values)) else CLOSE
        )
    if apart >= 0 and _distance(counted, column, groups) <= apart:
        why = "may be versions of the same money: each lists the same accounts"
        yield Doubt(groups.rows(groups.among(counted.rows)), why, column.name, keeps_one=True)


def _distance(counted: Counted, column: Column, groups: Distinct) -> float:
    """How far apart the two largest groups are, if they share their accounts."""
    others = counted.columns(Holds.WORDS, Holds.CODES, Holds.PEOPLE)
    names = [other.name for other in others if other != column]
    if not names or (groups.of_row[counted.rows] == len(groups)).any():
        return np.inf
    keys = counted.survey.cells.select(names).filter(counted.rows).hash_rows().to_numpy()
    accounts = np.unique(keys, return_inverse=True)[1]
    one, other = (
        np.bincount(accounts, (counted.cents * (groups.of_row == value))[counted.rows])
        for value in np.argsort(groups.sums(counted.sizes))[-2:]
    )
    shared, both = (one != 0) & (other != 0), abs(one) + abs(other)
    is_alike = shared.sum() > 1 and both[shared].sum() > 0.75 * both.sum()
    return float(abs(one - other).sum() / both.sum()) if is_alike else np.inf


def _on_each_line(counted: Counted, column: Column, groups: Distinct) -> Iterator[Doubt]:
    """A check's amount may stand beside each invoice, and a salary beside each of its funds."""
    said = set(header_words(column.name))
    amount = {word for name in counted.amounts for word in header_words(name)}
    is_split = any(_SPLIT.intersection(header_words(c.name)) for c in counted.plan.columns)
    owners = known.DOCUMENTS | ({"position", "employee", "emp"} if is_split else set())
    if not said & owners or column.holds is Holds.DATES or "description" in said:
        return
    lines = np.flatnonzero(counted.rows & (groups.of_row < len(groups)))
    lines = lines[np.argsort(groups.of_row[lines], kind="stable")]
    follows = np.diff(groups.of_row[lines]) == 0
    is_named = is_split or amount & (said & owners | known.TOTALS)
    if follows.sum() > (0 if is_named else 3) and not np.diff(counted.cents[lines])[follows].any():
        rows = np.zeros_like(counted.rows)
        rows[lines[1:][follows]] = True
        yield Doubt(rows, f"may repeat one amount for each line of the same {column.name}")


def _beyond_the_total(counted: Counted) -> Iterator[Doubt]:
    """Lines that the file's own total of spending does not take in."""
    body = counted.survey.body
    totals = [row for row, label in body.labels.items() if re.search(known.ALL_SPENDING, label)]
    if not totals:
        return
    total = f"the total in row {body.stack.row[totals[0]]}"
    if all(body.runs[row].exact for row in totals):
        # A sheet that prints no such total has nothing to disagree with.
        outside = np.isin(body.stack.sheet, body.stack.sheet[totals]) & counted.survey.undecided
        for run in body.runs.values():
            outside[run.start : run.stop] = False
        yield Doubt(outside, f"may not be spending: {total} is without it")
        return
    printed = max(abs(body.sums[totals]).sum(), abs(body.sums[list(body.runs)]).max())
    if 0 < (1 + STALE) * printed < abs(body.sums[counted.rows].sum()):
        yield Doubt(counted.rows, f"may not all be spending: {total} is far less")
