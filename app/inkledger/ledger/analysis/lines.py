"""Lines for a person to read: those that matched, those to check, and those behind a total."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl
from msgspec import convert

from inkledger.budget.model.explain import explain
from inkledger.ledger.analysis.grouping import BLANK
from inkledger.ledger.analysis.places import places_of
from inkledger.ledger.analysis.spending import Spending, dollars
from inkledger.ledger.plan import EVIDENCE, Holds, Role
from inkledger.ledger.reading.ledger import Ledger
from inkledger.ledger.reading.stack import joined
from inkledger.ledger.review.labelled import DOUBTFUL, Basis
from inkledger.ledger.shapes import Doubtful, Label, Line, LinePage, Match
from inkledger.store.trained import ModelName

ALTERNATIVES = 3
WORDINGS_TO_CHECK = 5
WORTH_CHECKING = 0.2  # The least chance of being wrong, or part of the whole that is at stake.
# From the particular to the general, so that a line cut short keeps what matters.
SPOKEN = (
    Role.OBJECT,
    Role.JOB,
    Role.DESCRIPTION,
    Role.VENDOR,
    Role.PROGRAM,
    Role.FUNCTION,
    Role.FUND,
)


def text_columns(ledger: Ledger) -> list[str]:
    described = set(ledger.flat_plan.named(*EVIDENCE))
    return [header for header in ledger.cells.columns if header in described]


def own_words(ledger: Ledger, roles: Iterable[Role], lines: pl.Series) -> pl.Series:
    """Some lines' words under some roles: the file's own or, where it has none, a chart's title."""
    found, plan = [pl.Series("", dtype=pl.String).clear(len(lines))], ledger.flat_plan
    for role in (role for role in roles if role in ledger.lines.columns):
        said = ledger.lines[role][lines].cast(pl.String)
        if headers := [one for one in plan.named(role) if one in plan.holding(Holds.WORDS)]:
            said = joined(ledger.cells.select(headers)[lines].cast(pl.String)).fill_null(said)
        found.append(said.alias(role))
    return joined(pl.DataFrame(found))


def located(spending: Spending, entries: pl.DataFrame) -> list[dict[str, Any]]:
    """Entries of `Spending.by_wording`, with the fields that the shapes of lines have."""
    rows = entries.to_dicts()
    for index, ledger in enumerate(spending.labelled.ledgers):
        own = [row for row in rows if row["ledger"] == index]
        lines = pl.Series([row["line"] for row in own], dtype=pl.Int32)
        found = ledger.lines.select("row", "sheet")[lines].to_dicts()
        said = own_words(ledger, SPOKEN, lines).fill_null(BLANK)
        for row, where, place, text in zip(own, found, places_of(ledger, lines), said, strict=True):
            row.update(where, file=ledger.name, place=place, text=text, line=row["line"] + 1)
            row["amount"] = dollars(row["cents"])
            row["class"] = spending.classes.names[spending.classes.of_wording[row["wording"]]]
    return rows


def matches(spending: Spending) -> list[Match]:
    files = [ledger.name for ledger in spending.labelled.ledgers]
    # Two periods of a file are one file.
    file = pl.col("ledger").replace_strict(dict(enumerate(map(files.index, files))))
    return convert(located(spending, spending.by_wording(file.alias("file"))), list[Match])


def to_check(spending: Spending) -> list[Doubtful]:
    """The doubtful wordings that could move the subject, or any class, by the most dollars."""
    classes = spending.classes
    sums = np.bincount(spending["wording"], spending["cents"])
    wordings = np.flatnonzero(sums)
    own = classes.of_wording[wordings]
    doubt = 1 - classes.probabilities[wordings, own]
    chance, sizes = doubt, np.abs(sums[wordings])
    whole = sizes.sum()
    if spending.subject:
        subject = classes.names.index(spending.subject)
        chance = np.where(own == subject, doubt, classes.probabilities[wordings, subject])
        whole = sizes[own == subject].sum() or whole
    at_stake = sizes * chance
    at_stake *= (chance >= WORTH_CHECKING) | (at_stake >= WORTH_CHECKING * whole)
    worst = np.argsort(-at_stake, kind="stable")[: min(WORDINGS_TO_CHECK, (at_stake > 0).sum())]
    entries = spending.where(np.isin(spending["wording"], wordings[worst])).by_wording()
    rows = located(spending, entries)
    for row in rows:
        ranked = np.argsort(-classes.probabilities[row["wording"]], kind="stable")
        others = [spending.subject, *(classes.names[index] for index in ranked)]
        row["other"] = next(other for other in others if other and other != row["class"])
    return convert(rows, list[Doubtful])


def lines_of_class(spending: Spending, page: slice, model: ModelName) -> LinePage:
    """A page of what a class is the sum of, largest first. Lines that cancel out are not listed."""
    name = spending.subject or spending.classes.names[int(spending.cents.sum(axis=0).argmax())]
    spending = replace(spending, subject=name).in_subject()
    # A wording leaves out the school's name, which a reader of these lines wants to see.
    parts = []
    for index, ledger in enumerate(spending.labelled.ledgers):
        own = spending.lines.filter(ledger=index)
        places = ledger.cells.select(ledger.flat_plan.named(Role.PLACE))
        place = places[own["line"]].to_struct().hash() if places.width else pl.lit(0, pl.UInt64)
        parts.append(own.with_columns(place=place))
    entries = replace(spending, lines=pl.concat(parts)).by_wording("ledger", "place")
    entries = entries.filter(pl.col("cents") != 0)
    lines = described(spending, entries[page])
    for line in lines:
        line.expected = line.amount
    headers = text_columns(spending.labelled.ledgers[0])
    return LinePage(model, name, headers, len(entries), dollars(spending.cents.sum()), lines)


def described(spending: Spending, entries: pl.DataFrame) -> list[Line]:
    if entries.is_empty():
        return []
    labelled = spending.labelled
    schema, wordings = labelled.schema, entries["wording"].unique().sort().to_numpy()
    rows, probabilities = labelled.wordings.rows(wordings), labelled.probabilities[wordings]
    probabilities = probabilities.astype(np.float32)
    labels = {
        wording: {
            label: label_of(
                names,
                chances[schema.slices[label]],
                labelled.classes[wording, at],
                Basis(labelled.basis[wording, at]),
                [word for word, _ in why[label]],
            )
            for at, (label, names) in enumerate(schema.classes.items())
        }
        for wording, chances, why in zip(
            wordings.tolist(),
            probabilities.tolist(),
            explain(labelled.predictor, rows, probabilities),
            strict=True,
        )
    }
    cells = [ledger.cells.select(text_columns(ledger)) for ledger in labelled.ledgers]
    found = located(spending, entries)
    for row in found:
        text = [column[row["line"] - 1] or "" for column in cells[row["ledger"]]]
        row.update(words=row["text"], text=text, labels=labels[row["wording"]])
    return convert(found, list[Line])


def label_of(
    names: Sequence[str], chances: list[float], chosen: int, basis: Basis, why: list[str]
) -> Label:
    ranked = sorted(range(len(names)), key=chances.__getitem__, reverse=True)
    ranked.remove(chosen)
    others = [(names[at], round(chances[at], 3)) for at in ranked[:ALTERNATIVES]]
    return Label(
        names[chosen],
        confidence=round(chances[chosen], 3),
        answered=basis == Basis.ANSWER,
        doubtful=chances[chosen] < DOUBTFUL,
        others=[other for other in others if other[1]],
        why=why if basis == Basis.MODEL else [],
        basis=basis.name.lower(),
    )
