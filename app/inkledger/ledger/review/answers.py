"""The classes that a person wrote, typed over or accepted in a classified file."""

import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from string import ascii_lowercase
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from inkledger.errors import InputError, closest, excerpt
from inkledger.ledger.added_columns import (
    FINGERPRINT,
    REVIEWED,
    added_headers,
    answer_header,
    label_headers,
    predicted_header,
)
from inkledger.text import name_key

NONE = -1
# Under Reviewed. Excel's tick in the Wingdings font is stored as ü.
YES = {
    *("x", "y", "yes", "true", "1", "1.0", "ok", "okay", "done", "good", "correct", "right"),
    *("checked", "reviewed", "approved", "accepted", "agreed"),
    *"✓✔✅☑☒🗸√👍ü\N{MULTIPLICATION SIGN}",
}
NO = {"n", "no", "false", "0", "0.0", "☐"}
AROUND_A_MARK = " .!\N{VARIATION SELECTOR-16}"
SIGN_LETTERS = 3

ClassNames = Mapping[str, Sequence[str]]
# Says where a line's cell under a header is, for a message.
Place = Callable[[int, str], str]


@dataclass(frozen=True)
class Answers:
    """The answered lines in order, and for each the index of its class under each label."""

    lines: NDArray[np.intp]
    classes: NDArray[np.int16]  # (lines, labels), with NONE where a label has no answer.
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.lines)

    @classmethod
    def of(cls, given: Mapping[int, Mapping[str, str]], classes: ClassNames) -> Self:
        rows = [
            [names.index(of[label]) if label in of else NONE for label, names in classes.items()]
            for _, of in sorted(given.items())
        ]
        shape = len(given), len(classes)
        return cls(np.array(sorted(given), np.intp), np.array(rows, np.int16).reshape(shape))

    def over(self, others: "Answers") -> "Answers":
        """These answers, and the others where these are silent."""
        lines = np.union1d(self.lines, others.lines)
        classes = np.full((len(lines), self.classes.shape[1]), NONE, np.int16)
        for layer in (others, self):
            at = np.searchsorted(lines, layer.lines)
            classes[at] = np.where(layer.classes == NONE, classes[at], layer.classes)
        return Answers(lines, classes, self.notes + others.notes)

    def named(self, classes: ClassNames) -> list[dict[str, str]]:
        """Each answered line's classes by label."""
        return [
            {
                label: names[index]
                for (label, names), index in zip(classes.items(), row, strict=True)
                if index != NONE
            }
            for row in self.classes.tolist()
        ]


def sign_of(label: str, name: str) -> str:
    """A prediction's part of its line's fingerprint, such as `Qwe`.

    Only its first letter is a capital, so it is found whatever has become of the other columns.
    """
    number = zlib.crc32(f"{name_key(label)} {name_key(name)}".encode())
    return "".join(ascii_lowercase[number // 26**at % 26] for at in range(SIGN_LETTERS)).title()


def read_answers(cells: pl.DataFrame, classes: ClassNames, place: Place) -> Answers:
    """Whatever a person did to the cells is taken as an answer, or named in a note or an error."""
    added, truths = _added(cells), label_headers(cells.columns, classes)
    if not added and not truths:
        return Answers.of({}, classes)
    accepted, notes = _accepted(added, place)
    edited = _typed_over(added)
    found = np.full((len(cells), len(classes)), NONE, np.int16)
    for at, (label, names) in enumerate(classes.items()):
        predicted = name_key(predicted_header(label))
        # In order of authority: the first to speak for a line is its answer.
        for column, counts in (
            (added.get(name_key(answer_header(label))), True),
            (cells[truths[label]] if truths else None, True),
            (added.get(predicted), accepted | edited.get(predicted, False)),
        ):
            if column is not None:
                is_open = (found[:, at] == NONE) & column.is_not_null().to_numpy()
                lines = np.flatnonzero(is_open & counts)
                found[lines, at] = _indices(column, lines, label, names, place)
        if predicted in edited:
            _check_one_voice(added[predicted], edited[predicted], found[:, at], label, names, place)
    if typed := sum(int(lines.sum()) for lines in edited.values()):
        notes.append(f"Corrections typed over a (predicted) cell, taken as answers: {typed:,}.")
    known = {
        name_key(header(label)) for label in classes for header in (answer_header, predicted_header)
    }
    notes += [
        f"The answers under {excerpt(column.name)} were not used: the model has no such label."
        for key, column in added.items()
        if key not in known
        and np.any(column.count() if key.endswith("answer") else edited.get(key))
    ]
    lines = np.flatnonzero((found != NONE).any(axis=1))
    return Answers(lines, found[lines], tuple(notes))


def kept_marks(cells: pl.DataFrame, answers: Answers) -> pl.Series:
    """What stood under Reviewed, unless it would now accept a prediction that nobody saw."""
    marks = _added(cells).get(name_key(REVIEWED))
    if marks is None:
        return pl.repeat(None, len(cells), dtype=pl.String, eager=True)
    is_stale = _plain(marks).is_in(YES).fill_null(False).to_numpy().copy()
    is_stale[answers.lines[(answers.classes != NONE).all(axis=1)]] = False
    return marks.set(pl.Series(is_stale), None)


def unproved_predictions(cells: pl.DataFrame, classes: ClassNames) -> dict[str, pl.Series]:
    """The (predicted) columns of a file with no fingerprints, in which an edit would not show."""
    added = _added(cells)
    keys = {label: name_key(predicted_header(label)) for label in classes}
    found = {label: added[key] for label, key in keys.items() if key in added}
    prints = added.get(name_key(FINGERPRINT))
    return {} if prints is not None and prints.count() else found


def _added(cells: pl.DataFrame) -> dict[str, pl.Series]:
    return {name_key(name): cells[name].cast(pl.String) for name in added_headers(cells.columns)}


def _plain(marks: pl.Series) -> pl.Series:
    return marks.str.to_lowercase().str.strip_chars(AROUND_A_MARK)


def _accepted(added: Mapping[str, pl.Series], place: Place) -> tuple[NDArray[np.bool_], list[str]]:
    cells = added.get(name_key(REVIEWED))
    if cells is None:
        return np.array(False), []
    marks = _plain(cells)
    accepted = marks.is_in(YES).fill_null(False).to_numpy()
    unclear = (~marks.is_in(YES | NO)).arg_true()
    if unclear.is_empty():
        return accepted, []
    note = (
        f"Marks under {REVIEWED} that say neither yes nor no, and so accept nothing: "
        f"{len(unclear):,}. The first is {excerpt(cells[unclear[0]])}, at "
        f"{place(unclear[0], cells.name)}. Put x there to accept a line's predictions."
    )
    return accepted, [note]


def _typed_over(added: Mapping[str, pl.Series]) -> dict[str, NDArray[np.bool_]]:
    """For each (predicted) column, the lines where it no longer holds what was written."""
    prints = added.get(name_key(FINGERPRINT))
    if prints is None:
        return {}
    edited = {}
    for key, column in added.items():
        if key.endswith("predicted"):
            label = key.removesuffix("predicted")
            signs = {cell: sign_of(label, cell) for cell in column.drop_nulls().unique()}
            now = column.replace_strict(signs, default=None, return_dtype=pl.String)
            is_kept = prints.str.contains(pl.lit(now), literal=True)
            edited[key] = ~is_kept.fill_null(True).to_numpy()
    return edited


def _check_one_voice(
    column: pl.Series,
    is_edited: NDArray[np.bool_],
    answers: NDArray[np.int16],
    label: str,
    names: Sequence[str],
    place: Place,
) -> None:
    """Nothing shows which came later: a correction, or the answer beside it."""
    lines = np.flatnonzero(is_edited)
    for line in lines[_indices(column, lines, label, names, place) != answers[lines]].tolist():
        raise InputError(
            f"{place(line, column.name)} was changed to {excerpt(column[line])}, but the line's "
            f"answer is {names[answers[line]]!r}. Make the two agree.",
            row=line,
            field=column.name,
        )


def _indices(
    column: pl.Series, lines: NDArray[np.intp], label: str, names: Sequence[str], place: Place
) -> NDArray[np.int16]:
    """The class that each of some cells names, whatever its case and punctuation."""
    cells = column.gather(lines).cast(pl.String)
    by_key = {name_key(name) or name: index for index, name in enumerate(names)}
    found = {}
    for cell in cells.unique(maintain_order=True):
        if (index := names.index(cell) if cell in names else by_key.get(name_key(cell))) is None:
            line = int(lines[(cells == cell).arg_true()[0]])
            raise InputError(
                f"{place(line, column.name)}: {excerpt(cell)} is not a class of {label}; "
                f"the closest is {closest(cell, names)!r}.",
                row=line,
                field=column.name,
            )
        found[cell] = index
    return cells.replace_strict(found, default=NONE, return_dtype=pl.Int16).to_numpy()
