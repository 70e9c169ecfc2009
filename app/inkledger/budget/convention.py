"""One convention for ledger work, where `predict_proba` spreads itself over districts' habits."""

import numpy as np
from numpy.typing import NDArray

from inkledger.budget.model.features import Keys, Lines
from inkledger.budget.model.network import Floats, normalise
from inkledger.budget.model.operating import operating_rule
from inkledger.budget.model.predictor import Predictor
from inkledger.budget.places import SCHOOL
from inkledger.budget.roles import fields_by_role, role_of
from inkledger.budget.taxonomy import CLASSES, NO_LABEL, STATUS, Rows
from inkledger.store.trained import State
from inkledger.text import words

# What an operating line is called where some districts leave it without a class.
ORDINARY = {"Pre_K": "Non PreK", "Student_Type": "Unspecified", "Position_Type": "Non-Position"}
PAY = ("Base Salary/Compensation", "Other Compensation/Stipend", "Substitute Compensation")
WORDS_FOR_PAY = {"pay", "payroll", "salaries", "salary", "stipend", "stipends", "wage", "wages"}
IDLE_WORDS = {SCHOOL, "co", "company", "corp", "corporation", "inc", "incorporated", "llc", "ltd"}
# What a class keeps where the convention is against it, so that answers can still bring it back.
TRACE = np.float32(0.002)


class Conventional(Predictor):
    """Any model, held to the convention. Labels that are not the standard ones pass through.

    - Grants, reversals and empty accounts are operating, like any other line.
    - An operating line has a class under every label.
    - Work done by a vendor is a contracted service, unless the line calls it pay.
    - Pay belongs to a position, and a purchase to none.
    - A pre-kindergarten line that serves no other group serves `PreK` students.
    """

    def __init__(self, model: Predictor) -> None:
        self.model, self.schema = model, model.schema
        self._operating = operating_rule(model.schema)
        self._standard = {
            label: part
            for label, part in model.schema.slices.items()
            if model.schema.classes[label] == CLASSES.get(label)
        }

    def probabilities(self, lines: Lines) -> Floats:
        hedged = self.model.probabilities(lines)
        if not self._standard:
            return hedged
        shares = np.exp(self._operating.logits_if_operating(hedged))
        normalise(shares, self.edges)
        for label, part in self._standard.items():
            if label == STATUS:
                # Squaring leaves what the words say, and drops the few districts that differ.
                shares[:, part] = np.maximum(shares[:, part] ** 2, 1e-6)
                continue
            blank = self._at(label, NO_LABEL)
            if label in ORDINARY:
                shares[:, self._at(label, ORDINARY[label])] += shares[:, blank]
            shares[:, blank] *= TRACE
        normalise(shares, self.edges)
        if "Object_Type" in self._standard:
            self._pay_no_vendor(shares, lines.rows)
        if {"Object_Type", "Position_Type"} <= self._standard.keys():
            self._give_pay_a_position(shares)
        if {"Pre_K", "Student_Type"} <= self._standard.keys():
            anyone = self._at("Student_Type", "Unspecified")
            moved = shares[:, anyone] * shares[:, self._at("Pre_K", "PreK")] * (1 - TRACE)
            shares[:, anyone] -= moved
            shares[:, self._at("Student_Type", "PreK")] += moved
        return self._operating.apply(shares)

    def _pay_no_vendor(self, shares: Floats, rows: Rows) -> None:
        fields = fields_by_role(self.schema)
        if role_of(vendor := fields.get("vendor", "")) != "vendor":
            return
        pay = [self._at("Object_Type", name) for name in PAY]
        for at in np.flatnonzero(shares[:, pay].sum(axis=1) > 0.05).tolist():
            row = rows[at]
            if row.get(vendor) and not (row.get(fields["object"]) or row.get(fields["job"])):
                said = words(" ".join(row.get(field) or "" for field in self.schema.text))
                if WORDS_FOR_PAY.isdisjoint(said):
                    moved = shares[at, pay] * (1 - TRACE)
                    shares[at, pay] -= moved
                    shares[at, self._at("Object_Type", "Contracted Services")] += moved.sum()

    def _give_pay_a_position(self, shares: Floats) -> None:
        paid = shares[:, [self._at("Object_Type", name) for name in (*PAY, "Benefits")]].sum(axis=1)
        paid = paid.clip(TRACE, 1 - TRACE)
        nobody = self._at("Position_Type", "Non-Position")
        shares[:, nobody] = 0
        positions = shares[:, self._standard["Position_Type"]]
        positions *= (paid / positions.sum(axis=1))[:, None]
        shares[:, nobody] = 1 - paid

    def _at(self, label: str, name: str) -> int:
        return int(self._standard[label].start) + CLASSES[label].index(name)

    def known_keys(self) -> Keys:
        return self.model.known_keys()

    def state(self) -> State:
        return self.model.state()


def knows_a_word(model: Predictor, rows: Rows) -> NDArray[np.bool_]:
    """Whether each row has a word that the model has met. If not, its probabilities are a guess.

    Numbers, single letters, and being a school or a firm say nothing of what was bought.
    """
    cells = [" ".join(filter(None, map(row.get, model.schema.text))) for row in rows]
    return model.knows([" ".join(filter(_is_telling, words(cell))) for cell in cells])


def _is_telling(word: str) -> bool:
    return not (word.isdecimal() or word in IDLE_WORDS or (len(word) == 1 and word.isascii()))
