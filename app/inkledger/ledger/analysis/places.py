"""Where a line stands in its file, which stays the same whichever rows the options keep."""

from collections.abc import Sequence

import polars as pl

from inkledger.errors import InputError
from inkledger.ledger.analysis.grouping import one_of
from inkledger.ledger.reading.ledger import Ledger
from inkledger.ledger.review.answers import ClassNames
from inkledger.ledger.shapes import Answer

AnswersByLine = dict[int, dict[str, str]]


def places_of(ledger: Ledger, lines: pl.Series) -> pl.Series:
    """Each line's row, sheet and, in a wide table, column."""
    parts = ledger.lines.select("row", "sheet")[lines].cast(pl.String).fill_null("")
    if wide := ledger.plan.wide:
        parts = parts.with_columns(column=ledger.cells[wide.name].gather(lines))
    return parts.select(place=pl.concat_str(pl.all(), separator="/")).to_series()


def placed(answers: Sequence[Answer], ledger: Ledger) -> list[Answer]:
    """The answers, with a place for each that gives the number of one of the ledger's lines."""
    numbers = [one.line if one.file in (None, ledger.name) else None for one in answers]
    for line in (line for line in numbers if line is not None and not 1 <= line <= len(ledger)):
        raise InputError(
            f"There is an answer for line {line:,}, but {ledger.name} has lines 1 to "
            f"{len(ledger):,}.",
            field="answers",
        )
    places = places_of(ledger, pl.Series([(line or 1) - 1 for line in numbers]))
    return [
        Answer(labels=answer.labels, file=answer.file, place=place) if line else answer
        for answer, line, place in zip(answers, numbers, places, strict=True)
    ]


def answers_in(ledger: Ledger, answers: Sequence[Answer], classes: ClassNames) -> AnswersByLine:
    """The answers whose places are lines of the ledger. The last for a label holds."""
    own = [answer for answer in answers if answer.place and answer.file in (None, ledger.name)]
    rows = pl.Series([str(answer.place).partition("/")[0] for answer in own], dtype=pl.String)
    numbers = ledger.lines["row"]
    lines = numbers.is_in(rows.cast(numbers.dtype, strict=False).drop_nulls().to_list()).arg_true()
    line_at = dict(zip(places_of(ledger, lines), lines, strict=True))
    found: AnswersByLine = {}
    for answer in own:
        labels = {}
        for label, name in answer.labels.items():
            label = one_of(label, classes, "a label", "answers")
            labels[label] = one_of(name, classes[label], f"a class of {label}", "answers")
        if labels and answer.place in line_at:
            found.setdefault(line_at[answer.place], {}).update(labels)
    return found
