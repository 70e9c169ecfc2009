"""From a plan to a ledger's lines. Nothing is guessed here."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl
from msgspec.structs import replace

from inkledger.errors import InputError, excerpt
from inkledger.ledger.charts.coding import Slot
from inkledger.ledger.distinct import Ints, Mask, mask_of
from inkledger.ledger.plan import (
    COUNTED,
    EVIDENCE,
    Column,
    Holds,
    Kind,
    Plan,
    Reconciliation,
    Role,
    Step,
)
from inkledger.ledger.reading.columns import CODE_FIRST
from inkledger.ledger.reading.ledger import Ledger
from inkledger.ledger.reading.planning.amounts import free_name, signed
from inkledger.ledger.reading.planning.selecting import unselected
from inkledger.ledger.reading.rows.totals import rounding
from inkledger.ledger.reading.rows.verdicts import Verdicts
from inkledger.ledger.reading.stack import joined, listed, rows_of
from inkledger.ledger.reading.survey import Survey, role_of_slot
from inkledger.ledger.reading.vocabulary import scenario_in
from inkledger.ledger.years import year_in
from inkledger.tables.numbers import Numbers, to_cents
from inkledger.tables.table import find_column

NOTED_TOTALS = 5


def apply(
    survey: Survey, plan: Plan, total: str | None = None, *, every_kind: bool = False
) -> Ledger:
    """`total` is a wide table's own total column. `every_kind` keeps revenue among the lines."""
    stack = survey.stack
    verdicts = survey.body.verdicts.then(
        unselected(survey, plan), *[survey.kinds] * (not every_kind)
    )
    is_line = verdicts.lines
    figures = {
        name: _cents(survey, plan, name, is_line) for name in plan.named(Role.AMOUNT, Role.CREDIT)
    }
    cents = signed(survey, plan, figures) * (stack.in_body & ~verdicts.because("header"))
    if not is_line.any():
        row = int(survey.lines.argmax())
        kind, why = verdicts.table(np.array([row])).row(0)
        raise InputError(
            f"{survey.file} has no line of spending left. Row {stack.row[row]}, for one, is "
            f"{kind} ({why}). If a column misleads, give --role COLUMN=ignore."
        )

    _check_counted(survey, plan, cents, is_line)
    index = np.flatnonzero(is_line)
    cells, flat = rows_of(survey.cells, is_line), plan
    decoded = rows_of(survey.decoded, is_line) if plan.coding else survey.decoded
    amounts, fte = cents[index], _fte(survey, plan).gather(index)
    if plan.wide:
        parts = plan.named(Role.AMOUNT)
        is_filled = np.column_stack([mask_of(stack.numbers(n).is_number)[index] for n in parts])
        line, part = np.nonzero(is_filled)
        amounts = np.column_stack([figures[name][index] for name in parts])[line, part]
        amounts *= -1 if plan.negated else 1
        cells, flat = _unpivoted(cells, plan, line, pl.Series(parts).gather(part), amounts)
        index, decoded = index[line], decoded[line] if plan.coding else decoded
        fte = fte.gather(line).set(pl.Series(np.r_[False, np.diff(line) == 0]), None)
    sheets = pl.Series("sheet", [grid.sheet for grid in stack.grids], pl.String)
    lines = pl.DataFrame(
        {
            "sheet": sheets.cast(pl.Categorical).gather(stack.sheet[index]),
            "row": stack.row[index],
            "cents": amounts,
            "fte": fte,
        }
    ).with_columns(*_periods(survey, plan, cells, index), *_evidence(cells, flat, decoded))

    is_left = ~is_line
    is_left[stack.index(0, stack.headers[0])] = False

    def left_out() -> pl.DataFrame:
        rows = np.flatnonzero(is_left)
        places = pl.DataFrame({"sheet": sheets.gather(stack.sheet[rows]), "row": stack.row[rows]})
        own = stack.cells[rows]
        if plan.coding and any(s.role == "object" and not s.titles for s in plan.coding.slots):
            # A row of codes alone says nothing to a reader.
            own.insert_column(0, survey.decoded["object"].gather(rows).cast(pl.String).alias(""))
        text = joined(own)
        return places.with_columns(*verdicts.table(rows), text=text, cents=pl.Series(cents[rows]))

    notes = [*survey.notes, *_notes(survey, plan, cents, is_line, total)]

    def place(line: int, header: str | None = None) -> str:
        return stack.place(int(index[line]), header)

    flat = replace(flat, sheets=(), year=None, where=(), listed=True)
    flat = replace(flat, columns=tuple(replace(column, fill=False) for column in flat.columns))
    return Ledger(
        survey.file,
        plan,
        flat,
        cells,
        lines,
        left_out,
        _reconcile(lines, verdicts, is_left, cents, notes),
        place,
    )


def _cents(survey: Survey, plan: Plan, name: str, is_line: Mask) -> Ints:
    """A column's cents. A line's cell that cannot be read is an error that names it."""
    numbers, index = survey.stack.numbers(name), np.flatnonzero(is_line)
    own = Numbers(
        *(rows_of(part, is_line) for part in (numbers.cells, numbers.point, numbers.comma))
    )
    mark = survey.options.decimal or (min(own.marks) if len(own.marks) == 1 else plan.decimal)
    own.checked(mark, lambda line: survey.stack.place(index[line], name), name)
    dollars = numbers.values(mark or ".").fill_null(0) * plan.scale
    return survey.body.with_deductions(to_cents(dollars.clip(-1e13, 1e13)).to_numpy())


def _check_counted(survey: Survey, plan: Plan, cents: Ints, is_line: Mask) -> None:
    """A classified file may hold each amount twice, and a person may have corrected only one."""
    name = find_column(COUNTED, survey.body.money)
    if not name or not survey.saved or survey.options.amount:
        return
    if plan.named(Role.AMOUNT) != survey.saved.named(Role.AMOUNT):
        return
    counted = _cents(survey, replace(plan, scale=1), name, is_line)
    differs = is_line & mask_of(survey.stack.numbers(name).is_number) & (counted != cents)
    if differs.any():
        row, own = int(differs.argmax()), plan.named(Role.AMOUNT, Role.CREDIT)
        raise InputError(
            f"{survey.stack.place(row, name)} is {counted[row] / 100:,.2f}, but {listed(own)} "
            f"gives {cents[row] / 100:,.2f}. Make them agree, or choose one with --amount.",
            option="--amount",
            choices=[name, *own],
        )


def _fte(survey: Survey, plan: Plan) -> pl.Series:
    for name in plan.named(Role.FTE):
        numbers = survey.stack.numbers(name)
        return numbers.values(min(numbers.marks, default=plan.decimal or "."))
    return pl.Series(dtype=pl.Float64).clear(len(survey.stack))


def _unpivoted(
    cells: pl.DataFrame, plan: Plan, line: Ints, headers: pl.Series, cents: Ints
) -> tuple[pl.DataFrame, Plan]:
    """A wide table with a row for each of its cells, and the plan by which that is read."""
    assert plan.wide
    kept = [column for column in plan.columns if column.holds is not Holds.MONEY]
    amount = Column(free_name("Amount", [c.name for c in kept]), Holds.MONEY, Role.AMOUNT)
    dollars = pl.Series(amount.name, cents).cast(pl.Decimal(20, 2)) / 100
    rows = pl.select(
        *(pl.Series(cells[column.name].gather(line)) for column in kept),
        headers.alias(plan.wide.name),
        dollars.cast(pl.Decimal(20, 2)).cast(pl.String),
    )
    columns = (*kept, plan.wide, amount)
    return rows, replace(plan, columns=columns, wide=None, negated=False, scale=1, decimal=".")


def _periods(survey: Survey, plan: Plan, cells: pl.DataFrame, index: Ints) -> list[pl.Expr]:
    headers = plan.named(Role.AMOUNT)
    years, scenarios = {*map(year_in, headers)}, {*map(scenario_in, headers)}
    year = pl.lit(years.pop() if len(years) == 1 else None, pl.Int32)
    scenario = pl.lit(scenarios.pop() or None if len(scenarios) == 1 else None, pl.String)
    if plan.named(Role.YEAR) and (of_row := survey.years) is not None:
        year = pl.lit(of_row.gather(index))
    for name in plan.named(Role.SCENARIO)[:1]:
        scenario = pl.lit(cells[name])
    return [year.alias("year"), scenario.alias("scenario")]


def _evidence(cells: pl.DataFrame, plan: Plan, decoded: pl.DataFrame) -> Iterator[pl.Series]:
    """Each role's words, with the chart's title where the file gives none, and the codes."""
    coded = [slot.column for slot in plan.coding.slots] if plan.coding else []
    for role in EVIDENCE:
        columns = [c for c in plan.columns if c.role is role]
        columns = [c for c in columns if not (c.holds is Holds.CODES and c.name in coded)]
        slots = [s for s in plan.coding.slots if role_of_slot(s) is role] if plan.coding else []
        parts = [*(cells[c.name] for c in columns), *(decoded[slot.role] for slot in slots)]
        if len(parts) == 1 and not any(column.coded for column in columns):
            yield parts[0].alias(role)
        elif parts:
            frame = pl.DataFrame({str(index): part for index, part in enumerate(parts)})
            # The words are worked out once for each different row.
            hashes = frame.hash_rows()
            firsts = hashes.arg_unique()
            words = frame[firsts].select(_words(columns, slots)).to_series().cast(pl.Categorical)
            places = hashes.replace_strict(hashes[firsts], pl.int_range(len(firsts), eager=True))
            yield words.gather(places).alias(role)
    yield from (column for column in decoded if column.name.endswith("_code"))


def _words(columns: Sequence[Column], slots: Sequence[Slot]) -> pl.Expr:
    """The words of some columns without their codes, and then the titles that they lack."""
    own = {
        column.name: pl.nth(at).str.replace(CODE_FIRST, "$1") if column.coded else pl.nth(at)
        for at, column in enumerate(columns)
    }
    said = list(own.values())
    for at, slot in enumerate(slots, len(columns)):
        title = pl.nth(at).cast(pl.String)
        is_said = [
            words.is_not_null()
            if name == slot.titles
            else words.str.to_lowercase().eq_missing(title.str.to_lowercase())
            for name, words in own.items()
        ]
        said.append(pl.when(~pl.any_horizontal(False, *is_said)).then(title))
    return pl.concat_str(said, separator=" | ", ignore_nulls=True).replace("", None)


def _reconcile(
    lines: pl.DataFrame, verdicts: Verdicts, is_left: Mask, cents: Ints, notes: list[str]
) -> Reconciliation:
    order = (Kind.TOTAL, Kind.UNSELECTED, Kind.REVENUE, Kind.BALANCE, Kind.HEADING, Kind.NOTE)
    left = {kind: cents[verdicts.are(kind) & is_left] for kind in order}
    steps = tuple(
        Step(k, len(rows), int(rows.sum()) / 100) for k, rows in left.items() if len(rows)
    )
    spending = int(lines["cents"].sum())
    whole = spending + int(cents[is_left].sum())
    return Reconciliation(whole / 100, steps, len(lines), spending / 100, tuple(notes))


def _notes(
    survey: Survey, plan: Plan, cents: Ints, is_line: Mask, total: str | None
) -> Iterator[str]:
    stack = survey.stack
    if plan.negated:
        yield "The file writes spending as negative, so every sign is turned."
    if plan.scale != 1:
        yield f"The file says that its unit is {plan.scale:,} dollars, so its figures are scaled."
    disagreeing = list(_disagreeing(survey, cents, is_line))
    yield from disagreeing[:NOTED_TOTALS]
    if len(disagreeing) > NOTED_TOTALS:
        yield f"{len(disagreeing) - NOTED_TOTALS:,} more printed totals differ from their lines."
    if total and not any(re.match(f"(?i){plan.wide and plan.wide.name}", w) for w in plan.where):
        printed = abs(survey.body.figures[total][is_line].sum()) * plan.scale
        if printed != (added := cents[is_line].sum()):
            yield (
                f"The column {excerpt(total)} adds up to {printed / 100:,.2f}, but the columns of "
                f"its parts, which were counted, add up to {added / 100:,.2f}."
            )
    for sheet, grid in enumerate(stack.grids):
        hidden = (
            is_line & (stack.sheet == sheet) & np.isin(stack.row, grid.hidden_rows)
            if grid.hidden_rows
            else is_line[:0]
        )
        if count := int(hidden.sum()):
            yield (
                f"{count:,} row{'s' * (count > 1)} of sheet {excerpt(grid.sheet)} "
                f"{'are' if count > 1 else 'is'} hidden{' by a filter' * grid.filtered}, and "
                f"counted: {cents[hidden].sum() / 100:,.2f}."
            )
    for name in plan.named(Role.FTE):
        if len(unread := np.flatnonzero(mask_of(stack.numbers(name).is_text) & is_line)):
            yield (
                f"{stack.place(unread[0], name)}: {excerpt(stack.cells[name][int(unread[0])])} is "
                "not a number, so the line has no FTE"
                + (f"; nor have {len(unread) - 1:,} more." if len(unread) > 1 else ".")
            )


def _disagreeing(survey: Survey, cents: Ints, is_line: Mask) -> Iterator[str]:
    """Each printed total that is not the sum of its lines, with both figures."""
    if not survey.body.runs:
        return
    before = np.cumsum(np.r_[0, cents * survey.lines])
    spending, earned = cents[is_line].sum(), cents[~survey.kinds.lines].sum()
    # A total may restate another, or be that of spending or of what is left over.
    known = {0, abs(earned), abs(spending), abs(spending - earned), abs(spending + earned)}
    wrong = []
    for row, run in sorted(survey.body.runs.items()):
        printed, added = int(cents[row]), int(before[run.stop] - before[run.start])
        if abs(printed - added) <= rounding(printed, added, run.lines):
            known.add(abs(printed))
        else:
            wrong.append((row, printed, added))
    for row, printed, added in wrong:
        if abs(printed) not in known:
            yield (
                f"{survey.stack.place(row)} prints a total of {printed / 100:,.2f}, but its lines, "
                f"which were counted, add up to {added / 100:,.2f}."
            )
