"""Benefits that neither a job, a code nor the words tie to teachers are the whole staff's.

The model would give them to teachers, only for being the largest part of it.
"""

import numpy as np
import polars as pl

from inkledger.budget.roles import role_of
from inkledger.ledger.plan import Role
from inkledger.ledger.review.labelled import Chances
from inkledger.ledger.review.wordings import Wordings

COLUMNS = "Object_Type__Benefits", "Function__Teacher Compensation", "Function__Other Compensation"
OF_TEACHING = r"\b(teach|tchr|instr)"


def pool_benefits(chances: Chances, wordings: Wordings) -> None:
    """Swap the two classes' chances in place, so that such a line stays in doubt."""
    schema, words = wordings.schema, wordings.words
    if not set(COLUMNS) <= set(schema.columns):
        return
    benefits, teachers, everyone = map(schema.columns.index, COLUMNS)
    is_coded = np.array(["Use" in dict(claim) for claim in wordings.claims])[wordings.claim_of]
    found = np.flatnonzero((chances[:, benefits] > 0.5) & (chances[:, teachers] < 0.5) & ~is_coded)
    found = found[chances[found, teachers] == chances[found, schema.slices["Function"]].max(axis=1)]
    if len(found):
        ties = [
            pl.col(name).str.contains("." if role_of(name) == Role.JOB else OF_TEACHING)
            for name in words.columns
        ]
        found = found[~words[found].select(pl.any_horizontal(ties).fill_null(False)).to_series()]
        chances[np.ix_(found, [teachers, everyone])] = chances[np.ix_(found, [everyone, teachers])]
