"""Each row's kind, and the reason for it."""

from __future__ import annotations

import numpy as np
import polars as pl

from inkledger.ledger.distinct import Ints, Mask
from inkledger.ledger.plan import Kind


class Verdicts:
    """Rows start as lines of spending. The first verdict on a row stands."""

    def __init__(self, rows: int) -> None:
        self._of_row = np.zeros(rows, np.uint16)
        self._reasons = [(Kind.SPENDING, "")]

    @property
    def lines(self) -> Mask:
        return np.equal(self._of_row, 0)

    def mark(self, rows: Mask | Ints | list[int], kind: Kind, why: str) -> None:
        if (kind, why) not in self._reasons:
            self._reasons.append((kind, why))
        so_far = self._of_row[rows]
        self._of_row[rows] = np.where(so_far, so_far, self._reasons.index((kind, why)))

    def are(self, *kinds: Kind) -> Mask:
        return np.array([kind in kinds for kind, _ in self._reasons])[self._of_row]

    def because(self, why: str) -> Mask:
        return np.array([reason == why for _, reason in self._reasons])[self._of_row]

    def then(self, *later: Verdicts) -> Verdicts:
        """These verdicts, and the later ones for the rows that are still lines."""
        merged = Verdicts(len(self._of_row))
        for verdicts in (self, *later):
            for code, (kind, why) in enumerate(verdicts._reasons[1:], 1):
                merged.mark(verdicts._of_row == code, kind, why)
        return merged

    def table(self, rows: Ints) -> pl.DataFrame:
        reasons = [(kind.value, why) for kind, why in self._reasons]
        return pl.DataFrame(reasons, ["kind", "why"], orient="row")[self._of_row[rows]]
