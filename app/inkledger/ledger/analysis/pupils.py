"""Each group's pupil count, from a file of counts or from a column of the ledger."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath

import polars as pl

from inkledger.errors import InputError, excerpt
from inkledger.ledger.analysis.grouping import Groups, find
from inkledger.ledger.analysis.spending import Pupils
from inkledger.ledger.reading.ledger import Ledger
from inkledger.ledger.years import year_in, year_of
from inkledger.limits import Limits
from inkledger.tables.numbers import parse_numbers
from inkledger.tables.reader import read_grids
from inkledger.tables.source import Source
from inkledger.tables.table import Table, read_table
from inkledger.text import name_key, words

COUNT_WORDS = {"pupils", "pupil", "students", "student", "enrollment", "enrolment", "adm", "count"}
YEAR_WORDS = {"year", "fy", "sy", "yr"}
NAMES_IN_A_NOTE = 50


@dataclass(frozen=True)
class Count:
    pupils: float
    # The other cells of its row and its column's header, as `name_key` gives them.
    names: frozenset[str]
    year: int | None
    place: str


class CountFile:
    """A count for each name. Years may be a column, or have a column each."""

    def __init__(self, source: Source, limits: Limits, decimal: str | None) -> None:
        table = _with_header(source, limits)
        if len(table.headers) < 2:
            raise InputError(
                f"{table.name} needs a name and a pupil count on each row.", option="--pupils"
            )
        counted = _count_headers(table)
        years = next((one for one in table.headers if _holds_years(table, one)), None)
        rows = table.cells.drop(counted).rows(named=True)
        self.counts: list[Count] = []
        for header in counted:
            for index, pupils in enumerate(table.numbers(header, decimal, usual=".")):
                if pupils is None:
                    continue
                place, row = table.place(index, header), rows[index]
                if pupils < 0:
                    raise InputError(f"{place}: a pupil count cannot be negative.")
                year = year_in(header) if len(counted) > 1 else None
                year = year_of(row[years] or "") if years else year
                names = frozenset(map(name_key, filter(None, [header, *row.values()])))
                self.counts.append(Count(pupils, names, year, place))
        self._named = defaultdict(list)
        for count in self.counts:
            for name in count.names:
                self._named[name].append(count)

    def of(self, name: str, value: str | None, ledger: Ledger, period: str | None) -> float | None:
        """The count of a group in one ledger. A group with no `value` is the whole ledger."""
        whole = _names_of(ledger, period)
        own = [name, value] if value else [name, *whole]
        found = next(filter(None, (self._named.get(name_key(one)) for one in own)), [])
        year = year_of_ledger(ledger, period)
        if year is not None:
            found = found or ([] if value else self._of_year_alone(year))
            found = [count for count in found if count.year in (None, year)]
        for key in map(name_key, whole):
            found = [count for count in found if key in count.names] or found
        for count in found[1:]:
            if count.pupils != found[0].pupils:
                advice = " Say which year with --year." if count.year != found[0].year else ""
                raise InputError(
                    f"{count.place}: {excerpt(name)} has a second, different pupil count.{advice}",
                    option="--pupils",
                )
        return (found[0].pupils or None) if found else None

    def _of_year_alone(self, year: int) -> list[Count]:
        """The row of a file that names only years: each has its year's cell and its header."""
        return [count for count in self.counts if count.year == year and len(count.names) == 2]


def pupils_in(
    counts: CountFile | str, groups: Groups, ledger: Ledger, index: int, period: str | None = None
) -> dict[int, float | None]:
    """The count of each group that has lines in the ledger at `index`."""
    of_line = groups.of_line[index]
    if isinstance(counts, str):
        return _from_column(counts, ledger, of_line, groups.names)
    return {
        group: counts.of(groups.names[group], groups.values[group], ledger, period)
        for group in of_line.unique().drop_nulls().sort()
    }


def missing_counts(names: Sequence[str], pupils: Pupils | None, when: str = "") -> list[str]:
    missing = [name for name, count in zip(names, pupils or (), strict=False) if count is None]
    more = len(missing) - NAMES_IN_A_NOTE
    listed = ", ".join(missing[:NAMES_IN_A_NOTE]) + (f" and {more:,} more" if more > 0 else "")
    return [f"No pupil count{when}, or a count of 0, for {listed}."] if missing else []


def year_of_ledger(ledger: Ledger, period: str | None = None) -> int | None:
    """The one year that a ledger is of, by its lines, its period or its file's name."""
    cells = ledger.lines["year"].unique().drop_nulls().cast(pl.String)
    if years := set(map(year_of, cells)) - {None}:
        return years.pop() if len(years) == 1 else None
    headers = " ".join(ledger.plan.named("amount"))  # type: ignore[arg-type]
    return year_in(period or "") or year_in(headers) or year_in(ledger.name)


def _names_of(ledger: Ledger, period: str | None) -> list[str]:
    """What a whole ledger may be called, best first. `petersburg_2020.csv` is Petersburg too."""
    parts = words(PurePath(ledger.name).stem)
    beginnings = [" ".join(parts[:end]) for end in range(len(parts), 0, -1)]
    return [*filter(None, [period]), ledger.name, *beginnings]


def _from_column(
    name: str, ledger: Ledger, of_line: pl.Series, names: Sequence[str]
) -> dict[int, float | None]:
    header = find(name, ledger.cells.columns)
    if header is None:
        raise InputError(
            f"{excerpt(name)} is neither a file nor a column of {ledger.name}.",
            option="--pupils",
            choices=ledger.cells.columns,
        )
    cells = pl.DataFrame({"group": of_line, "cell": ledger.cells[header]}).with_row_index("line")
    cells = cells.drop_nulls().unique(["group", "cell"], keep="first", maintain_order=True)
    values = parse_numbers(cells["cell"]).checked(
        ledger.plan.decimal or ".", lambda index: ledger.place(cells["line"][index], header)
    )
    found: dict[int, float | None] = {}
    for line, group, pupils in zip(cells["line"], cells["group"], values, strict=True):
        if pupils is not None and pupils < 0:
            raise InputError(f"{ledger.place(line, header)}: a pupil count cannot be negative.")
        if pupils and found.setdefault(group, pupils) != pupils:
            raise InputError(
                f"{ledger.place(line, header)}: {excerpt(names[group])} has a second, different "
                "pupil count. Name the column of schools with --by, and one year with --year.",
                option="--pupils",
            )
    return found


def _with_header(source: Source, limits: Limits) -> Table:
    """A list of names and counts often has no header."""
    table = read_table(source, limits)
    *_, last = table.headers
    if not parse_numbers(pl.Series([last])).is_number[0] or _count_headers_by_year(table):
        return table
    grid = next(one for one in read_grids(source, limits) if one.sheet == table.grid.sheet)
    letters = {f"Column {letter}": letter for letter in table.letters.values()}
    return Table(grid[grid.rows.index_of(table.header_row) :], letters, 0)


def _count_headers_by_year(table: Table) -> list[str]:
    dated = [header for header in table.headers if year_in(header) and _is_figures(table, header)]
    return dated if len(set(map(year_in, dated))) == len(dated) > 1 else []


def _count_headers(table: Table) -> list[str]:
    others = [header for header in table.headers[1:] if not _holds_years(table, header)]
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


def _holds_years(table: Table, header: str) -> bool:
    return bool(YEAR_WORDS.intersection(words(header))) and not year_in(header)


def _is_figures(table: Table, header: str) -> bool:
    return 2 * int(parse_numbers(table[header]).is_number.sum()) > table[header].count()
