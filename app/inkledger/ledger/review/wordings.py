"""Finds the lines that say the same thing, whatever their amount, case or school's name."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from inkledger.budget.places import place_kind
from inkledger.budget.roles import row_of
from inkledger.budget.rows import Row, is_competition_file
from inkledger.budget.taxonomy import STANDARD, Schema
from inkledger.ledger.charts.library import chart_of
from inkledger.ledger.plan import EVIDENCE, Holds, Role
from inkledger.ledger.reading.ledger import Ledger
from inkledger.ledger.review.duplicates import Doubles, Indices, distinct, respelt
from inkledger.ledger.review.likeness import Likeness
from inkledger.text import name_key, words

# The classes that a line's codes allow, under each label that they speak of.
Claim = tuple[tuple[str, tuple[str, ...]], ...]

CLAIM = "claim"
FIELD = "field:"
CODE = "_code"


@dataclass(frozen=True)
class Wordings:
    """A wording is a line's words by role, with what its codes allow."""

    schema: Schema
    # A column is a role, or FIELD and the name of one of the model's own fields.
    words: pl.DataFrame
    likeness: Likeness
    originals: Indices  # Each wording's row of those two, which its copies share.
    claims: Sequence[Claim]
    claim_of: Indices
    of_line: Sequence[Indices]  # For each ledger.

    def __len__(self) -> int:
        return len(self.claim_of)

    @cached_property
    def is_blank(self) -> NDArray[np.bool_]:
        """Lines that say nothing but where they are have nothing in common."""
        said = (pl.col(name).is_not_null() for name in self.words.columns if name != Role.PLACE)
        return ~self.words.select(pl.any_horizontal(said)).to_series().to_numpy()[self.originals]

    def rows(self, wordings: Sequence[int] | Indices) -> list[Row]:
        """What the model reads."""
        fields = [name for name in self.words.columns if name.startswith(FIELD)]
        rows = []
        for said in self.words[self.originals[np.asarray(wordings, np.intp)]].iter_rows(named=True):
            row: Row = row_of(self.schema, said)
            for name in fields:
                field = name.removeprefix(FIELD)
                row[field] = "|".join(filter(None, (said[name], row.get(field))))
            rows.append(row)
        return rows

    def with_copies(self, originals: Indices, of_line: Sequence[Indices]) -> "Wordings":
        """With further wordings that read as `originals` do."""
        claim_of = np.concatenate([self.claim_of, self.claim_of[originals]])
        return replace(
            self,
            originals=np.concatenate([self.originals, originals]),
            claim_of=claim_of,
            of_line=of_line,
        )


def wordings_of(ledgers: Sequence[Ledger], schema: Schema) -> Wordings:
    claims: dict[Claim, int] = {(): 0}
    frames: list[pl.DataFrame] = []
    of_line = []
    for ledger in ledgers:
        columns = _evidence(ledger, schema)
        firsts, numbers = distinct(columns)
        of_line.append(numbers + sum(map(len, frames)))
        frames.append(_with_claims(columns[firsts].cast(pl.String), ledger, claims))
    found = pl.concat(frames, how="diagonal")
    found = found.with_columns(respelt(column, plain) for column in found.drop(CLAIM))
    firsts, merged = distinct(found)
    claim_of = found[CLAIM].to_numpy()[firsts].astype(np.intp)
    of_line = [merged[numbers] for numbers in of_line]
    said = found[firsts].drop(CLAIM)
    return Wordings(
        schema, said, Likeness(said), np.arange(len(said)), list(claims), claim_of, of_line
    )


def sizes_of(ledger: Ledger) -> Doubles:
    """Each line's cents, whatever their sign."""
    return np.asarray(np.abs(ledger.lines["cents"].to_numpy()), np.float64)


def plain(cell: str) -> str:
    """Phrases in lower case with no punctuation, in an order that no column's position decides."""
    return "|".join(sorted({" ".join(words(phrase)) for phrase in cell.split("|")} - {""}))


def kinds_of_place(column: pl.Series) -> pl.Series:
    return respelt(column, lambda cell: "|".join(map(place_kind, cell.split("|"))).strip("|"))


def _evidence(ledger: Ledger, schema: Schema) -> pl.DataFrame:
    """Each line's codes and words. A column named as a field of the model goes to that field."""
    columns = [column for column in ledger.flat_plan.columns if column.name in ledger.cells]
    shared = () if is_competition_file(ledger.cells.columns) else STANDARD.text
    fields = {name_key(field): field for field in schema.text if field not in shared}
    named = [
        column
        for column in columns
        if name_key(column.name) in fields
        and (column.role in EVIDENCE or column.holds != Holds.WORDS)
    ]
    covered = {column.role for column in named} - {c.role for c in columns if c not in named}
    found = {FIELD + fields[name_key(c.name)]: (c.role, ledger.cells[c.name]) for c in named}
    found |= {
        role.value: (role, ledger.lines[role])
        for role in EVIDENCE
        if role not in covered and role in ledger.lines
    }
    said = [
        (kinds_of_place(cells) if role == Role.PLACE else cells).alias(name)
        for name, (role, cells) in found.items()
    ]
    codes = [column for column in ledger.lines if column.name.endswith(CODE)]
    nothing = pl.Series(Role.DESCRIPTION, dtype=pl.Boolean).clear(len(ledger))
    return nothing.to_frame().with_columns(*codes, *(cells for cells in said if cells.count()))


def _with_claims(said: pl.DataFrame, ledger: Ledger, numbers: dict[Claim, int]) -> pl.DataFrame:
    """Put the number of what each row's codes allow in the place of the codes."""
    codes = {name.removesuffix(CODE): said[name] for name in said.columns if name.endswith(CODE)}
    if ledger.plan.coding is None or not codes:
        return said.with_columns(pl.lit(0, pl.Int64).alias(CLAIM))
    chart, coded = chart_of(ledger.plan.coding), pl.DataFrame(codes)
    firsts, kinds = distinct(coded)
    claims = [
        numbers.setdefault(tuple(chart.classes(line).items()), len(numbers))
        for line in coded[firsts].iter_rows(named=True)
    ]
    # A code with no title is still something for answers to go by.
    untitled = [
        pl.coalesce(said.get_column(role, default=None), respelt(codes[role], name_key)).alias(role)
        for role in EVIDENCE
        if role in codes and role != Role.PLACE
    ]
    titled = said.drop(role + CODE for role in codes).with_columns(untitled)
    return titled.with_columns(pl.Series(CLAIM, claims).gather(kinds))
