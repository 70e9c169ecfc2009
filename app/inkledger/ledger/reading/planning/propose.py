"""From what a file proves and what the options say, to a plan and the questions still open."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from shlex import quote

import numpy as np
import polars as pl
from msgspec.structs import replace

from inkledger.errors import InputError, Question, excerpt
from inkledger.ledger.charts.library import builtin_names
from inkledger.ledger.distinct import Distinct, Ints, Mask
from inkledger.ledger.options import ReadOptions
from inkledger.ledger.plan import COUNTED, EVIDENCE, Holds, Plan, Role
from inkledger.ledger.reading.columns import BUDGET_JOURNALS
from inkledger.ledger.reading.dates import dates_of
from inkledger.ledger.reading.doubts.doubt import Counted, questions_about
from inkledger.ledger.reading.doubts.twice import counted_twice
from inkledger.ledger.reading.doubts.unspent import not_spending
from inkledger.ledger.reading.planning.amounts import (
    ALL_YEARS,
    Amounts,
    choose_amounts,
    credit_rows,
    fte_for,
    signed,
)
from inkledger.ledger.reading.planning.selecting import (
    EITHER,
    filter_of,
    is_filtered,
    matching,
    unselected,
)
from inkledger.ledger.reading.rows.titles import ACCOUNT, headed, kind_headed
from inkledger.ledger.reading.stack import listed, rows_of
from inkledger.ledger.reading.survey import Survey
from inkledger.ledger.reading.vocabulary import scenario_in
from inkledger.ledger.years import year_in, year_of
from inkledger.tables.table import find_column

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
    _check_year(survey, plan, spends)
    asked = list(_about_columns(survey, plan, amounts))
    doubts: list[Question] = []
    if survey.saved:
        is_same = plan.named(Role.AMOUNT) == survey.saved.named(Role.AMOUNT)
        is_same |= bool(options.year) and not (options.amount or options.subtract)
        plan = replace(plan, negated=survey.saved.negated and is_same)
    elif not survey.is_listed:
        cents = survey.body.sums if amounts.choices else signed(survey, plan, survey.body.figures)
        is_told = amounts.choices or options.subtract or Role.AMOUNT in survey.told.values()
        sign = 1 if is_told else _sign_of(survey, plan, cents * spends)
        plan = replace(plan, negated=sign < 0)
        cents = cents * (spends & unselected(survey, plan).lines) * (sign or 1)
        # The rows that are kept may be plainer than the whole file.
        is_signed = bool(sign) or _sign_of(survey, plan, cents) > 0
        asked += _about_periods(survey, plan, cents != 0)
        names = [*amounts.choices, *plan.named(Role.AMOUNT)]
        has_sides = bool(plan.named(Role.CREDIT, Role.SIDE))
        counted = Counted(survey, plan, cents, names, bool(options.amount), is_signed or has_sides)
        doubts += questions_about(chain(counted_twice(counted), not_spending(counted)), counted)
        if not (is_signed or doubts):
            asked.append(_about_signs(survey, plan, cents))
    questions = [Question(*question, survey.file) for question in asked]
    return Draft(plan, [*survey.questions, *questions, *doubts], amounts.total)


def _plan(survey: Survey, options: ReadOptions, amounts: Amounts) -> Plan:
    added = amounts.added
    for found in map(filter_of, options.where):
        if amounts.wide and find_column(found.column, [amounts.wide.name]):
            rows = matching(Distinct(pl.Series(added)), found, Holds.WORDS, Role.IGNORE)
            added = [name for name, row in zip(added, rows, strict=True) if row == found.keeps]
    roles = dict.fromkeys(added, Role.AMOUNT) | dict.fromkeys(amounts.subtracted, Role.CREDIT)
    if fte := fte_for(survey, added):
        roles[fte] = Role.FTE
    for name in survey.named(Role.SIDE):
        credits = sum(survey.body.figures[a][credit_rows(survey, name)].sum() for a in added)
        # Amounts that have their signs already need no marker.
        if (credits < 0 or amounts.subtracted or survey.is_listed) and name not in survey.told:
            is_kept = survey.saved and survey.saved.named(Role.AMOUNT) == list(added)
            roles[name] = Role.SIDE if is_kept else Role.IGNORE
    why_not = {n: str(kind_headed(n) or "") for n in survey.body.money if n not in roles}
    why_not |= amounts.why_not
    columns = tuple(
        replace(column, role=roles.get(name, column.role), why=why_not.get(name) or column.why)
        for name, column in survey.columns.items()
    )
    return Plan(
        sheets=survey.sheets,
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
    """What a title, a footnote or the amount's header says that the figures are in."""
    if survey.saved:
        return 1 if COUNTED in amounts else survey.saved.scale
    rows = np.flatnonzero((survey.body.sums == 0) & ~survey.body.verdicts.because("header"))
    ends = rows[~survey.stack.in_body[rows] | (rows >= len(survey.stack) - 3)][:20]
    remarks = (cell for row in survey.stack.cells[ends].rows() for cell in row if cell)
    said = " ".join([*remarks, *amounts])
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
    elif not (plan.coding or plan.wide or asks_chart or survey.options.chart or survey.is_listed):
        yield from _about_bare_codes(survey, plan)
    if plan.decimal is None:
        for place, cell in list(
            _ambiguous(survey, amounts.choices or plan.named(Role.AMOUNT, Role.CREDIT))
        )[:1]:
            message = f"{place}: {excerpt(cell)} depends on the decimal mark; give --decimal."
            yield message, "--decimal", [".", ","]


def _about_bare_codes(survey: Survey, plan: Plan) -> Asked:
    """With only schools' or funds' names beside them, unknown codes may as well be revenue's."""
    is_bare = set(plan.named(*EVIDENCE)) == set(plan.named(Role.PLACE, Role.FUND))
    if is_bare and survey.undecided.any() and not survey.options.text:
        for column in headed(plan.columns, ACCOUNT, Holds.CODES)[:1]:
            yield (
                f"Nothing in {survey.file} says which codes under {excerpt(column.name)} are "
                "spending. Name their chart of accounts with --chart, or give --chart none to "
                "count every row.",
                "--chart",
                [*builtin_names(), "none"],
            )


def _sign_of(survey: Survey, plan: Plan, cents: Ints) -> int:
    """1 or -1 as spending is plainly written, and 0 if the amounts do not show it."""
    plus, minus = int(cents[cents > 0].sum()), -int(cents[cents < 0].sum())
    if minus > NEGATIVE * (plus + minus):
        # A few refunds among a ledger's other accounts show nothing.
        return -1 if 100 * minus > abs(survey.body.sums[~survey.kinds.lines]).sum() else 0
    if minus >= plus > 0:
        return 0
    debits, credits = (abs(cents[survey.undecided & side]) for side in (cents > 0, cents < 0))
    if len(credits) < 3 or 2 * credits.sum() < debits.sum() or plan.named(Role.CREDIT, Role.SIDE):
        return 1
    # Negative amounts that reverse no entry may be too many to be refunds.
    return int(
        2 * credits[~np.isin(credits, debits)].sum() <= debits[~np.isin(debits, credits)].sum()
    )


def _about_signs(survey: Survey, plan: Plan, cents: Ints) -> tuple[str, str, list[str]]:
    name = plan.named(Role.AMOUNT)[0]
    plus, minus = int(cents[cents > 0].sum()), -int(cents[cents < 0].sum())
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
    days = dates_of(Distinct(cells.gather_every(len(cells) // 2000 + 1))).drop_nulls().to_physical()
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
            choices = [f"{name}={value}" for value in values]
            # Invoices and payrolls do add up, once the budget's journals are out.
            planned = [v for v in values if scenario_in(v) or v.lower() in BUDGET_JOURNALS]
            if 0 < len(planned) < len(values) - 1:
                choices.insert(0, f"{name}!={EITHER.join(planned)}")
            yield (
                f"{survey.file} holds {listed(values)} under {excerpt(name)}, which do not all "
                f"add up; choose the rows to count, as with --where {quote(choices[0])}.",
                "--where",
                choices,
            )
