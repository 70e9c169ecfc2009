"""Finds the lines that are about some words, however a ledger spells them, and says why."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice, pairwise, product

import numpy as np
import polars as pl
from numpy.typing import NDArray

from inkledger.budget.places import SCHOOL
from inkledger.errors import InputError
from inkledger.ledger.charts.chart import Chart
from inkledger.ledger.charts.coding import ROLES, Coding
from inkledger.ledger.charts.coding import Role as CodeRole
from inkledger.ledger.charts.library import chart_of
from inkledger.ledger.plan import EVIDENCE, Role
from inkledger.ledger.reading.ledger import Ledger
from inkledger.ledger.review.duplicates import distinct, respelt
from inkledger.ledger.review.labelled import Labelled
from inkledger.ledger.review.spelling import expansions, meanings, singulars
from inkledger.ledger.review.wordings import kinds_of_place
from inkledger.text import words

MOST_WORDS = 12
MOST_CHARACTERS = 200
LONGEST_COMPOUND = 3  # Words that may be written as one: "pre k", "e text book".
MOST_READINGS = 64  # Of a run of abbreviations that each have several meanings.
NAMES = (Role.PLACE, Role.VENDOR)
# What a search may begin with to look in one role alone, names included: `vendor: amazon`.
PREFIXES = {role.value: role for role in EVIDENCE} | {"school": Role.PLACE, "account": Role.OBJECT}
# A search for the words on the left also finds those on the right.
OTHER_NAMES = {
    "textbook": (
        *("curriculum adoption", "curricular adoption", "instructional materials adoption"),
        *("book adoption", "student edition", "core curricula materials"),
    ),
    "healthinsurance": (
        *("health welfare", "health and welfare", "health benefits", "group health"),
        *("medical insurance", "medical benefits", "medical dental", "med den vis"),
    ),
    "professionaldevelopment": ("staff development", "staff training"),
    "staffdevelopment": ("professional development", "staff training"),
    "salary": ("wages",),
    "wage": ("salaries",),
    "pay": ("salaries", "wages"),
}
SALARY = "Base Salary/Compensation"
POSITION_NAMES = {
    "TA": ("aide", "teacher aide", "teacher assistant", "paraprofessional"),
    "Vice Principal": ("assistant principal", "vice principal"),
    "Guidance Counselor": ("counselor", "guidance counselor"),
}

Span = tuple[int, int]


@dataclass(frozen=True)
class Matches:
    mask: NDArray[np.bool_]
    why: pl.Series  # For each line, where the words were found. Null if they were not.
    notes: tuple[str, ...] = ()


def matching_lines(labelled: Labelled, at: int, sought: str) -> Matches:
    """The lines of one ledger that have every word of `sought`, in any order."""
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

    columns = _said(ledger, [role for role in EVIDENCE if role not in NAMES])
    columns += _departments(ledger)
    whose = [word for word in wanted if "salary" not in _sought([word])]
    if whose != wanted and SALARY in labelled.schema.classes.get("Object_Type", ()):
        why = _salaries(labelled, at, wanted, whose, columns)
    else:
        why = search(wanted, columns)
    notes = []
    for name in NAMES:
        passed = search(wanted, _said(ledger, [name])).is_not_null() & why.is_null()
        if passed.any():
            notes.append(
                f"Lines of {ledger.name} that match only in the name of a {name}, and are left "
                f"out: {passed.sum():,}. To find them, ask for '{name}: {' '.join(wanted)}'."
            )
    return Matches(why.is_not_null().to_numpy(), why, tuple(notes))


def search(wanted: Sequence[str], columns: Sequence[pl.Series]) -> pl.Series:
    """For each line that has all the words, the cells that hold them, with their columns' names."""
    spans = {
        (start, end): _sought(wanted[start:end])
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
    lines = ledger.lines
    chart = chart_of(ledger.plan.coding or Coding())
    columns = [lines[role].cast(pl.String).alias(role.value) for role in roles if role in lines]
    columns += [
        respelt(lines[f"{role}_code"], partial(_titled, chart, role)).alias(f"{role} code")
        for role in ROLES
        if f"{role}_code" in lines and (Role.FUND if role == "grant" else role) in roles
    ]
    return columns or [pl.repeat(None, len(ledger), dtype=pl.String, eager=True)]


def _titled(chart: Chart, role: CodeRole, code: str) -> str:
    account = chart.account(role, code)
    return " | ".join([f"{code} {account.title}", *account.also]) if account else code


def _departments(ledger: Ledger) -> list[pl.Series]:
    """`Transportation Office` says what its money is for. `Teachers Academy` does not."""
    if Role.PLACE not in ledger.lines:
        return []
    kinds = kinds_of_place(ledger.lines[Role.PLACE])
    return [kinds.replace(SCHOOL, None).alias("department")]


def _salaries(
    labelled: Labelled,
    at: int,
    wanted: Sequence[str],
    whose: Sequence[str],
    columns: list[pl.Series],
) -> pl.Series:
    """A line need not say that it is a salary, or whose, where its classes do."""

    def labelled_as(text: str, lines: pl.Series) -> pl.Series:
        return pl.Series("labelled as", [None, text]).gather(lines.cast(pl.UInt8))

    def has(label: str, name: str) -> pl.Series:
        classes = labelled.of_label(label)
        return pl.Series((classes.of_wording == classes.names.index(name))[labelled.of_line[at]])

    is_salary = has("Object_Type", SALARY)
    positions = [
        position
        for position in labelled.schema.classes.get("Position_Type", ())
        for name in POSITION_NAMES.get(position, [position])
        if whose and spellings(words(name)) & spellings(whose)
    ]
    if not positions:
        return search(wanted, [*columns, labelled_as("salaries", is_salary)])

    # One cell must say it all: the salaries of a Teaching Department are not all teachers'.
    found = {column.name: search(wanted, [column]) for column in columns}
    is_salary &= has("Position_Type", positions[0])
    if "object code" in found and found["object code"].count():
        # The chart has an account for them, so a line with another code is not theirs.
        is_salary &= labelled.ledgers[at].lines["object_code"].is_null()
    guessed = labelled_as(f"labelled as: {' '.join(whose)} salaries", is_salary)
    return pl.select(pl.coalesce(*found.values(), guessed)).to_series()


def _sought(run: Sequence[str]) -> set[str]:
    """The spellings of some words, and of their other names."""
    forms = spellings(run)
    others = [other for name in forms & OTHER_NAMES.keys() for other in OTHER_NAMES[name]]
    return forms.union(*(spellings(words(other)) for other in others))


def _hits(column: pl.Series, spans: dict[Span, set[str]]) -> dict[str, set[Span]]:
    """The runs of the sought words that each cell holds."""
    cells = column.unique().drop_nulls()
    phrases = ((cell, words(phrase)) for cell in cells for phrase in cell.split("|"))
    found = defaultdict(set)
    for cell, run in likely_runs(phrases, set().union(*spans.values())):
        present = spellings(run)
        for span, forms in spans.items():
            if not forms.isdisjoint(present):
                found[cell].add(span)
    # The words of a known term count only together: Special Revenue is no special education.
    terms = OTHER_NAMES.keys() | {full for fulls in expansions().values() for full in fulls}
    for (start, end), forms in spans.items():
        if end - start > 1 and not terms.isdisjoint(forms):
            apart = {(at, at + 1) for at in range(start, end)}
            for runs in found.values():
                runs |= {(start, end)} if apart <= runs else set()
                runs -= apart
    return dict(found)


def likely_runs(
    phrases: Iterable[tuple[str, list[str]]], forms: set[str]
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
        # `Teachers' aides` and `students editions` are plural inside.
        readings.append("".join(min(singulars(word), default=word, key=len) for word in run))
    return {form for reading in readings for form in (reading, *singulars(reading))}
