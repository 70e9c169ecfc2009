"""The places in a table that could hold codes: each with its distinct codes and their titles."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import polars as pl
from msgspec.structs import replace

from inkledger.ledger.charts.chart import code_key
from inkledger.ledger.charts.coding import Role, Slot
from inkledger.ledger.charts.splitting import LETTERED, code_in, numbers
from inkledger.text import words

# No chart has more codes of one role, so a column with more holds ids or amounts.
MOST_CODES = 1500
MOST_PARTS = 12
TITLES_OF_A_CODE = 3
# What a column is like, and what its codes are called, shows in this many rows.
SAMPLE_ROWS = 5000
DATE = r"^(?:(?:19|20)\d\d[-/]\d\d?[-/]\d\d?(?:$|[ T])|\d\d?/\d\d?/\d{2,4}\b)"
HEADER_WORDS: dict[Role, tuple[str, ...]] = {
    "object": ("obj",),
    "function": ("func", "fnc", "fcn", "fctn"),
    "program": ("prog", "pgm", "goal", "pic", "intent"),
    "grant": ("resource", "resc", "grant"),
    "fund": ("fund", "fnd", "fd"),
    "job": ("job", "position"),
    "place": ("school", "site", "loc", "building", "bldg", "campus", "org", "cent", "dep"),
}


@dataclass(frozen=True, eq=False)
class Field:
    """A column, or one part of its account strings. The slot's role is not yet known."""

    slot: Slot
    codes: tuple[str, ...]
    # The role that the header names, for a column that holds nothing else.
    heading: Role | None
    sample: pl.DataFrame
    text_columns: tuple[str, ...]

    @cached_property
    def numbers(self) -> dict[str, str]:
        """The codes that are numbers, by their keys. Zero stands for no code."""
        return {code_key(code): code for code in self.codes if code.isdecimal() and code.strip("0")}

    @cached_property
    def sampled(self) -> list[str | None]:
        """The code of each row of the sample."""
        return self.sample.select(code_in(self.slot)).to_series().to_list()

    @cached_property
    def titles(self) -> dict[str, dict[str, str]]:
        """For each column of text, the title that goes with each code and with no other."""
        return {
            column: _titles(Counter(zip(self.sampled, self.sample[column].to_list(), strict=True)))
            for column in self.text_columns
        }

    @cached_property
    def memos(self) -> list[str]:
        """The columns of text that say many things for each code."""
        most = TITLES_OF_A_CODE * len(set(self.sampled))
        return [column for column in self.text_columns if self.sample[column].n_unique() > most]

    def at(self, role: Role, titles: str | None = None) -> Slot:
        return replace(self.slot, role=role, titles=titles)


class Fields:
    """A table's fields. Only distinct values are kept, and a sample of the rows."""

    def __init__(self, cells: pl.DataFrame) -> None:
        self.cells = cells = cells.select(pl.col(pl.String))
        self.sample = cells.sample(SAMPLE_ROWS, seed=0) if len(cells) > SAMPLE_ROWS else cells
        self._seen = {name: self.sample[name].drop_nulls().unique() for name in cells.columns}
        self.text_columns = tuple(
            name for name, seen in self._seen.items() if seen.str.contains(r"\p{L}{3}").any()
        )

    def numbered(self, layouts: Collection[tuple[int, ...]] = ()) -> Iterator[Field]:
        """Each number of each coded column. `layouts` cut up the numbers that are as long."""
        for column, seen in self._seen.items():
            parts = seen.to_frame("cell").select(numbers(pl.col("cell"))).to_series().drop_nulls()
            if 2 * len(parts) <= len(seen) or 2 * seen.str.contains(DATE).sum() > len(seen):
                continue
            lettered = 2 * seen.str.contains(LETTERED).sum() > len(seen)
            counts = parts.list.len()
            slots = [
                Slot("object", column, part, lettered=lettered)
                for part in range(MOST_PARTS)
                if 4 * (counts > part).sum() >= len(parts)
            ]
            longest = parts.list.first().str.len_chars().max()
            for widths in layouts:
                if longest in (sum(widths), sum(widths) - 1):
                    ends = [-sum(widths[index:]) for index in range(len(widths) + 1)]
                    slots += [replace(slots[0], digits=span) for span in pairwise(ends)]
            yield from self._fields(slots, heading_of(column) if len(slots) == 1 else None)

    def whole(self) -> Iterator[Field]:
        """Each column as it stands, for a district's list of whole accounts or of letters."""
        for column in self._seen:
            codes = tuple(self.cells[column].drop_nulls().unique())
            yield Field(Slot("object", column, None), codes, heading_of(column), self.sample, ())

    def _fields(self, slots: Iterable[Slot], heading: Role | None) -> Iterator[Field]:
        values = None
        for slot in slots:
            seen = self._seen[slot.column].to_frame()
            if seen.select(code_in(slot).n_unique()).item() > MOST_CODES:
                continue
            if values is None:
                values = self.cells[slot.column].unique().to_frame()
            codes = values.select(code_in(slot).drop_nulls().unique().sort()).to_series()
            if len(codes) <= MOST_CODES:
                yield Field(slot, tuple(codes), heading, self.sample, self.text_columns)


def heading_of(header: str) -> Role | None:
    """The role that a header names, if it names just one."""
    named = [
        role
        for role, starts in HEADER_WORDS.items()
        if any(word.startswith(starts) for word in words(header))
    ]
    return named[0] if len(named) == 1 else None


def _titles(pairs: Counter[tuple[str | None, str | None]]) -> dict[str, str]:
    rows_of_code: Counter[str | None] = Counter()
    rows_of_title: Counter[str | None] = Counter()
    for (code, title), rows in pairs.items():
        rows_of_code[code] += rows
        rows_of_title[title] += rows
    commonest: dict[str, str] = {}
    for (code, title), rows in pairs.most_common():
        if code and title and 2 * rows > rows_of_title[title] and 3 * rows > rows_of_code[code]:
            commonest.setdefault(code, title)
    return commonest
