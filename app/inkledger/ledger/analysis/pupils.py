"""Each group's pupil count, from a file of counts or from a column of the ledger."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePath

import polars as pl

from inkledger.errors import InputError, excerpt
from inkledger.ledger.analysis.grouping import Groups
from inkledger.ledger.analysis.spending import Pupils
from inkledger.ledger.plan import Holds, Plan, Role
from inkledger.ledger.reading.ledger import Ledger
from inkledger.ledger.reading.stack import listed
from inkledger.ledger.years import year_in, year_of
from inkledger.limits import Limits
from inkledger.tables.numbers import parse_numbers
from inkledger.tables.reader import read_grids
from inkledger.tables.source import Source
from inkledger.tables.table import Table, find_column, read_tables
from inkledger.text import name_key, words

PUPIL_WORDS = {"pupils", "pupil", "students", "student", "enrollment", "enrolment", "adm", "ada"}
COUNT_WORDS = {*PUPIL_WORDS, "count"}
YEAR_WORDS = {"year", "fy", "sy", "yr"}
NAMES_IN_A_NOTE = 50


@dataclass(frozen=True)
class Count:
    pupils: float
    # The other cells of its row by header, as `name_key` gives them, less its year.
    names: dict[str, str]
    year: int | None
    place: str


def read_counts(source: Source, limits: Limits, decimal: str | None) -> list[Count]:
    """A file of counts. Its years, if any, are a column or have a column each."""
    table = _with_header(source, limits)
    if len(table.headers) < 2:
        message = f"{table.name} needs a name and its pupil count on each row."
        raise InputError(message, option="--pupils")
    counted = _count_headers(table)
    years = next((header for header in table.headers if _holds_years(header)), None)
    named = [header for header in table.headers if header not in (*counted, years)]
    usual = None if table.grid.delimiter == ";" else "."  # There, 1.820 may well be 1,820.
    rows, counts = table.cells.rows(named=True), []
    for header in counted:
        for index, pupils in enumerate(table.numbers(header, decimal, usual)):
            if pupils is not None:
                row, place = rows[index], table.place(index, header)
                year = year_in(header) if len(counted) > 1 else years and year_of(row[years] or "")
                names = {one: name_key(row[one] or "") for one in named}
                counts.append(Count(_checked(pupils, place), names, year or None, place))
    return counts


def pupils_in(
    counts: Sequence[Count] | str, groups: Groups, index: int, ledger: Ledger, period: str = ""
) -> dict[int, float | None]:
    """The count of each group that has lines in the ledger at `index`. A `str` is its column."""
    of_line = groups.of_line[index]
    if isinstance(counts, str):
        return _from_column(counts, ledger, of_line, groups.names)
    whole, year = list(map(name_key, _names_of(ledger, period))), _year_of(ledger, period)
    # A whole ledger may also have a row with no name but its year.
    called = {
        group: [name_key(groups.names[group]), *([name_key(value)] if value else [*whole, None])]
        for group in of_line.unique().drop_nulls().sort()
        for value in [groups.values[group]]
    }
    by_name = _by_name([c for c in counts if not year or c.year in (None, year)], called.values())
    found = {}
    for group, keys in called.items():
        own = next(filter(None, map(by_name.get, keys)), [])
        for key in whole:  # Two districts may each have a Lincoln.
            own = [count for count in own if key in count.names.values()] or own
        if other := next((count for count in own if count.pupils != own[0].pupils), None):
            advice = " Say which year with --year." * (other.year != own[0].year)
            raise _second_count(other.place, groups.names[group], advice)
        found[group] = (own[0].pupils or None) if own else None
    return found


def pupil_columns(plan: Plan) -> list[str]:
    """The columns of a ledger that may be counts of pupils."""
    figures = plan.holding(Holds.COUNTS, Holds.FTE, Holds.NUMBERS)
    return [name for name in figures if PUPIL_WORDS.intersection(words(name))]


def _by_name(
    counts: Sequence[Count], called: Iterable[Sequence[str | None]]
) -> dict[str | None, list[Count]]:
    """The counts by their cell in the column that has the most of the names."""
    wanted = {key for keys in called for key in keys}
    hits = Counter(h for count in counts for h, key in count.names.items() if key in wanted)
    header = max(hits, key=hits.__getitem__, default="")
    found = defaultdict(list)
    for count in counts:
        found[count.names.get(header, "") if count.names else None].append(count)
    return found


def _checked(pupils: float, place: str) -> float:
    if pupils < 0:
        raise InputError(f"{place}: a pupil count cannot be negative.", option="--pupils")
    return pupils


def _second_count(place: str, name: str, advice: str) -> InputError:
    message = f"{place}: {excerpt(name)} has a second, different pupil count.{advice}"
    return InputError(message, option="--pupils")


def missing_counts(names: Sequence[str], pupils: Pupils | None, when: str = "") -> list[str]:
    missing = [name for name, count in zip(names, pupils or (), strict=False) if count is None]
    more = len(missing) - NAMES_IN_A_NOTE
    shown = ", ".join(missing[:NAMES_IN_A_NOTE]) + (f" and {more:,} more" if more > 0 else "")
    return [f"No pupil count{when}, or a count of 0, for {shown}."] if missing else []


def _year_of(ledger: Ledger, period: str) -> int | None:
    """The one year that a ledger is of, by its lines, its period or its file's name."""
    cells = ledger.lines["year"].unique().drop_nulls().cast(pl.String)
    if years := set(map(year_of, cells)) - {None}:
        return years.pop() if len(years) == 1 else None
    headers = " ".join(ledger.plan.named(Role.AMOUNT))
    return year_in(period) or year_in(headers) or year_in(ledger.name)


def _names_of(ledger: Ledger, period: str) -> list[str]:
    """What a whole ledger may be called, best first. `petersburg_2020.csv` is Petersburg too."""
    parts = words(PurePath(ledger.name).stem)
    beginnings = [" ".join(parts[:end]) for end in range(len(parts), 0, -1)]
    return [*filter(None, [period]), ledger.name, *beginnings]


def _from_column(
    name: str, ledger: Ledger, of_line: pl.Series, names: Sequence[str]
) -> dict[int, float | None]:
    header = find_column(name, ledger.cells.columns)
    if header is None:
        near = [one for one in ledger.cells.columns if set(words(name)) <= set(words(one))]
        advice = f" Columns with those words: {', '.join(map(excerpt, near))}." if near else ""
        raise InputError(
            f"{excerpt(name)} is neither a file nor a column of {ledger.name}.{advice}",
            option="--pupils",
            choices=ledger.cells.columns,
        )
    cells = pl.DataFrame({"group": of_line, "cell": ledger.cells[header]}).with_row_index("line")
    cells = cells.drop_nulls().unique(["group", "cell"], keep="first", maintain_order=True)
    values = parse_numbers(cells["cell"]).checked(
        ledger.plan.decimal or ".", lambda index: ledger.place(cells["line"][index], header)
    )
    found: dict[int, float | None] = dict.fromkeys(of_line.unique().drop_nulls().sort())
    for line, group, pupils in zip(cells["line"], cells["group"], values, strict=True):
        place = ledger.place(line, header)
        found[group] = found[group] or _checked(pupils or 0, place) or None
        if pupils and found[group] != pupils:
            advice = " Name the column of schools with --by, and one year with --year."
            raise _second_count(place, names[group], advice)
    return found


def _with_header(source: Source, limits: Limits) -> Table:
    """The sheet that speaks of pupils. A list of names and counts often has no header."""
    tables = read_tables(source, limits)
    named = [one for one in tables if COUNT_WORDS.intersection(words(" ".join(one.headers)))]
    table, *others = named or tables
    if others:
        sheets = listed(str(one.grid.sheet) for one in (table, *others))
        message = f"The pupil counts of {source.name} could be on {sheets}. Keep one such sheet."
        raise InputError(message, option="--pupils")
    *_, last = table.headers
    if not parse_numbers(pl.Series([last])).is_number[0] or _count_headers_by_year(table):
        return table
    grid = next(one for one in read_grids(source, limits) if one.sheet == table.grid.sheet)
    letters = {
        "Year" if year_in(header) and header != last else f"Column {letter}": letter
        for header, letter in table.letters.items()
    }
    return Table(grid[grid.rows.index_of(table.header_row) :], letters, 0)


def _count_headers_by_year(table: Table) -> list[str]:
    dated = [header for header in table.headers if year_in(header) and _is_figures(table, header)]
    return dated if len(set(map(year_in, dated))) == len(dated) > 1 else []


def _count_headers(table: Table) -> list[str]:
    others = [header for header in table.headers[1:] if not _holds_years(header)]
    named = [header for header in table.headers if COUNT_WORDS.intersection(words(header))]
    figures = [header for header in named if _is_figures(table, header)] or [
        header for header in others if _is_figures(table, header)
    ]
    candidates = figures or named or others or table.headers[1:]
    if len(candidates) > 1 and not (dated := _count_headers_by_year(table)):
        raise InputError(
            f"The pupil counts of {table.name} could be in {excerpt(candidates[0])} or "
            f"{excerpt(candidates[1])}. Keep one of those columns.",
            option="--pupils",
        )
    return dated if len(candidates) > 1 else candidates


def _holds_years(header: str) -> bool:
    return bool(YEAR_WORDS.intersection(words(header))) and not year_in(header)


def _is_figures(table: Table, header: str) -> bool:
    return 2 * int(parse_numbers(table[header]).is_number.sum()) > table[header].count()
