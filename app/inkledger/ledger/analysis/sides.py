"""Which two years, scenarios, amount columns or files a change lies between."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

from msgspec.structs import replace

from inkledger.errors import InputError, Question, excerpt
from inkledger.ledger.analysis.grouping import file_titles
from inkledger.ledger.plan import Role
from inkledger.ledger.reading.ledger import Ledger
from inkledger.ledger.reading.opening import LedgerFile, Period, ask
from inkledger.ledger.reading.planning.selecting import is_filtered
from inkledger.ledger.reading.stack import listed
from inkledger.ledger.years import year_in, year_of
from inkledger.tables.table import find_column

YEARS = re.compile(r"(?<!\d)(?:19|20)\d\d(?:-\d{2,4})?(?!\d)")


@dataclass(frozen=True)
class Side:
    name: str
    file: LedgerFile
    # None for the file as its options have it.
    period: Period | None

    @property
    def year(self) -> int | None:
        return (self.period and self.period.year) or year_in(PurePath(self.file.name).name)


@dataclass(frozen=True)
class Span:
    before: Side
    after: Side
    # A side for each year in order, the two ends among them, if there are over two years.
    trend: list[Side]


def span_of(files: Sequence[LedgerFile], before: str | None, after: str | None) -> Span:
    if len(files) == 1 and before and after:
        files = [widened(files[0])]
    titles = dict(zip(files, file_titles([file.name for file in files]), strict=True))
    sides = []
    for file, short in zip(files, _shortened(list(titles.values())), strict=True):
        periods = file.periods()
        for period in periods:
            name = period.name or titles[file]
            if len(files) > 1:
                name = f"{titles[file]}: {period.name}" if len(periods) > 1 else short
            sides.append(Side(name, file, period))

    asked = {"--from": before, "--to": after}
    ends = {option: _named(name, option, sides, titles) for option, name in asked.items() if name}
    if len(sides) == 2 and all(end in sides for end in ends.values()):
        for option in [option for option in asked if option not in ends]:
            ends[option] = next(side for side in sides if side not in ends.values())
    if len(ends) < 2:
        raise _which(sides, [option for option in asked if option not in ends])
    first, last = ends["--from"], ends["--to"]
    if first == last:
        raise InputError(f"--from and --to both name {excerpt(first.name)}.", option="--to")
    return Span(first, last, _trend(sides, first, last))


def read_span(span: Span) -> tuple[dict[Side, Ledger], list[str]]:
    """The sides' ledgers in order, and a note for each year of the trend that cannot be read."""
    ends, read, notes = [span.before, span.after], {}, []
    questions: dict[str, Question] = {}
    for side in span.trend or ends:
        try:
            read[side] = side.file.read(side.period)
        except InputError as error:
            if side not in ends:
                notes.append(f"{side.name} is left out of the trend. {error}")
            elif not error.questions:
                raise
            else:
                questions |= {question.message: question for question in error.questions}
    ask(list(questions.values()))
    return read, notes


def widened(file: LedgerFile) -> LedgerFile:
    """A file whose options pick one year, scenario or amount, with that choice open again."""
    if len(file.periods()) > 1:
        return file
    scenarios = file.draft.plan.named(Role.SCENARIO)
    where = [one for one in file.options.where if not any(is_filtered([one], s) for s in scenarios)]
    choices: list[dict[str, Any]] = [{"year": None}, {"where": tuple(where)}, {"amount": ()}]
    for change in (one for one in choices if replace(file.options, **one) != file.options):
        if len((wider := file.with_options(replace(file.options, **change))).periods()) > 1:
            return wider
    return file


def _shortened(titles: Sequence[str]) -> Sequence[str]:
    """Files whose names differ only by a year go by their years."""
    years = [" ".join(YEARS.findall(title)) for title in titles]
    is_series = len({YEARS.sub("", title) for title in titles}) == 1
    return years if is_series and all(years) and len(set(years)) == len(years) else titles


def _named(name: str, option: str, sides: Sequence[Side], titles: dict[LedgerFile, str]) -> Side:
    if exact := find_column(name, [side.name for side in sides]):
        return next(side for side in sides if side.name == exact)
    found = []
    for file, title in titles.items():
        own = [side for side in sides if side.file is file]
        if name == file.name or find_column(PurePath(name).name, [file.name, title]):
            return own[0] if len(own) == 1 else Side(title, file, None)
        wanted = name.removeprefix(f"{file.name}:")
        if period := file.period(wanted):
            known = [side for side in own if side.period == period]
            found += known or [Side(period.name, file, period)]
        elif len(own) == 1 and own[0].year and own[0].year == year_of(wanted):
            found += own
    if len(found) == 1:
        return found[0]
    names = [side.name for side in found or sides]
    fault = "is in several files" if found else "is no year, scenario, amount column or file here"
    message = f"{excerpt(name)} {fault}. Give {option} one of: {listed(names)}."
    raise InputError(message, questions=[Question(message, option, names)])


def _which(sides: Sequence[Side], options: Sequence[str]) -> InputError:
    names = [side.name for side in sides]
    if len(sides) == 1:
        return InputError(
            f"{sides[0].file.name} gives one set of figures, and a change needs two. Add another "
            "file, or name two years, scenarios or amount columns with --from and --to.",
            option="--from",
        )
    ends = {"--from": "start from", "--to": "end at"}
    questions = [Question(f"Which does the change {ends[one]}?", one, names) for one in options]
    message = f"Say which to compare, with {' and '.join(options)}: {listed(names)}."
    return InputError(message, questions=questions)


def _trend(sides: Sequence[Side], first: Side, last: Side) -> list[Side]:
    """Of a year's several scenarios, an end is preferred, and then the scenario of the start."""
    if first not in sides or last not in sides:
        return []
    if not all(side.year for side in (first, last)):
        are_files = len({side.file for side in sides}) == len(sides) > 2
        return list(sides) if are_files else []
    scenario = first.period and first.period.scenario
    by_year: dict[int, list[Side]] = {}
    for side in sides:
        if side.year:
            by_year.setdefault(side.year, []).append(side)
    trend = []
    for _, own in sorted(by_year.items()):
        alike = [side for side in own if side.period and side.period.scenario == scenario]
        trend += [side for side in own if side in (first, last)] or (alike or own)[:1]
    return trend if len(by_year) > 2 else []
