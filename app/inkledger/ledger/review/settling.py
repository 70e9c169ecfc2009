"""Gives each wording its classes: answers narrow them, then codes, and the model picks."""

import numpy as np
from numpy.typing import NDArray

from inkledger.budget.model.network import Floats
from inkledger.budget.model.operating import operating_rule
from inkledger.budget.taxonomy import NO_LABEL, STATUS
from inkledger.ledger.review.agreement import OPERATING, Agreement
from inkledger.ledger.review.answers import NONE
from inkledger.ledger.review.duplicates import Indices
from inkledger.ledger.review.labelled import Basis
from inkledger.ledger.review.votes import Votes, label_sums, only_classes
from inkledger.ledger.review.wordings import Wordings

TINY = np.float32(1e-9)


class Settler:
    """Wordings with the same codes and no answers share a state: the classes left open to them."""

    def __init__(self, wordings: Wordings, votes: Votes) -> None:
        self.schema = schema = wordings.schema
        self.votes = votes
        self.operating = operating_rule(schema)
        self.agreement = agreement = Agreement(schema)
        agreement.admit(votes.unanimous)

        claims = np.array([agreement.only(dict(claim)) for claim in wordings.claims])
        by_code = agreement.narrow(np.ones_like(claims), claims)
        voted = (votes.shares > 0) | (label_sums(votes.shares, schema) == 0)
        by_answer = agreement.narrow(np.ones_like(voted), voted)
        by_both = agreement.narrow(by_answer, by_code[wordings.claim_of[votes.wordings]])
        self.possible = np.concatenate([by_code, by_both])
        self.state_of = wordings.claim_of.copy()
        self.state_of[votes.wordings] = len(claims) + np.arange(len(by_both))

        # What the answers say or leave no choice about: an answered Function has its Use.
        implied = only_classes(by_answer, schema)
        self.lessons = np.where(votes.unanimous != NONE, votes.unanimous, implied)
        self.basis = np.where(only_classes(self.possible, schema) != NONE, Basis.CODE, Basis.MODEL)
        is_voted = np.add.reduceat(votes.shares, schema.edges[:-1], axis=1) > 0
        self.basis[len(claims) :][is_voted | (implied != NONE)] = Basis.ANSWER

        blank = {label: {NO_LABEL} for label, names in schema.classes.items() if NO_LABEL in names}
        self.unlabelled = agreement.only(blank | {STATUS: {OPERATING}})

    def settle(
        self, wordings: Indices, beliefs: Floats, is_known: NDArray[np.bool_]
    ) -> tuple[NDArray[np.int16], Floats, NDArray[np.uint8]]:
        """The classes, probabilities and bases of some wordings, from the model's chances."""
        states = self.state_of[wordings]
        possible, basis = self.possible[states], self.basis[states].astype(np.uint8)
        answered = np.flatnonzero(np.isin(wordings, self.votes.wordings))
        at = np.searchsorted(self.votes.wordings, wordings[answered])
        shares = self.votes.shares[at]
        is_voted = label_sums(shares, self.schema) > 0

        chances = (beliefs + TINY) * possible
        chances /= label_sums(chances, self.schema)
        probabilities = self.operating.apply(chances.copy())
        probabilities[answered] = np.where(is_voted, shares, probabilities[answered])
        if len(self.operating.spans):
            # No class of an operating line is surer than its being one, so status is settled first.
            status = self.schema.slices[STATUS]
            chances *= np.float32(0.999) * probabilities[:, [self.operating.operating]]
            chances[:, status] = probabilities[:, status]
        # The model breaks a tie between answers.
        chances[answered] = np.where(is_voted, shares + 1e-4 * chances[answered], chances[answered])

        is_unknown = ~is_known
        is_unknown[answered] = False
        blanks = np.tile(self.unlabelled, (int(is_unknown.sum()), 1))
        possible[is_unknown] = self.agreement.narrow(possible[is_unknown], blanks)
        basis[is_unknown[:, None] & (basis == Basis.MODEL)] = Basis.UNKNOWN

        classes = self.agreement.choose(chances, possible)
        given = self.votes.unanimous[at]
        classes[answered] = np.where(given != NONE, given, classes[answered])
        return classes, probabilities, basis
