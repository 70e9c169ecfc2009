"""Finds the lines that say the same thing, whatever their amount, case or school's name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from inkledger.budget.model.predictor import Predictor
from inkledger.budget.places import place_kind
from inkledger.budget.roles import row_of
from inkledger.budget.rows import Row, is_competition_file
from inkledger.budget.taxonomy import STANDARD, STATUS, Schema
from inkledger.ledger.charts.library import chart_of
from inkledger.ledger.plan import EVIDENCE, Holds, Role
from inkledger.ledger.reading.ledger import Ledger
from inkledger.ledger.review.agreement import NON_OPERATING
from inkledger.ledger.review.likeness import Likeness
from inkledger.text import name_key, words

Indices = NDArray[np.intp]
Doubles = NDArray[np.float64]
# The classes that a line's codes allow, under each label that they speak of.
Claim = tuple[tuple[str, tuple[str, ...]], ...]

CLAIM = "claim"
FIELD = "field:"
SURE = 0.8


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


def wordings_of(ledgers: Sequence[Ledger], model: Predictor) -> Wordings:
    schema = model.schema
    claims: dict[Claim, int] = {(): 0}
    frames: list[pl.DataFrame] = []
    of_line = []
    for ledger in ledgers:
        lines = pl.DataFrame([_claims(ledger, model, claims), *_evidence(ledger, schema)])
        firsts, numbers = distinct(lines)
        of_line.append(numbers + sum(map(len, frames)))
        frames.append(lines[firsts])
    found = pl.concat(frames, how="diagonal")
    found = found.with_columns(respelt(column, plain) for column in found.drop(CLAIM))
    firsts, merged = distinct(found)
    claim_of = found[CLAIM].to_numpy()[firsts].astype(np.intp)
    of_line = [merged[numbers] for numbers in of_line]
    said = found[firsts].drop(CLAIM)
    return Wordings(
        schema, said, Likeness(said), np.arange(len(said)), list(claims), claim_of, of_line
    )


def distinct(frame: pl.DataFrame) -> tuple[Indices, Indices]:
    """The first row of each kind, and each row's kind."""
    # Five times quicker than comparing cells. Two of a million rows share a hash once in 10^7 runs.
    hashes = frame.hash_rows().alias("hash").to_frame().with_row_index()
    first = hashes.select(pl.first("index").over("hash")).to_series().to_numpy()
    is_first = first == np.arange(len(first))
    return np.flatnonzero(is_first), (is_first.cumsum() - 1)[first]


def largest_in_each(sets: Indices, sizes: Doubles) -> Indices:
    """The position of the largest member of each set, in the order of the sets' numbers."""
    members = pl.DataFrame({"set": sets, "size": sizes}).with_row_index()
    largest = members.group_by("set").agg(pl.col("index").get(pl.col("size").arg_max()))
    return largest.sort("set")["index"].to_numpy().astype(np.intp)


def sizes_of(ledger: Ledger) -> Doubles:
    """Each line's cents, whatever their sign."""
    return ledger.lines["cents"].abs().cast(pl.Float64).to_numpy()


def respelt(column: pl.Series, spell: Callable[[str], str]) -> pl.Series:
    """Each distinct cell is spelt once. One that comes out empty is blank."""
    cells = column.cast(pl.String)
    old = cells.drop_nulls().unique()
    new = pl.Series([spell(cell) or None for cell in old], dtype=pl.String)
    return cells.replace_strict(old, new, default=None, return_dtype=pl.String)


def plain(cell: str) -> str:
    """Phrases in lower case with no punctuation, in an order that no column's position decides."""
    return "|".join(sorted({" ".join(words(phrase)) for phrase in cell.split("|")} - {""}))


def kinds_of_place(column: pl.Series) -> pl.Series:
    return respelt(column, lambda cell: "|".join(map(place_kind, cell.split("|"))).strip("|"))


def _evidence(ledger: Ledger, schema: Schema) -> list[pl.Series]:
    """A column that is named as a field of the model goes to that field, and the rest by role."""
    columns = [column for column in ledger.flat_plan.columns if column.name in ledger.cells]
    shared = () if is_competition_file(ledger.cells.columns) else STANDARD.text
    fields = {name_key(field): field for field in schema.text if field not in shared}
    named = [
        column
        for column in columns
        if name_key(column.name) in fields
        and (column.role in EVIDENCE or column.holds != Holds.WORDS)
    ]
    found = {
        FIELD + fields[name_key(column.name)]: (column.role, ledger.cells[column.name])
        for column in named
    }
    covered = {column.role for column in named} - {c.role for c in columns if c not in named}
    for role in EVIDENCE:
        # A code with no title is still something for answers to go by.
        sources = [name for name in (role.value, f"{role}_code") if name in ledger.lines]
        if role not in covered:
            text = pl.coalesce(*sources, pl.lit(None, pl.String)).cast(pl.String).alias("words")
            found[role.value] = (role, ledger.lines.with_columns(text)["words"])
    return [
        (kinds_of_place(cells) if role == Role.PLACE else cells).alias(name)
        for name, (role, cells) in found.items()
        if cells.count() or name == Role.DESCRIPTION
    ]


def _claims(ledger: Ledger, model: Predictor, numbers: dict[Claim, int]) -> pl.Series:
    """The number of what each line's codes allow."""
    codes = ledger.lines.select(pl.col("^.*_code$").name.map(lambda name: name[: -len("_code")]))
    if ledger.plan.coding is None or not codes.width:
        return pl.Series(CLAIM, np.zeros(len(ledger), np.int32))
    chart = chart_of(ledger.plan.coding)
    firsts, of_line = distinct(codes)
    found = [
        numbers.setdefault(tuple(chart.classes(line).items()), len(numbers))
        for line in codes[firsts].iter_rows(named=True)
    ]
    return pl.Series(CLAIM, np.array(found, np.int32)[of_line] * ~_in_outside_fund(ledger, model))


def _in_outside_fund(ledger: Ledger, model: Predictor) -> NDArray[np.bool_]:
    """The lines of a fund that has no code, and whose name alone says that it is not operating.

    Their other codes would make equipment that bonds paid for an operating cost.
    """
    lines, column = ledger.lines, f"{STATUS}__{NON_OPERATING}"
    if Role.FUND not in lines or "fund_code" in lines or column not in model.schema.columns:
        return np.zeros(len(lines), np.bool_)
    funds = lines[Role.FUND].drop_nulls().unique()
    chances = model.predict_proba([row_of(model.schema, {Role.FUND: fund}) for fund in funds])
    outside = funds.filter(chances[:, model.schema.columns.index(column)] > SURE)
    return lines[Role.FUND].is_in(outside.to_list()).fill_null(False).to_numpy()
