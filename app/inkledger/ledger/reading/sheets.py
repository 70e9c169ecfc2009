"""Which sheets hold the ledger, and why each of the others does not."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from inkledger.errors import Question, excerpt
from inkledger.ledger.added_columns import added_headers
from inkledger.ledger.distinct import Mask
from inkledger.ledger.options import ReadOptions
from inkledger.ledger.plan import Kind
from inkledger.ledger.reading.headers import UNNAMED, Headed
from inkledger.ledger.reading.rows.body import Body
from inkledger.ledger.reading.rows.kinds import kind_named
from inkledger.ledger.reading.rows.totals import rounding
from inkledger.ledger.reading.stack import listed, require_columns
from inkledger.ledger.reading.vocabulary import (
    SUMS_UP,
    header_words,
    is_plain_amount,
    terms,
)
from inkledger.ledger.years import year_in
from inkledger.tables.table import find_column

# Beside the ledger, a table of less than this share of its money is a log or a list of rates.
SIDE_TABLE = 0.01
_VERSIONS = terms("copy of old new draft backup v ver version rev orig")
_RATES = r"(?i)\bper\b|%|\bpercent|\bratios?\b|\bfte\b|\benrol+ment\b|\bheadcount\b"
_SUM = "it sums up other sheets"

Read = Callable[[Sequence[Headed]], Body]


def choose_sheets(
    sheets: Sequence[Headed], options: ReadOptions, read: Read
) -> tuple[dict[int, str], Body, list[Question]]:
    """Why each sheet is left, the rows of the rest as `read` sorts them, and any question."""
    left = _left_by_name(sheets, options)

    def body_of(table: Sequence[int]) -> Body:
        return read([sheets[index] for index in table if index not in left])

    open_ = [index for index in range(len(sheets)) if index not in left]
    if len(open_) == 1 or options.sheet:
        return left, body_of(open_), []
    found = [(body_of(table), table) for table in _tables(sheets, open_)]
    main, *others = sorted(found, key=lambda each: -_size(each[0]))
    unsettled = []
    for other in others:
        if _sums_up(main[0], other[0]):
            main, other = other, main
        why = _why_not(other[0], main[0], options)
        if not why and (why := _why_not(main[0], other[0], options)):
            main, other = other, main
        left |= dict.fromkeys(other[1], why or "it has other columns")
        unsettled += [] if why else other[1]
    body, table = main
    repeats, are_versions = _repeats(body)
    if repeats:
        left |= {table[position]: why for position, why in repeats.items()}
        body = body_of(table)
    if not (unsettled or are_versions):
        return left, body, []
    names = [str(sheets[i].grid.sheet) for i in open_ if i not in left or i in unsettled]
    doubt = "hold different tables" if unsettled else "are named as versions of one table"
    message = f"The sheets {listed(names)} of {body.stack.file} {doubt}; choose with --sheet."
    return left, body, [Question(message, "--sheet", names, body.stack.file)]


def _left_by_name(sheets: Sequence[Headed], options: ReadOptions) -> dict[int, str]:
    every, first = range(len(sheets)), sheets[0].grid
    names = [str(sheet.grid.sheet) for sheet in sheets]
    if lines := [i for i in every if added_headers(sheets[i].names.values())]:
        return {i: "it holds no classified lines" for i in every if i not in lines}
    if options.sheet and first.sheet is not None:
        chosen = require_columns(options.sheet, names, first.file, "--sheet", "sheet")
        return {index: "it was not chosen" for index in every if names[index] not in chosen}
    left = {i: "it holds rates or counts" for i in every if re.search(_RATES, names[i])}
    left |= {index: "it is hidden" for index in every if sheets[index].grid.hidden}
    return left if len(left) < len(sheets) else {}


def _tables(sheets: Sequence[Headed], open_: list[int]) -> list[list[int]]:
    """Sheets with much the same columns are one table. One with no header carries on the last."""
    tables: list[tuple[set[str], list[int]]] = []
    before: dict[str, str] = {}
    for index in open_:
        names = sheets[index].names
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


def _repeats(body: Body) -> tuple[dict[int, str], bool]:
    """The sheets of one table that copy or sum up others, and whether any are rival versions."""
    stack = body.stack
    names = [str(grid.sheet) for grid in stack.grids]
    if len(names) == 1:
        return {}, False
    rows = np.flatnonzero(_spends(body) & (body.sums != 0))
    parts = np.split(rows, np.searchsorted(rows, stack.starts[1:-1]))
    lines = {index: part for index, part in enumerate(parts) if len(part)}
    left, are_versions = {}, False
    for copy in (index for index in lines if _is_marked(names[index])):
        for index in lines:
            if index != copy and index not in left and _stem(names[index]) == _stem(names[copy]):
                if set(stack.cells[lines[index]].rows()) == set(stack.cells[lines[copy]].rows()):
                    left[copy] = f"it is a copy of {excerpt(names[index])}"
                else:
                    are_versions = True
    totals = {i: int(body.sums[part].sum()) for i, part in lines.items() if i not in left}
    named = [index for index in totals if re.search(SUMS_UP, names[index])]
    for index in sorted(totals, key=lambda i: (i not in named, len(lines[i]))):
        rest = [i for i in totals if i != index and (index not in named or i not in named)]
        if _is_equal(totals[index], sum(totals[i] for i in rest), len(rows)):
            if index in named:
                left[index] = _SUM
            elif len(rest) > 1 or len(lines[index]) < len(lines[rest[0]]):
                return left | {index: _SUM}, False
    return left, are_versions


def _stem(name: str) -> tuple[set[str], int | None]:
    """What the versions of a sheet share. Two years' sheets are no versions."""
    return set(header_words(name)) - _VERSIONS, year_in(name)


def _is_marked(name: str) -> bool:
    """Whether a sheet is named as a version of another: `Budget (2)`, but not `Page 2`."""
    return bool(re.search(r"\(\d\)$", name) or _VERSIONS.intersection(header_words(name)))
