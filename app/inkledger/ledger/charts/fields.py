"""The places in a table that could hold codes: each with its distinct codes and their titles."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import multimode

import polars as pl
from msgspec.structs import replace

from inkledger.ledger.charts.chart import Layout, code_key
from inkledger.ledger.charts.coding import ROLES, Role, Slot
from inkledger.ledger.charts.splitting import LETTERED, SHORTEST_RUN, code_in, numbers
from inkledger.ledger.distinct import says
from inkledger.text import words

# No chart has more codes of one role, so a column with more holds ids or amounts.
MOST_CODES = 1500
MOST_PARTS = 12
LONGEST_CODE = 30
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
    # The role that the header names, or that a chart's layout gives this part.
    heading: Role | None
    sample: pl.DataFrame
    text_columns: tuple[str, ...]

    @cached_property
    def numbers(self) -> dict[str, str]:
        """The codes that are numbers, by their keys. Zero stands for no code."""
        return {code_key(code): code for code in self.codes if code.isdecimal() and code.strip("0")}

    @cached_property
    def counted(self) -> set[str]:
        """The keys that merely count on from two others, as ids do."""
        numbers = {int(key) for key in self.numbers if len(key) < LONGEST_CODE}
        return {str(number) for number in numbers if {number - 1, number - 2} <= numbers}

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
            name for name, seen in self._seen.items() if says(seen, r"[^\W\d_]{3}").any()
        )

    def numbered(self, layouts: Collection[Layout] = ()) -> Iterator[Field]:
        """Each number of each coded column, if it takes few enough values."""
        for column, seen in self._seen.items():
            slots = _slots(seen, layouts)
            slots = {s: role for s, role in slots.items() if len(_codes(seen, s)) <= MOST_CODES}
            values = seen if self.sample is self.cells or not slots else self.cells[column].unique()
            for slot, heading in slots.items():
                if len(codes := _codes(values, slot)) <= MOST_CODES:
                    yield Field(slot, codes, heading, self.sample, self.text_columns)

    def whole(self) -> Iterator[Field]:
        """Each column as it stands, for a district's list of whole accounts or of letters."""
        for column in self._seen:
            codes = tuple(self.cells[column].drop_nulls().unique())
            yield Field(Slot("object", column, None), codes, heading_of(column), self.sample, ())


def _codes(cells: pl.Series, slot: Slot) -> tuple[str, ...]:
    return tuple(cells.to_frame().select(code_in(slot).drop_nulls().unique().sort()).to_series())


def _slots(seen: pl.Series, layouts: Collection[Layout]) -> dict[Slot, Role | None]:
    """The parts of a column's codes, each with the role that the header or a layout gives it."""
    if 2 * says(seen, "[0-9]").sum() <= len(seen) or 2 * says(seen, DATE).sum() > len(seen):
        return {}
    parts = seen.to_frame().select(numbers(pl.first())).to_series().drop_nulls().to_list()
    if 2 * len(parts) <= len(seen):
        return {}
    first = Slot("object", seen.name, lettered=bool(2 * says(seen, LETTERED).sum() > len(seen)))
    widths = []
    for part in range(MOST_PARTS):
        lengths = [len(code[part]) for code in parts if part < len(code)]
        if 4 * len(lengths) < len(parts):
            break
        widths.append(max(multimode(lengths)))
    slots: dict[Slot, Role | None] = {replace(first, part=n): None for n in range(len(widths))}
    if len(widths) == 1:
        slots[first] = heading_of(seen.name)
    for layout in layouts:
        roles = [next((role for role in ROLES if role == name), None) for name, _ in layout]
        wanted = [width for _, width in layout]
        # A spreadsheet may have dropped a zero from the start.
        if widths[0] in (sum(wanted), sum(wanted) - 1) and widths[0] >= SHORTEST_RUN:
            spans = pairwise(-sum(wanted[index:]) for index in range(len(wanted) + 1))
            slots |= {replace(first, digits=s): role for s, role in zip(spans, roles, strict=True)}
        elif all(widths[n : n + 1] == [width] for n, width in enumerate(wanted[:3])):
            alike = [n for n in range(len(widths)) if widths[: n + 1] == wanted[: n + 1]]
            slots |= {replace(first, part=n): roles[n] for n in alike}
    return slots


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
