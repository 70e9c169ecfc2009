"""Compares what groups spend, class by class."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from inkledger.cells import as_text
from inkledger.errors import InputError, excerpt
from inkledger.ledger.analysis.grouping import LEFT_OUT, Groups
from inkledger.ledger.analysis.matching import matching_lines
from inkledger.ledger.analysis.spending import (
    Spending,
    expected_dollars,
    operating_dollars,
    spending_classes,
)
from inkledger.ledger.analysis.verdict import Pair
from inkledger.ledger.reading.opening import Ledger, one_of
from inkledger.ledger.reading.wordings import Chances, Doubles, Indices, Wordings, largest_in_each
from inkledger.ledger.review.classify import Labelled
from inkledger.ledger.review.overview import summarise
from inkledger.ledger.shapes import Comparison, Group, Match
from inkledger.store.trained import ModelName

NAMES_IN_A_NOTE = 50


@dataclass(frozen=True)
class Question:
    label: str = "Function"
    by: Sequence[str] = ()
    groups: Sequence[str] = ()
    matching: str | None = None
    subject: str | None = None  # The class that the verdict is about.


def compare(
    files: Sequence[Labelled],
    groups: Groups,
    pupils: Sequence[float | None] | None,
    question: Question,
    model: ModelName,
) -> Comparison:
    label = one_of(question.label, files[0].schema.classes, "a label", "--label")
    count = len(groups.names)
    ledgers = [labelled.ledger for labelled in files]
    kept = [
        lines_in_question(ledger, group_of_line, question.matching)
        for ledger, group_of_line in zip(ledgers, groups.of_line, strict=True)
    ]
    classes, probabilities, operating = gather(files, groups, kept, label)
    text = text_of(ledgers, groups.headers, kept)
    spending = Spending(
        classes,
        probabilities,
        np.concatenate([ledger.amounts[at] for ledger, at in zip(ledgers, kept, strict=True)]),
        np.concatenate([of_line[at] for of_line, at in zip(groups.of_line, kept, strict=True)]),
        count,
        Wordings(text),
        min(labelled.taught[label] for labelled in files),
    )
    counts = pupils or [None] * count
    lines = np.bincount(spending.group_of_line, minlength=count).tolist()
    results = [
        Group(name, size, round(sum(c.amount for c in listed), 2), dollars, pupil_count, listed)
        for name, size, dollars, pupil_count, listed in zip(
            groups.names,
            lines,
            operating.tolist(),
            counts,
            spending.by_class(operating, counts),
            strict=True,
        )
    ]

    subject = question.subject and one_of(
        question.subject, classes, f"a class of {label}", "--class"
    )
    pair = Pair(spending, groups.names, counts) if count == 2 and spending.amounts.any() else None
    return Comparison(
        model,
        label,
        question.matching,
        [summarise(labelled) for labelled in files],
        results,
        matches(spending, text) if question.matching else [],
        pair.verdict(subject, question.matching) if pair else None,
        pair.differences() if pair else [],
        notes(results, question, counted=pupils is not None),
    )


def gather(
    files: Sequence[Labelled], groups: Groups, kept: Sequence[Indices], label: str
) -> tuple[Sequence[str], Chances, Doubles]:
    """The classes, the kept lines' probabilities, and each group's whole operating spending."""
    chances, everything = [], []
    for labelled, group_of_line, lines in zip(files, groups.of_line, kept, strict=True):
        classes, probabilities = spending_classes(labelled, label)
        amounts = np.where(group_of_line == LEFT_OUT, 0, labelled.ledger.amounts)
        everything.append(
            expected_dollars(probabilities, amounts, group_of_line.clip(0), len(groups.names))
        )
        chances.append(probabilities if len(lines) == len(probabilities) else probabilities[lines])
    return classes, np.concatenate(chances), operating_dollars(classes, np.sum(everything, axis=0))


def require_amounts(ledger: Ledger) -> None:
    if not ledger.columns.amounts:
        raise InputError(
            f"{ledger.table.name} has no column of amounts to compare. Name one with --amount.",
            option="--amount",
        )


def lines_in_question(ledger: Ledger, group_of_line: Indices, matching: str | None) -> Indices:
    wanted = group_of_line != LEFT_OUT
    if matching:
        wanted &= matching_lines(ledger.wordings, matching)
    return np.flatnonzero(wanted)


def text_of(
    ledgers: Sequence[Ledger], group_headers: Sequence[str | None], kept: Sequence[Indices]
) -> list[list[str]]:
    """The kept lines' text columns, less the group's name: two schools' "Textbooks" err alike."""
    text: list[list[str]] = [[] for _ in range(max(len(one.columns.text) for one in ledgers))]
    for ledger, group_header, lines in zip(ledgers, group_headers, kept, strict=True):
        headers = [h for h in ledger.columns.text if h != group_header] or ledger.columns.text
        for index, column in enumerate(text):
            if index < len(headers):
                column += map(ledger.table.columns[headers[index]].__getitem__, lines.tolist())
            else:
                column += [""] * len(lines)
    return text


def matches(spending: Spending, text: Sequence[Sequence[str]]) -> list[Match]:
    wordings, sizes = spending.wordings, np.abs(spending.amounts)
    found = [
        Match(
            " | ".join(filter(None, (column[line] for column in text))),
            spending.classes[spending.probabilities[line].argmax()],
            int(lines),
            round(amount, 2),
        )
        for line, lines, amount in zip(
            largest_in_each(wordings.of_line, sizes).tolist(),
            wordings.sum().tolist(),
            wordings.sum(spending.amounts).tolist(),
            strict=True,
        )
    ]
    return sorted(found, key=lambda match: -abs(match.amount))


def notes(groups: Sequence[Group], question: Question, *, counted: bool) -> list[str]:
    found = []
    if question.matching and not any(group.lines for group in groups):
        found.append(f"No line matches {excerpt(question.matching)}.")
    if counted and (missing := [group.name for group in groups if group.pupils is None]):
        more = len(missing) - NAMES_IN_A_NOTE
        names = ", ".join(missing[:NAMES_IN_A_NOTE]) + (f" and {more:,} more" if more > 0 else "")
        found.append(f"No pupil count for {names}.")
    return found


def comparison_csv(comparison: Comparison, *, per_pupil: bool) -> str:
    width = 7 if per_pupil else 6
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(["group", "class", "amount", "low", "high", "share", "per_pupil"][:width])
    for group in comparison.groups:
        for entry in group.classes:
            cells = [
                as_text(group.name),
                as_text(entry.name),
                *(f"{dollars:.2f}" for dollars in (entry.amount, entry.low, entry.high)),
                "" if entry.share is None else f"{entry.share:.6f}",
                "" if entry.per_pupil is None else f"{entry.per_pupil:.2f}",
            ]
            writer.writerow(cells[:width])
    return output.getvalue()
