"""Makes a line's classes agree with each other, under one table of the pairs that can."""

from collections.abc import Collection, Iterator, Mapping
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from inkledger.budget.model.network import Floats
from inkledger.budget.taxonomy import CLASSES, NO_LABEL, STATUS, USE_OF_FUNCTION, Schema

# Shape (lines, columns of the schema): the classes that are still open to each line.
Possible = NDArray[np.bool_]

OPERATING, NON_OPERATING = "PreK-12 Operating", "Non-Operating"
WAGES = {"Base Salary/Compensation", "Substitute Compensation"}
PAY = {*WAGES, "Other Compensation/Stipend", "Benefits"}
PURCHASES = set(CLASSES["Object_Type"]) - PAY - {NO_LABEL}
POSITIONS = set(CLASSES["Position_Type"]) - {"Non-Position"}

Side = tuple[str, Collection[str]]
# A line with a class on the left has one on the right, or none under that label.
RULES: list[tuple[Side, Side]] = [
    (("Function", {"Teacher Compensation", "Aides Compensation"}), ("Object_Type", PAY)),
    (("Function", {"Other Compensation"}), ("Object_Type", PAY)),
    (("Function", {"Substitute Compensation"}), ("Object_Type", {*PAY, "Contracted Services"})),
    (
        ("Function", {"Instructional Materials & Supplies", "Other Non-Compensation", "Utilities"}),
        ("Object_Type", PURCHASES),
    ),
    (("Function", {"Teacher Compensation"}), ("Position_Type", {"Teacher"})),
    (("Function", {"Aides Compensation"}), ("Position_Type", {"TA"})),
    (("Object_Type", WAGES), ("Position_Type", POSITIONS)),
    (("Object_Type", PURCHASES), ("Position_Type", {"Non-Position"})),
    (("Sharing", {"School Reported"}), ("Reporting", {"School"})),
    (("Reporting", {"School"}), ("Sharing", {"School Reported"})),
    (("Student_Type", {"PreK"}), ("Pre_K", {"PreK"})),
]


def implications() -> Iterator[tuple[Side, Side]]:
    for left, (label, names) in RULES:
        yield left, (label, {*names, NO_LABEL})
    for function, use in USE_OF_FUNCTION.items():
        yield ("Function", {function}), ("Use", {use})
    for label in CLASSES.keys() - {STATUS}:
        yield (STATUS, set(CLASSES[STATUS]) - {OPERATING}), (label, {NO_LABEL})


class Agreement:
    """Labels that are not the standard ones are under no rule."""

    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self.starts = np.array(schema.edges[:-1])
        self.label_of = np.repeat(np.arange(len(self.starts)), np.diff(schema.edges))
        is_same_label = self.label_of[:, None] == self.label_of
        self.compatible = ~is_same_label | np.eye(len(self.label_of), dtype=np.bool_)
        for (label, names), (other, allowed) in implications():
            if all(schema.classes.get(each) == CLASSES[each] for each in (label, other)):
                left = ~self.only({label: set(CLASSES[label]) - set(names)})
                self.compatible[np.ix_(left, ~self.only({other: allowed}))] = False
        self.compatible &= self.compatible.T

    def only(self, allowed: Mapping[str, Collection[str]]) -> Possible:
        """One line's mask, which leaves the labels that are not named free."""
        return np.array(
            [
                label not in allowed or name in allowed[label]
                for label, names in self.schema.classes.items()
                for name in names
            ]
        )

    def admit(self, answers: NDArray[np.int16]) -> None:
        """Classes that a person gave to one line can go together, whatever the table says."""
        for pair in combinations(range(len(self.starts)), 2):
            one, other = (answers[(answers[:, pair] >= 0).all(axis=1)] + self.starts)[:, pair].T
            self.compatible[one, other] = self.compatible[other, one] = True

    def narrow(self, possible: Possible, claims: Possible) -> Possible:
        """Apply the claims label by label, status first, leaving out any that cannot be met."""
        for label in sorted(self.schema.classes, key=lambda label: label != STATUS):
            part = self.schema.slices[label]
            lines = np.flatnonzero((possible[:, part] & ~claims[:, part]).any(axis=1))
            trial = possible[lines]
            trial[:, part] &= claims[lines, part]
            trial = self._supported(trial)
            is_met = trial.any(axis=1)
            possible = possible.copy()
            possible[lines[is_met]] = trial[is_met]
        return possible

    def choose(self, chances: Floats, possible: Possible) -> NDArray[np.int16]:
        """The likeliest classes. Where those clash, the surest stands and the rest give way."""
        chosen = self._likeliest(chances, possible)
        lines = np.arange(len(chosen))
        while True:
            columns = chosen[lines] + self.starts
            clashes = ~self.compatible[columns[:, :, None], columns[:, None, :]].all(axis=2)
            is_open = clashes.any(axis=1)
            if not is_open.any():
                return chosen
            lines, columns, possible = lines[is_open], columns[is_open], possible[is_open]
            sureness = np.where(clashes[is_open], chances[lines[:, None], columns], -1)
            surest = np.take_along_axis(columns, sureness.argmax(axis=1)[:, None], axis=1)[:, 0]
            standing = self._supported(possible & self.compatible[surest])
            # A class that leaves some label with none gives way itself.
            possible[np.arange(len(lines)), surest] = False
            is_stuck = ~standing.any(axis=1)
            standing[is_stuck] = self._supported(possible[is_stuck])
            is_open = standing.any(axis=1)
            lines, possible = lines[is_open], standing[is_open]
            chosen[lines] = self._likeliest(chances[lines], possible)

    def _likeliest(self, chances: Floats, possible: Possible) -> NDArray[np.int16]:
        scores = np.where(possible, chances, np.float32(-1))
        parts = self.schema.slices.values()
        return np.column_stack([scores[:, part].argmax(axis=1) for part in parts]).astype(np.int16)

    def _supported(self, possible: Possible) -> Possible:
        """Drop each class that no open class of some other label can go with, until none is."""
        table = self.compatible.astype(np.float32)
        while True:
            kept = possible.copy()
            for part in self.schema.slices.values():
                kept &= kept[:, part].astype(np.float32) @ table[part] > 0
            if np.array_equal(kept, possible):
                return kept
            possible = kept
