"""How alike two wordings are, in each of the ways that may give them the same class."""

from collections.abc import Iterable, Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from inkledger.budget.model.network import Floats
from inkledger.budget.places import SCHOOL
from inkledger.budget.roles import role_of
from inkledger.ledger.plan import Role
from inkledger.ledger.review.duplicates import Indices, distinct

ALL, WORDS, PHRASES, COLUMNS = "all", "words", "phrases", "columns"
TELLING_ROLES = (Role.OBJECT, Role.JOB, Role.PLACE)
WORD, PHRASE = "[^ |]+", "[^|]+"
ROW = "row"
# As if a ledger had this many more wordings, so that a word in most of a short one still counts.
UNSEEN_WORDINGS = 20
WORDINGS_AT_ONCE = 50_000


class Likeness(dict[str, csr_array]):
    """Each aspect is a matrix with a row a wording, made when it is first needed.

    The product of two rows is from 0 to 1.
    """

    def __init__(self, words: pl.DataFrame) -> None:
        self.words = words
        roles = set(map(role_of, words.columns))
        self.aspects = [ALL, WORDS, PHRASES, COLUMNS, *(r for r in TELLING_ROLES if r in roles)]

    def __missing__(self, aspect: str) -> csr_array:
        size = len(self.words)
        if aspect == ALL:
            return self.setdefault(ALL, csr_array(np.ones((size, 1), np.float32)))
        terms, chunks = _terms(self.words.columns, aspect), self.words.with_row_index(ROW)
        rows, hashes = pl.concat(
            chunk.lazy()
            .select(ROW, term=terms)
            .explode("term")
            .drop_nulls()
            .select(ROW, pl.col("term").hash())
            .unique(maintain_order=True)
            .collect()
            for chunk in chunks.iter_slices(WORDINGS_AT_ONCE)
        )
        columns = distinct(hashes.to_frame())[1].astype(np.int32)
        counts = np.bincount(columns)
        rarity = np.log((size + UNSEEN_WORDINGS) / counts) ** (aspect not in (PHRASES, COLUMNS))
        weights = rarity[columns]
        weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
        # What nearly every wording has makes no two of them more alike than others.
        weights *= np.sqrt(1 - counts / (size + 1))[columns]
        places = rows.to_numpy().astype(np.int32), columns
        matrix = csr_array((weights.astype(np.float32), places), (size, len(counts)))
        self[aspect] = matrix
        return matrix

    def between(self, some: Indices, others: Indices, aspect: str) -> Floats:
        """Shape: (some, others)."""
        rows = self[aspect]
        return np.asarray((rows[some] @ rows[others].T).toarray())

    def shares_a_word(self, others: Indices) -> NDArray[np.bool_]:
        """Whether each wording has a word of any of the others."""
        words = self[WORDS]
        return np.asarray(words @ words[others].sum(axis=0) > 0)


def _terms(columns: Sequence[str], aspect: str) -> pl.Expr:
    """The list of each wording's terms."""

    def found(cells: Iterable[pl.Expr | str], pattern: str) -> pl.Expr:
        return pl.concat_str(cells, separator="|", ignore_nulls=True).str.extract_all(pattern)

    if aspect == WORDS:
        return found(columns, WORD).list.filter(pl.element() != SCHOOL)
    if aspect == PHRASES:
        return found(columns, PHRASE)
    if aspect == COLUMNS:
        return found((pl.when(pl.col(c).is_not_null()).then(pl.lit(c)) for c in columns), PHRASE)
    own = [name for name in columns if role_of(name) == aspect]
    # A blank says something too: in some ledgers only central lines name a place.
    return pl.concat_list(found(own, WORD), *("=" + pl.col(name).fill_null("") for name in own))
