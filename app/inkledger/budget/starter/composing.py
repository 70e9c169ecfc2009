"""Chooses the parts of each line: its activity, job, object, program, fund and place."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from inkledger.budget.starter.vocabulary import PARTS, Group, Vocabulary

Indices = NDArray[np.intp]
# For each part, the index of each line's group, or NONE.
Lines = dict[str, Indices]
NONE = -1
# Beside the parts: the job that a line may mention, which a purchase does not pay.
NAMED_JOB = "named job"

# Any job, purchase or fund turns up in any activity now and then.
OUT_OF_PLACE = {"job": 0.05, "purchase": 0.05, "program": 0.03, "fund": 0.02, "place": 0.02}
# Each line raises its parts' chances of showing to one of these powers, from full to terse.
TERSENESS = (0.3, 0.6, 1.0, 1.0, 2.0, 4.0, 6.0)
# The share of purchases that name the job for which they were made.
CHARGED_TO_A_JOB = 0.15
# The share of lines that are extra purchases, drawn nearly evenly from their groups. At their true
# frequency the rare ones, which hold much of a register's money, would hardly be learnt.
EXTRA_PURCHASES = 0.22
EXTRA_FROM_REGISTERS = 0.65


class Book(IntEnum):
    """The kind of file that a line comes from."""

    ACCOUNTS = 0  # Any of the parts.
    CHART = 1  # The titles of an account's codes, with no column for the job.
    ROSTER = 2  # A post and its place.
    STAFFING = 3  # What posts do, with no word for pay.
    JOURNAL = 4  # Payroll postings: an object and a memo.
    REGISTER = 5  # Checks: a vendor and what the invoice said.


# How often salaries, other pay, benefits and purchases come from each book.
BOOK_SHARES = np.array(
    [
        [0.50, 0.14, 0.19, 0.10, 0.07, 0.00],
        [0.74, 0.17, 0.00, 0.00, 0.09, 0.00],
        [0.58, 0.19, 0.00, 0.00, 0.09, 0.14],
        [0.62, 0.13, 0.00, 0.00, 0.00, 0.25],
    ]
)
# Each book's chance of showing a part, where it is not the part's own.
_NO_CAPTIONS = {"heading": 0.05, "category": 0.0, "series": 0.05}
SHOWN_IN = {
    Book.CHART: {"job": 0.0, "category": 0.0, "pay": 1.0, "purchase": 1.0},
    Book.ROSTER: {"job": 1.0, "place": 0.8, "pay": 0.05, "activity": 0.2, "program": 0.1}
    | {"fund": 0.15, "heading": 0.0, "series": 0.0},
    Book.STAFFING: {"job": 0.6, "activity": 1.0, "pay": 0.0, "fund": 0.1, "series": 0.0},
    Book.JOURNAL: {"job": 0.1, "pay": 1.0, "activity": 0.4, "program": 0.2} | _NO_CAPTIONS,
    Book.REGISTER: {"job": 0.0, "pay": 0.4, "purchase": 0.4, "activity": 0.3, "program": 0.1}
    | {"fund": 0.55, "place": 0.25}
    | _NO_CAPTIONS,
}


def compose(
    vocabulary: Vocabulary, count: int, random: np.random.Generator
) -> tuple[Lines, Indices]:
    """The parts of each line, and its `Book`."""
    lines = _choose_parts(vocabulary, count, random)
    books = _choose_books(vocabulary, lines, random)
    bought = np.flatnonzero(lines["purchase"] != NONE)
    if len(bought):
        groups = lines["purchase"][bought]
        weights = np.bincount(groups)[groups] ** -0.7
        extra = np.flatnonzero(random.random(count) < EXTRA_PURCHASES)
        copied = random.choice(bought, len(extra), p=weights / weights.sum())
        for which in lines.values():
            which[extra] = which[copied]
        from_register = random.random(len(extra)) < EXTRA_FROM_REGISTERS
        books[extra] = np.where(from_register, Book.REGISTER, Book.CHART)
    return lines, books


def _choose_parts(vocabulary: Vocabulary, count: int, random: np.random.Generator) -> Lines:
    """An activity for each line, then each other part from the latest group with a say in it."""
    weights = np.array([group.weight for group in vocabulary.parts["activity"]])
    lines = {"activity": random.choice(len(weights), count, p=weights / weights.sum())}
    for part in PARTS[1:]:
        names = [group.name for group in vocabulary.parts[part]]
        chosen = np.full(count, NONE)
        for earlier, which in lines.items():
            for index, group in enumerate(vocabulary.parts[earlier]):
                if shares := group.goes_with.get(part):
                    at = np.flatnonzero(which == index)
                    options = [names.index(name) for name in shares]
                    chosen[at] = random.choice(options, len(at), p=list(shares.values()))
        if part in OUT_OF_PLACE:
            chosen = np.where(
                random.random(count) < OUT_OF_PLACE[part], random.permutation(chosen), chosen
            )
        if part == "purchase":
            # A line pays a person or buys something, never both.
            chosen[lines["pay"] != NONE] = NONE
        lines[part] = chosen
    return lines | {NAMED_JOB: _colleagues(lines, random)}


def _colleagues(lines: Lines, random: np.random.Generator) -> Indices:
    """Each line's job or, for a purchase, that of someone paid under the same activity."""
    jobs, paid = lines["job"].copy(), lines["pay"] != NONE
    for activity in np.unique(lines["activity"][paid]):
        within = lines["activity"] == activity
        jobs[within & ~paid] = random.choice(jobs[within & paid], np.sum(within & ~paid))
    return jobs


def _choose_books(vocabulary: Vocabulary, lines: Lines, random: np.random.Generator) -> Indices:
    invoiced = [f"{group.name} items" in vocabulary.phrases for group in vocabulary.parts["pay"]]
    kinds = np.select(
        [lines["pay"] == NONE, np.array(invoiced)[lines["pay"]], is_base_pay(vocabulary, lines)],
        [3, 2, 0],
        1,
    )
    passed = BOOK_SHARES.cumsum(axis=1)[kinds] > random.random((len(kinds), 1))
    return np.asarray(passed.argmax(axis=1))


def choose_shown(
    vocabulary: Vocabulary, lines: Lines, books: Indices, random: np.random.Generator
) -> Lines:
    """The parts that a line's text shows. The hidden ones teach the model its doubt."""
    power = random.choice(TERSENESS, len(books))
    shown = {}
    for part in PARTS:
        chance = values(vocabulary.parts[part], "shown", lines[part]) ** power
        for book, chances in SHOWN_IN.items():
            if part in chances:
                chance[(books == book) & (chance > 0)] = chances[part]
        shown[part] = np.where(random.random(len(books)) < chance, lines[part], NONE)
    charged = (shown["purchase"] != NONE) & (random.random(len(books)) < CHARGED_TO_A_JOB)
    shown["job"] = np.where(charged & (books == Book.ACCOUNTS), lines[NAMED_JOB], shown["job"])
    wordless = np.all([shown[part] == NONE for part in ("job", "pay", "purchase")], axis=0)
    wordless &= books != Book.REGISTER
    shown["activity"] = np.where(wordless, lines["activity"], shown["activity"])
    return shown


def is_base_pay(vocabulary: Vocabulary, lines: Lines) -> NDArray[np.bool_]:
    """Whether each line pays a share of its job's salary."""
    dollars = values(vocabulary.parts["pay"], "dollars", lines["pay"])
    return np.asarray((lines["pay"] != NONE) & (dollars == 0))


def values(groups: list[Group], attribute: str, which: Indices) -> NDArray[np.float64]:
    """An attribute of each line's group, or zero where the line has none."""
    return np.array([*(getattr(group, attribute) for group in groups), 0.0])[which]
