"""Lines for a person to read: those that matched, those to check, and those behind a total."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from inkledger.budget.model.explain import explain
from inkledger.ledger.analysis.grouping import BLANK
from inkledger.ledger.analysis.places import places_of
from inkledger.ledger.analysis.spending import Spending, dollars
from inkledger.ledger.plan import EVIDENCE, Holds, Role
from inkledger.ledger.reading.ledger import Ledger
from inkledger.ledger.review.labelled import DOUBTFUL, Basis, Labelled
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


def joined(parts: Iterable[pl.Expr | pl.Series | str]) -> pl.Expr:
    words = pl.concat_str(pl.lit(None), *parts, separator=" | ", ignore_nulls=True)
    return pl.when(words != "").then(words)


def own_words(ledger: Ledger, roles: Iterable[Role], lines: pl.Series) -> pl.DataFrame:
    """Some lines' words under each role: the file's own or, if it has none, a chart's title."""
    found, plan = [], ledger.flat_plan
    for role in (role for role in roles if role in ledger.lines.columns):
        headers = [one for one in plan.named(role) if one in plan.holding(Holds.WORDS)]
        titles = ledger.lines[role][lines].cast(pl.String).to_frame("")
        cells = [ledger.cells[header][lines].alias(f"own {header}") for header in headers]
        found.append(titles.select(pl.coalesce(joined(cells), pl.first()).alias(role)).to_series())
    return pl.DataFrame(found or [pl.Series(dtype=pl.String).clear(len(lines))])


def located(labelled: Labelled, entries: pl.DataFrame) -> pl.DataFrame:
    """Add the file, place (`at`), sheet, row and words of each entry's `ledger` and `line`."""
    entries, parts = entries.with_row_index("order"), []
    for index, ledger in enumerate(labelled.ledgers):
        own = entries.filter(ledger=index)
        words = own_words(ledger, SPOKEN, own["line"]).select(joined([pl.all()]).fill_null(BLANK))
        found = ledger.lines.select("row", "sheet")[own["line"]].cast({"sheet": pl.String})
        own = own.with_columns(at=places_of(ledger, own["line"]))
        parts.append(own.with_columns(*found, words=words.to_series(), file=pl.lit(ledger.name)))
    return pl.concat(parts, how="vertical_relaxed").sort("order")


def matches(spending: Spending) -> list[Match]:
    names, files = spending.classes.names, [ledger.name for ledger in spending.labelled.ledgers]
    # Two periods of a file are one file.
    file = pl.col("ledger").replace_strict(dict(enumerate(map(files.index, files))))
    entries = replace(spending, lines=spending.lines.with_columns(source=file)).by_wording("source")
    return [
        Match(
            *(one["file"], one["words"], names[one["class"]]),
            *(one["lines"], dollars(one["cents"]), one["why"]),
        )
        for one in located(spending.labelled, entries).iter_rows(named=True)
    ]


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
        whole = sizes[own == subject].sum()
    at_stake = sizes * chance
    at_stake *= (chance >= WORTH_CHECKING) | (at_stake >= WORTH_CHECKING * whole)
    worst = np.argsort(-at_stake, kind="stable")[: min(WORDINGS_TO_CHECK, (at_stake > 0).sum())]
    entries = spending.where(np.isin(spending["wording"], wordings[worst])).by_wording()
    found = []
    for one in located(spending.labelled, entries).iter_rows(named=True):
        ranked = np.argsort(-classes.probabilities[one["wording"]], kind="stable")
        others = [spending.subject, *(classes.names[index] for index in ranked)]
        name = classes.names[one["class"]]
        found.append(
            Doubtful(
                *(one["file"], one["line"] + 1, one["at"], one["sheet"], one["row"], one["words"]),
                *(name, next(other for other in others if other and other != name)),
                *(one["lines"], dollars(one["cents"])),
            )
        )
    return found


def lines_to_review(spending: Spending, index: int, order: Sequence[int]) -> list[Line]:
    """Some lines of the ledger at `index`, each standing for its wording's merged row."""
    lines = np.array(order, np.int32)
    wordings = spending.labelled.of_line[index][lines].astype(np.int32)
    entries = pl.DataFrame({"line": lines, "wording": wordings})
    entries = entries.join(spending.lines.drop("line"), on="wording", maintain_order="left")
    return described(spending.labelled, entries)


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
    lines = described(spending.labelled, entries[page])
    for line in lines:
        line.expected = line.amount
    headers = text_columns(spending.labelled.ledgers[0])
    return LinePage(model, name, headers, len(entries), dollars(spending.cents.sum()), lines)


def described(labelled: Labelled, entries: pl.DataFrame) -> list[Line]:
    if entries.is_empty():
        return []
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
    return [
        Line(
            *(one["file"], one["line"] + 1, one["at"], one["sheet"], one["row"]),
            [column[one["line"]] or "" for column in cells[one["ledger"]]],
            *(one["words"], one["lines"], dollars(one["cents"]), labels[one["wording"]]),
        )
        for one in located(labelled, entries).iter_rows(named=True)
    ]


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
