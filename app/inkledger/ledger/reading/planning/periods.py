"""The sets of figures in a file that a change can be measured between."""

from dataclasses import dataclass
from itertools import product

from msgspec.structs import replace

from inkledger.errors import InputError, excerpt
from inkledger.ledger.distinct import mask_of
from inkledger.ledger.options import ReadOptions
from inkledger.ledger.plan import Role
from inkledger.ledger.reading.planning.amounts import ALL_YEARS, among, choose_amounts, period_of
from inkledger.ledger.reading.planning.propose import spans_years, years_in
from inkledger.ledger.reading.planning.selecting import is_filtered
from inkledger.ledger.reading.stack import listed
from inkledger.ledger.reading.survey import Survey
from inkledger.ledger.reading.vocabulary import header_words
from inkledger.ledger.years import year_in, year_of
from inkledger.tables.table import find_column


@dataclass(frozen=True)
class Period:
    """A year, a scenario or a column of amounts, with the options that read it."""

    name: str
    year: int | None
    scenario: str | None
    options: ReadOptions


def periods_of(survey: Survey, options: ReadOptions) -> list[Period]:
    """In time order. A file with one set of figures has one period, with no name."""
    spends = survey.lines & survey.kinds.lines
    years = (
        years_in(survey, spends) if survey.named(Role.YEAR) or spans_years(survey, spends) else {}
    )
    if options.year not in (None, ALL_YEARS):
        years = {year: name for year, name in years.items() if year == year_of(options.year)}
    scenarios: list[tuple[str, str] | None] = [
        (name, value)
        for name in survey.named(Role.SCENARIO)[:1]
        if not is_filtered(options.where, name) and len(survey.values(name)) > 1
        for value in survey.values(name)
    ]
    found = []
    for year, scenario, column in product(
        years or [None], scenarios or [None], _columns(survey, options)
    ):
        period = column
        rows = spends
        if scenario:
            where = (*period.options.where, "=".join(scenario))
            name = f"{scenario[1]} {period.name}".strip()
            period = Period(name, period.year, scenario[1], replace(period.options, where=where))
            rows = spends & mask_of(survey.cells[scenario[0]] == scenario[1])
        if year and column.year in (None, year) and year in years_in(survey, rows):
            is_said = len(years) == 1 or column.year
            name = period.name if is_said else f"{years[year]} {period.name}".strip()
            period = Period(name, year, period.scenario, replace(period.options, year=str(year)))
        elif year and len(years) > 1:
            continue
        found.append(period)
    # Within a year, what was planned comes before what was spent.
    return sorted(found, key=lambda p: (p.year or 0, "actual" in (p.scenario or "").lower()))


def _columns(survey: Survey, options: ReadOptions) -> list[Period]:
    is_all = options.year == ALL_YEARS
    amounts = choose_amounts(survey, replace(options, year=None) if is_all else options)
    names = amounts.choices
    if not names and len({period_of(name) for name in amounts.added}) > 1 and options.amount:
        names = amounts.added
    if not names:
        year, scenario = period_of(amounts.added[0]) if amounts.added else (None, "")
        return [Period("", year, scenario or None, options)]
    found = []
    for year, scenario in dict.fromkeys(map(period_of, names)):
        alike = [name for name in names if period_of(name) == (year, scenario)]
        if len(alike) > 1 and year and not among(survey, alike).choices:
            whole = replace(options, amount=(), year=str(year))
            if not choose_amounts(survey, whole).choices:
                found.append(Period(f"{year} {scenario}".strip(), year, scenario or None, whole))
                continue
        found += [_of_column(name, options) for name in alike]
    return found


def _of_column(name: str, options: ReadOptions) -> Period:
    year, scenario = period_of(name)
    return Period(name, year, scenario or None, replace(options, amount=(name,)))


def period_named(name: str, survey: Survey, options: ReadOptions) -> Period | None:
    periods = periods_of(survey, options)
    if exact := find_column(name, [period.name for period in periods if period.name]):
        return next(period for period in periods if period.name == exact)
    if column := find_column(name, survey.body.money):
        return _of_column(column, options)
    year = year_of(name) or year_in(name)
    said = {word.removesuffix("s") for word in header_words(name)} - {"fy", "sy"}

    def fits(period: Period) -> bool:
        known = header_words(f"{period.name} {period.scenario or ''}")
        return year in (None, period.year) and said <= {word.removesuffix("s") for word in known}

    found = list(filter(fits, periods)) if year or said else []
    if len(found) > 1:
        names = [period.name for period in found]
        raise InputError(
            f"{excerpt(name)} could be {listed(names)} in {survey.file}.", choices=names
        )
    if not found and survey.saved and year and year in map(year_in, survey.body.money):
        # A classified file has one period, but still holds the other years' columns.
        return Period(name, year, None, replace(options, year=str(year)))
    return found[0] if found else None
