"""Which sheets hold the ledger, and why each of the others does not."""

import re
from collections.abc import Callable, Sequence
from itertools import combinations

import numpy as np
from msgspec.structs import replace

from inkledger.errors import InputError, Question, closest, excerpt
from inkledger.ledger.added_columns import added_headers
from inkledger.ledger.options import ReadOptions
from inkledger.ledger.plan import Kind, Sheet
from inkledger.ledger.reading.headers import UNNAMED, column_names
from inkledger.ledger.reading.rows.body import Body
from inkledger.ledger.reading.rows.kinds import kind_named
from inkledger.ledger.reading.rows.totals import rounding
from inkledger.ledger.reading.stack import Mask, find_column, joined, listed
from inkledger.ledger.reading.vocabulary import (
    MONTH,
    SUMMARY,
    header_words,
    is_plain_amount,
    scenario_in,
    terms,
)
from inkledger.ledger.years import year_in
from inkledger.tables.grid import Grid

# Beside the ledger, a table of less than this share of its money is a log or a list of rates.
SIDE_TABLE = 0.01
_VERSIONS = terms("copy of old new draft backup v ver version rev orig")
_RATES = r"(?i)\bper\b|%|\bpercent|\bratios?\b|\bfte\b|\benrol+ment\b|\bheadcount\b"
_SUMS_UP = rf"{SUMMARY}|\b(?:totals?|consolidated|combined|overview|roll.?up|pivot)\b|^all\b"
_TO_DATE = r"(?i)\bf?ytd\b|to date|as of"
_UNSPENT = r"(?i)\bopen (?:pos?|orders)\b|purchase orders|encumb"
_SUM = "it sums up other sheets"

Read = Callable[[Sequence[Sheet]], Body]


def choose_sheets(
    grids: Sequence[Grid], sheets: Sequence[Sheet], options: ReadOptions, read: Read
) -> tuple[list[Sheet], Body, list[Question]]:
    """`read` sorts the rows of the sheets that are not left."""
    left = _left_by_name(grids, sheets, options)

    def without(more: Sequence[int] = ()) -> list[Sheet]:
        why = dict.fromkeys(more, "another table") | left
        return [replace(sheet, left=why.get(index, "")) for index, sheet in enumerate(sheets)]

    def body_of(table: Sequence[int]) -> Body:
        return read(without([index for index in range(len(sheets)) if index not in table]))

    open_ = [index for index in range(len(sheets)) if index not in left]
    if len(open_) == 1 or options.sheet:
        return without(), read(without()), []
    tables = _tables(grids, sheets, open_)
    bodies = [body_of(table) for table in tables]
    ranked = sorted(zip(bodies, tables, strict=True), key=lambda found: -_size(found[0]))
    main, unsettled = ranked[0], []
    for other in ranked[1:]:
        if _sums_up(main[0], other[0]):
            main, other = other, main
        why = _why_not(other[0], main[0], options)
        if not why and (why := _why_not(main[0], other[0], options)):
            main, other = other, main
        left |= dict.fromkeys(other[1], why or "it has other columns")
        unsettled += [] if why else other[1]
    body, table = main
    repeats, doubt = _repeats(body)
    if repeats:
        left |= {table[position]: why for position, why in repeats.items()}
        body = read(without())
    if unsettled:
        doubt = "hold different tables, and each could be the ledger"
    names = [str(sheets[i].name) for i in open_ if i not in left or i in unsettled]
    message = f"The sheets {listed(names)} of {grids[0].file} {doubt}; choose with --sheet."
    return without(), body, [Question(message, "--sheet", names, grids[0].file)] if doubt else []


def _left_by_name(
    grids: Sequence[Grid], sheets: Sequence[Sheet], options: ReadOptions
) -> dict[int, str]:
    every = range(len(grids))
    names = [str(grid.sheet) for grid in grids]
    if len(grids) > 1:
        headers = (column_names(g, s.header).values() for g, s in zip(grids, sheets, strict=True))
        if lines := [i for i, found in enumerate(headers) if added_headers(found)]:
            return {i: "it holds no classified lines" for i in every if i not in lines}
    if options.sheet and grids[0].sheet is not None:
        for name in options.sheet:
            if not find_column(name, names):
                raise InputError(
                    f"{grids[0].file} has no sheet {excerpt(name)}; the closest is "
                    f"{excerpt(closest(name, names))}.",
                    option="--sheet",
                    choices=names,
                )
        chosen = {find_column(name, names) for name in options.sheet}
        return {index: "it was not chosen" for index in every if names[index] not in chosen}
    left = {i: "it holds rates or counts" for i in every if re.search(_RATES, names[i])}
    left |= {index: "it is hidden" for index in every if grids[index].hidden}
    return left if len(left) < len(grids) else {}


def _tables(grids: Sequence[Grid], sheets: Sequence[Sheet], open_: list[int]) -> list[list[int]]:
    """Sheets with much the same columns are one table. One with no header carries on the last."""
    tables: list[tuple[set[str], list[int]]] = []
    before: dict[str, str] = {}
    for index in open_:
        names = column_names(grids[index], sheets[index].header)
        keys = {_key(name) for name in names.values() if not name.startswith(UNNAMED)}
        carries_on = names.keys() <= before.keys() and 2 * len(names) > len(before)
        before = names
        if carries_on and not sheets[index].header:
            tables[-1][1].append(index)
            continue
        for known, members in tables:
            least = 0.6 if keys <= known or known <= keys else 0.75
            if keys and len(keys & known) >= least * max(len(keys), len(known)):
                members.append(index)
                break
        else:
            tables.append((keys, [index]))
    return [members for _, members in tables]


def _key(name: str) -> str:
    return "amount" if is_plain_amount(name) else " ".join(header_words(name))


def _spends(body: Body) -> Mask:
    return body.verdicts.lines & ~body.earns


def _totals(body: Body) -> list[int]:
    return [int(cents[_spends(body)].sum()) for cents in body.figures.values()]


def _size(body: Body) -> int:
    return max((int(abs(cents[_spends(body)]).sum()) for cents in body.figures.values()), default=0)


def _is_equal(one: int, other: int, lines: int) -> bool:
    return bool(one) and abs(one - other) <= max(
        rounding(one, other, lines), 100 * (one % 100 == 0)
    )


def _sums_up(short: Body, long: Body) -> bool:
    """Whether one table has fewer lines than another, and gives its total."""
    lines = int(_spends(long).sum())
    printed = {int(figure) for cents in short.figures.values() for figure in cents[:1000]}
    printed.update(_totals(short))
    is_given = any(_is_equal(a, b, lines) for a in printed for b in _totals(long))
    return is_given and _spends(short).sum() < lines


def _why_not(table: Body, other: Body, options: ReadOptions) -> str:
    """What proves that a table is not the ledger, where the other may be."""

    def has_amounts(body: Body) -> bool:
        return any(find_column(name, body.cells.columns) for name in options.amount)

    if has_amounts(other) and not has_amounts(table):
        return "it lacks the column of amounts"
    if has_amounts(table) and not has_amounts(other):
        return ""
    if all(
        kind_named(str(grid.sheet)) in (Kind.REVENUE, Kind.BALANCE) for grid in table.stack.grids
    ):
        return "it holds no spending"
    if _size(table) <= SIDE_TABLE * _size(other):
        return "it holds next to no money" if _size(table) else "it holds no spending"
    return _SUM if _sums_up(table, other) else ""


def _repeats(body: Body) -> tuple[dict[int, str], str]:
    """The sheets of one table that repeat the others' money, and any doubt that remains."""
    stack = body.stack
    names = [str(grid.sheet) for grid in stack.grids]
    if len(names) == 1:
        return {}, ""
    rows = np.flatnonzero(_spends(body) & (body.sums != 0))
    parts = np.searchsorted(rows, stack.starts[1:-1])
    hashes = np.split(joined(stack.cells[rows]).hash().to_numpy(), parts)
    lines = {i: set(found.tolist()) for i, found in enumerate(hashes) if len(found)}
    totals = [int(cents.sum()) for cents in np.split(body.sums[rows], parts)]
    left, doubt = _copies(names, lines)
    kept = [index for index in lines if index not in left]
    named = [index for index in kept if re.search(_SUMS_UP, names[index])]
    for index in sorted(kept, key=lambda i: (i not in named, len(lines[i]))):
        rest = [i for i in kept if i != index and (index not in named or i not in named)]
        is_sum = _is_equal(totals[index], sum(totals[i] for i in rest), len(rows))
        if is_sum and index in named:
            left[index], doubt = _SUM, ""
        elif is_sum and (len(rest) > 1 or len(lines[index]) < len(lines[rest[0]])):
            return left | {index: _SUM}, ""
    if len(named) < len(kept) and any(index not in left for index in named):
        doubt = "include a summary that does not equal the others"
    if sum(bool(re.search(_TO_DATE, names[index])) for index in kept) > 1:
        months = {re.sub(f"(?i).*({MONTH}).*|.+", r"\1", names[index]) for index in kept}
        doubt = "each run from the start of the year" if len(months) > 1 else doubt
    if 0 < sum(bool(re.search(_UNSPENT, names[index])) for index in kept) < len(kept):
        doubt = "hold both orders and spending"
    return left, doubt


def _copies(names: list[str], lines: dict[int, set[int]]) -> tuple[dict[int, str], str]:
    """Sheets that are copies, and a doubt if some only may be. Two years' sheets are neither."""
    periods = [(year_in(name), scenario_in(name)) for name in names]
    stems = [set(header_words(name)) - _VERSIONS for name in names]
    left, doubt = {}, ""
    for one, other in combinations(sorted(lines, key=lambda i: _is_marked(names[i])), 2):
        if any(a and b and a != b for a, b in zip(periods[one], periods[other], strict=True)):
            continue
        is_version = stems[one] == stems[other] and _is_marked(names[other])
        fewer = min(len(lines[one]), len(lines[other]))
        if is_version and lines[one] == lines[other]:
            left[other] = f"it is a copy of {excerpt(names[one])}"
        elif is_version or len(lines[one] & lines[other]) > max(1, fewer / 2):
            doubt = "repeat one another's lines"
    return left, doubt


def _is_marked(name: str) -> bool:
    """Whether a sheet is named as a version of another: `Budget (2)`, but not `Page 2`."""
    return bool(re.search(r"\(\d\)$", name) or _VERSIONS.intersection(header_words(name)))
