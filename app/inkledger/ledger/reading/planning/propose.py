"""From what a file proves and what the options say, to a plan and the questions still open."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from msgspec.structs import replace

from inkledger.errors import InputError, Question, excerpt
from inkledger.ledger.options import ReadOptions
from inkledger.ledger.plan import COUNTED, EVIDENCE, ROW, Holds, Plan, Role
from inkledger.ledger.reading.dates import dates_of
from inkledger.ledger.reading.planning.amounts import (
    ALL_YEARS,
    Amounts,
    choose_amounts,
    credit_rows,
    fte_for,
    signed,
)
from inkledger.ledger.reading.planning.selecting import (
    filter_of,
    is_filtered,
    matching,
    unselected,
)
from inkledger.ledger.reading.rows.titles import BY_TITLE, may_be_revenue
from inkledger.ledger.reading.stack import Ints, Mask, find_column, listed, rows_of
from inkledger.ledger.reading.survey import Survey
from inkledger.ledger.years import year_in, year_of

# A year's entries may be dated a little before it starts, and a little after it ends.
DAYS_IN_ONE_YEAR = 440
# Where this share of the dollars is negative, the file writes spending that way.
NEGATIVE = 0.9

_SCALES = {
    1000: r"(?i)\bin thousands|thousands of dollars|\(\$? ?thousands\)|[$(] ?'?000'?s?\b(?![,.]\d)",
    1_000_000: r"(?i)\bin millions|millions of dollars|\(\$? ?millions\)",
}

Asked = Iterator[tuple[str, str, Sequence[str]]]


@dataclass(frozen=True)
class Draft:
    plan: Plan
    questions: Sequence[Question]
    # The column that a wide table prints as the sum of its parts.
    total: str | None = None


def propose(survey: Survey, options: ReadOptions) -> Draft:
    amounts = choose_amounts(survey, options)
    plan = _plan(survey, options, amounts)
    spends = survey.lines & survey.kinds.lines
    cents = signed(survey, plan, survey.body.figures)
    asked = list(_about_columns(survey, plan, amounts))
    is_unsigned = False
    if survey.saved:
        is_same = plan.named(Role.AMOUNT) == survey.saved.named(Role.AMOUNT)
        plan = replace(plan, negated=survey.saved.negated and is_same)
    elif not (survey.is_listed or options.subtract or Role.AMOUNT in survey.told.values()):
        plus, minus = (int(abs(cents[spends & side]).sum()) for side in (cents > 0, cents < 0))
        plan = replace(plan, negated=minus > NEGATIVE * (plus + minus))
        is_unsigned = not plan.negated and (
            minus >= plus > 0 or _has_two_sides(survey, plan, cents)
        )
        if is_unsigned:
            asked.append(_about_signs(survey, plan, plus, minus))
    kept = spends & unselected(survey, plan).lines
    _check_year(survey, plan, spends)
    if not survey.is_listed:
        counted = kept & ((survey.body.sums if amounts.choices else cents) != 0)
        asked += [*_about_periods(survey, plan, counted), *_about_rows(survey, plan, counted)]
        if not is_unsigned:
            asked += _about_titles(survey, plan, counted, -cents if plan.negated else cents)
    questions = [Question(*question, survey.file) for question in asked]
    return Draft(plan, [*survey.questions, *questions], amounts.total)


def _plan(survey: Survey, options: ReadOptions, amounts: Amounts) -> Plan:
    added = amounts.added
    for found in map(filter_of, options.where):
        if amounts.wide and find_column(found.column, [amounts.wide.name]):
            rows = matching(pl.Series(added), found, Holds.WORDS, Role.IGNORE)
            added = [name for name, row in zip(added, rows, strict=True) if row == found.keeps]
    roles = dict.fromkeys(added, Role.AMOUNT) | dict.fromkeys(amounts.subtracted, Role.CREDIT)
    if fte := fte_for(survey, added):
        roles[fte] = Role.FTE
    for name in survey.named(Role.SIDE):
        credits = sum(survey.body.figures[a][credit_rows(survey.cells[name])].sum() for a in added)
        # Amounts that have their signs already need no marker.
        if (credits < 0 or amounts.subtracted or survey.is_listed) and name not in survey.told:
            is_kept = survey.saved and survey.saved.named(Role.AMOUNT) == list(added)
            roles[name] = Role.SIDE if is_kept else Role.IGNORE
    columns = tuple(
        replace(
            column, role=roles.get(name, column.role), why=amounts.why_not.get(name, column.why)
        )
        for name, column in survey.columns.items()
    )
    return Plan(
        sheets=tuple(survey.sheets),
        columns=columns,
        wide=amounts.wide,
        decimal=options.decimal
        or _decimal_mark(survey, [*added, *amounts.subtracted, *amounts.choices]),
        scale=_scale(survey, added),
        encoding=options.encoding,
        year=options.year,
        where=tuple(options.where),
        coding=survey.coding,
        listed=survey.is_listed,
    )


def _scale(survey: Survey, amounts: Sequence[str]) -> int:
    """What a title or the amount's header says that the figures are in."""
    if survey.saved:
        return 1 if COUNTED in amounts else survey.saved.scale
    titles = survey.stack.cells.head(int(survey.stack.in_body.argmax())).rows()
    said = " ".join(cell for row in titles[: -len(survey.stack.headers[0])] for cell in row if cell)
    said = " ".join([said, *amounts])
    return next((scale for scale, words in _SCALES.items() if re.search(words, said)), 1)


def _decimal_mark(survey: Survey, amounts: Sequence[str]) -> str | None:
    """The mark that the amounts prove, or else the file's other figures."""
    figures = [n for n, c in survey.columns.items() if c.holds in (Holds.MONEY, Holds.FTE)]
    for names in (amounts, figures):
        if len(marks := {mark for name in names for mark in survey.stack.numbers(name).marks}) == 1:
            return marks.pop()
    # With no semicolons in a file, 1,234 is a thousand and more.
    has_point = any("." in cell for _, cell in _ambiguous(survey, amounts))
    return None if marks or has_point or survey.stack.grids[0].delimiter == ";" else "."


def _ambiguous(survey: Survey, amounts: Sequence[str]) -> Iterator[tuple[str, str]]:
    """The place and text of the first cell with each mark whose value depends on the mark."""
    for name in amounts:
        numbers = survey.stack.numbers(name)
        for mark in ".," if not numbers.marks else "":
            found = numbers.is_ambiguous & numbers.cells.str.contains(mark, literal=True)
            for row in (found & pl.Series(survey.lines)).arg_true()[:1]:
                yield survey.stack.place(row, name), numbers.cells[row]


def _about_columns(survey: Survey, plan: Plan, amounts: Amounts) -> Asked:
    asks_chart = any(question.option == "--chart" for question in survey.questions)
    if amounts.choices:
        years = {year_in(name) for name in amounts.choices} - {None}
        by_year = " or --year" if len(years) == len(amounts.choices) else ""
        yield (
            f"Several columns of {survey.file} could be the amount: {listed(amounts.choices)}; "
            f"choose with --amount{by_year}.",
            "--amount",
            amounts.choices,
        )
    elif not (plan.named(*EVIDENCE) or plan.coding or plan.wide or asks_chart):
        yield (
            f"No column of {survey.file} describes its lines in words, and its codes follow "
            "no chart of accounts that is built in. Name a column with --text, or give a "
            "table of codes and titles with --chart.",
            "--text",
            [c.name for c in plan.columns if c.holds not in (Holds.MONEY, Holds.LABELS)],
        )
    if plan.decimal is None:
        for place, cell in list(
            _ambiguous(survey, amounts.choices or plan.named(Role.AMOUNT, Role.CREDIT))
        )[:1]:
            message = f"{place}: {excerpt(cell)} depends on the decimal mark; give --decimal."
            yield message, "--decimal", [".", ","]


def _has_two_sides(survey: Survey, plan: Plan, cents: Ints) -> bool:
    """Whether negative amounts that reverse no entry are too many to be refunds."""
    if plan.named(Role.CREDIT, Role.SIDE):
        return False
    plus, minus = cents[survey.undecided & (cents > 0)], -cents[survey.undecided & (cents < 0)]
    if len(minus) < 3 or 2 * minus.sum() < plus.sum():
        return False
    return bool(2 * minus[~np.isin(minus, plus)].sum() > plus[~np.isin(plus, minus)].sum())


def _about_signs(survey: Survey, plan: Plan, plus: int, minus: int) -> tuple[str, str, list[str]]:
    name = plan.named(Role.AMOUNT)[0]
    return (
        f"{survey.file} has {plus / 100:,.2f} in positive amounts and {minus / 100:,.2f} in "
        "negative ones, and nothing says which are spending. Keep the rows of spending with "
        f"--where. Then give --subtract {excerpt(name)} if spending is written as negative, or "
        f"--role {excerpt(name + '=amount')} to take the amounts as they stand.",
        "--where" if plus == minus else "--subtract",
        [f"{name}=0.."] if plus == minus else [name],
    )


def years_in(survey: Survey, rows: Mask) -> dict[int, str]:
    """The years of some rows, in order, each as the file writes it."""
    years = survey.years
    if years is None or not rows.any():
        return {}
    for name in survey.named(Role.YEAR):
        values = rows_of(survey.cells[name], rows).drop_nulls().unique().sort()
        return dict(sorted((year, value) for value in values if (year := year_of(value))))
    return {year: str(year) for year in rows_of(years, rows).drop_nulls().unique().sort()}


def spans_years(survey: Survey, rows: Mask) -> bool:
    if survey.named(Role.YEAR) or not (survey.named(Role.DATE) and rows.any()):
        return bool(survey.named(Role.YEAR)) and len(years_in(survey, rows)) > 1
    cells = rows_of(survey.cells[survey.named(Role.DATE)[0]], rows)
    days = dates_of(cells.gather_every(len(cells) // 2000 + 1)).drop_nulls().to_physical()
    return bool(len(days) and np.ptp(np.quantile(days, (0.03, 0.97))) > DAYS_IN_ONE_YEAR)


def _check_year(survey: Survey, plan: Plan, rows: Mask) -> None:
    if plan.year in (None, ALL_YEARS):
        return
    years = years_in(survey, rows)
    named = [year for name in survey.body.money if (year := year_in(name))]
    named += [year for grid in survey.stack.grids if (year := year_in(grid.sheet or ""))]
    years = years or {year: str(year) for year in sorted(named)}
    wanted = year_of(str(plan.year))
    if wanted is None or (years and wanted not in years):
        has = f"{survey.file} has {listed(years.values())}" if years else "write it as 2024"
        raise InputError(
            f"There is no year {excerpt(plan.year)}: {has}.",
            option="--year",
            choices=[*years.values(), ALL_YEARS],
        )


def _about_periods(survey: Survey, plan: Plan, rows: Mask) -> Asked:
    columns = survey.named(Role.YEAR) or survey.named(Role.DATE)
    is_told = plan.year or any(is_filtered(plan.where, name) for name in columns)
    if not is_told and spans_years(survey, rows):
        years = list(years_in(survey, rows).values())
        by_date = "" if survey.named(Role.YEAR) else " (by its dates, July to June)"
        yield (
            f"{survey.file} holds several years{by_date}: {listed(years)}; choose one with "
            "--year, or add them up with --year all.",
            "--year",
            [*years, ALL_YEARS],
        )
    for name in survey.named(Role.SCENARIO):
        values = rows_of(survey.cells[name], rows).drop_nulls().unique().sort().to_list()
        if len(values) > 1 and not is_filtered(plan.where, name):
            yield (
                f"{survey.file} holds {listed(values)} under {excerpt(name)}, which do not add "
                f"up; keep one with --where {excerpt(f'{name}={values[0]}')}, or leave one out "
                "with != in place of =.",
                "--where",
                [f"{name}={value}" for value in values],
            )


def _about_titles(survey: Survey, plan: Plan, rows: Mask, cents: Ints) -> Asked:
    keeping = [text for text in plan.where if filter_of(text).keeps]
    free = [
        c for c in plan.columns if c.name not in survey.told and not is_filtered(keeping, c.name)
    ]
    is_mixed = bool(survey.kinds.because(BY_TITLE).any())
    if not (found := may_be_revenue(survey.cells, free, cents * survey.undecided, is_mixed)):
        return
    name, unsure = found
    if titles := survey.cells[name].filter(rows & unsure).unique().sort().to_list():
        yield (
            f"{listed(titles)} in {survey.file} may not be spending. Leave each out with --where "
            f"{excerpt(f'{name}!={titles[0]}')}, or count them as spending with --role "
            f"{excerpt(name + '=object')}.",
            "--where",
            [f"{name}!={title}" for title in titles],
        )


def _about_rows(survey: Survey, plan: Plan, rows: Mask) -> Asked:
    stack = survey.stack
    doubts = sorted((a, b) for a, b in survey.body.doubts if rows[a : b + 1].any())
    if not doubts or is_filtered(plan.where, ROW):
        return
    choices = []
    for sheet in sorted({stack.sheet[first] for first, _ in doubts}):
        spans = [(stack.row[a], stack.row[b]) for a, b in doubts if stack.sheet[a] == sheet]
        prefix = f"{stack.grids[sheet].sheet}!" if len(stack.grids) > 1 else ""
        choices.append(
            f"{ROW}!={prefix}" + ",".join(f"{a}..{b}" if a < b else f"{a}" for a, b in spans)
        )
    every = f"{ROW}=1..{stack.row.max()}"
    text = " ".join(filter(None, stack.cells.row(int(doubts[0][0]))))
    yield (
        f"{stack.place(doubts[0][0])}, {excerpt(text)}, may be a total or something else that is "
        f"not spending. Leave such rows out with --where '{choices[0]}', or count every row with "
        f"--where '{every}'.",
        "--where",
        [*choices, every],
    )
