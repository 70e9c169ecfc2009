"""Finds the lines that are about some words, however a ledger spells them, and says why."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice, pairwise, product

import numpy as np
import polars as pl
from numpy.typing import NDArray

from inkledger.errors import InputError
from inkledger.ledger.charts.coding import ROLES
from inkledger.ledger.charts.library import chart_of
from inkledger.ledger.plan import EVIDENCE, Role
from inkledger.ledger.reading.ledger import Ledger
from inkledger.ledger.review.labelled import Labelled
from inkledger.ledger.review.spelling import expansions, meanings, singulars
from inkledger.ledger.review.wordings import distinct, kinds_of_place, respelt
from inkledger.text import words

MOST_WORDS = 12
MOST_CHARACTERS = 200
LONGEST_COMPOUND = 3  # Words that may be written as one: "pre k", "e text book".
MOST_READINGS = 64  # Of a run of abbreviations that each have several meanings.
# What a search may begin with to look in one role alone, names included: `vendor: amazon`.
PREFIXES = {role.value: role for role in EVIDENCE} | {"school": Role.PLACE, "account": Role.OBJECT}
# A search for the words on the left also finds those on the right.
OTHER_NAMES = {
    "textbook": (
        *("curriculum adoption", "curricular adoption", "instructional materials adoption"),
        *("book adoption", "student edition", "core curricula materials"),
    ),
    "salary": ("wages",),
    "wage": ("salaries",),
    "pay": ("salaries", "wages"),
}
# A line need not say that it is pay, or whose, where its classes do.
PAY_WORDS = {"Base Salary/Compensation": "salaries"}

Span = tuple[int, int]


@dataclass(frozen=True)
class Matches:
    mask: NDArray[np.bool_]
    why: pl.Series  # For each line, where the words were found. Null if they were not.
    notes: tuple[str, ...] = ()


def matching_lines(labelled: Labelled, at: int, sought: str) -> Matches:
    """The lines of one ledger that have every word of `sought`, in any order and any cells."""
    prefix, colon, rest = sought.partition(":")
    role = PREFIXES.get(prefix.strip().lower()) if colon else None
    wanted = words(rest if role else sought)
    if not 1 <= len(wanted) <= MOST_WORDS or len(sought) > MOST_CHARACTERS:
        raise InputError(
            f"--matching takes 1 to {MOST_WORDS} words, of {MOST_CHARACTERS} characters in all.",
            option="--matching",
        )
    ledger = labelled.ledgers[at]
    if role:
        why = search(wanted, _said(ledger, [role]))
        return Matches(why.is_not_null().to_numpy(), why)

    names = (Role.PLACE, Role.VENDOR)
    columns = _said(ledger, [role for role in EVIDENCE if role not in names])
    if Role.PLACE in ledger.lines:
        columns.append(_departments(ledger.lines[Role.PLACE]))
    why = search(wanted, [*columns, _pay(labelled, at)])
    notes = []
    for name in names:
        passed = search(wanted, _said(ledger, [name])).is_not_null() & why.is_null()
        if count := passed.sum():
            notes.append(
                f"Lines of {ledger.name} that match only in the name of a {name}, and are left "
                f"out: {count:,}. To search those names, use --matching '{name}: {' '.join(wanted)}'."
            )
    return Matches(why.is_not_null().to_numpy(), why, tuple(notes))


def search(wanted: Sequence[str], columns: Sequence[pl.Series]) -> pl.Series:
    """For each line that has all the words, the cells that hold them, each after its column's name."""
    spans = {
        (start, end): spellings(wanted[start:end])
        for start in range(len(wanted))
        for end in range(start + 1, len(wanted) + 1)
    }
    hits = [_hits(column, spans) for column in columns]
    cells = pl.DataFrame(
        column.set(~column.is_in(list(found)).fill_null(False), None)
        for column, found in zip(columns, hits, strict=True)
    )
    firsts, of_line = distinct(cells)
    reasons = []
    for line in cells[firsts].iter_rows():
        # The fewest cells that hold the first n words, singly or run together.
        ways: dict[int, set[int]] = {0: set()}
        for start, end in spans:
            for index, cell in enumerate(line):
                if start in ways and (start, end) in hits[index].get(cell, ()):
                    way = ways[start] | {index}
                    ways[end] = min(ways.get(end, way), way, key=len)
        used = sorted(ways.get(len(wanted), ()))
        reasons.append("; ".join(f"{columns[at].name}: {line[at]}" for at in used) or None)
    return pl.Series("why", reasons, pl.String).gather(of_line)


def _said(ledger: Ledger, roles: Sequence[Role]) -> list[pl.Series]:
    """Each role's words, then its code with the chart's titles for that."""
    lines, coding = ledger.lines, ledger.plan.coding
    columns = [lines[role].cast(pl.String).alias(role.value) for role in roles if role in lines]
    for role in ROLES:
        if f"{role}_code" in lines and (Role.FUND if role == "grant" else role) in roles:

            def titled(code: str, role: str = role) -> str:
                account = chart.account(role, code) if chart else None
                return " | ".join([code, account.title, *account.also]) if account else code

            chart = chart_of(coding) if coding else None
            columns.append(respelt(lines[f"{role}_code"], titled).alias(f"{role} code"))
    return columns or [pl.repeat(None, len(ledger), dtype=pl.String, eager=True)]


def _departments(places: pl.Series) -> pl.Series:
    """`Transportation Office` says what its money is for. `Teachers Academy` does not."""
    kinds = kinds_of_place(places)
    return kinds.set((kinds == "school").fill_null(False), None).alias("department")


def _pay(labelled: Labelled, at: int) -> pl.Series:
    names = labelled.schema.classes.get("Object_Type", ())
    if not names:
        return pl.repeat(None, len(labelled.of_line[at]), dtype=pl.String, eager=True).alias("pay")
    said = pl.Series("labelled as", [PAY_WORDS.get(name) for name in names], pl.String)
    return said.gather(labelled.of_label("Object_Type").of_wording[labelled.of_line[at]])


def _hits(column: pl.Series, spans: dict[Span, set[str]]) -> dict[str, set[Span]]:
    """The runs of the sought words that each cell holds."""
    cells = column.drop_nulls().unique().to_list()
    phrases = [(cell, words(phrase)) for cell in cells for phrase in cell.split("|")]
    spans = {
        span: forms
        | {
            form
            for name in forms & OTHER_NAMES.keys()
            for other in OTHER_NAMES[name]
            for form in spellings(words(other))
        }
        for span, forms in spans.items()
    }
    found = defaultdict(set)
    for cell, run in likely_runs(phrases, set().union(*spans.values())):
        present = spellings(run)
        for span, forms in spans.items():
            if not forms.isdisjoint(present):
                found[cell].add(span)
    return dict(found)


def likely_runs(
    phrases: Sequence[tuple[str, list[str]]], forms: set[str]
) -> Iterator[tuple[str, list[str]]]:
    """Each short run of a cell's words that begins as one of `forms` may."""
    forms = forms | {short for short in expansions() if not forms.isdisjoint(spellings([short]))}
    beginnings = {form[: end + 1] for form in forms for end in range(len(form))}

    @cache
    def could_begin(word: str) -> bool:
        return not beginnings.isdisjoint(spellings([word]))

    for cell, phrase in phrases:
        for start, word in enumerate(phrase):
            if could_begin(word):
                for end in range(start, min(start + LONGEST_COMPOUND, len(phrase))):
                    yield cell, phrase[start : end + 1]


def spellings(run: Sequence[str]) -> set[str]:
    """Some words as one, singular and as written, with their abbreviations spelt out or not."""
    joined = "".join(run)
    if any(one[-1].isdigit() and other[0].isdigit() for one, other in pairwise(run)):
        return set()  # Grades "1 2" are not grade "12".
    readings = [*meanings(joined)]
    if len(run) > 1:
        readings += map("".join, islice(product(*map(meanings, run)), MOST_READINGS))
    return {form for reading in readings for form in (reading, *singulars(reading))}
