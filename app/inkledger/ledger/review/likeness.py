"""How alike two wordings are, in each of the ways that may give them the same class."""

from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from inkledger.budget.model.network import Floats
from inkledger.budget.places import SCHOOL
from inkledger.budget.roles import role_of
from inkledger.ledger.plan import Role

Indices = NDArray[np.intp]
ALL, WORDS, PHRASES, COLUMNS = "all", "words", "phrases", "columns"
TELLING_ROLES = (Role.OBJECT, Role.JOB, Role.PLACE)
# As if a ledger had this many more wordings, so that a word in most of a short one still counts.
UNSEEN_WORDINGS = 20


class Likeness:
    """Each aspect is a matrix with a row a wording. The product of two rows is from 0 to 1."""

    def __init__(self, words: pl.DataFrame) -> None:
        self.words, self.size = words, len(words)

    @cached_property
    def aspects(self) -> dict[str, csr_array]:
        words = self.words
        cells = words.with_row_index("wording").unpivot(index="wording", value_name="term")
        filled = cells.drop_nulls()
        phrases = _split(filled, "|")
        single = _split(phrases, " ")
        aspects = {
            ALL: csr_array(np.ones((self.size, 1), np.float32)),
            WORDS: self._vectors(single.filter(pl.col("term") != SCHOOL), by_rarity=True),
            PHRASES: self._vectors(phrases, by_rarity=False),
            COLUMNS: self._vectors(filled.with_columns(term="variable"), by_rarity=False),
        }
        for role in TELLING_ROLES:
            names = [name for name in words.columns if role_of(name) == role]
            if names:
                # A blank says something too: in some ledgers only central lines name a place.
                whole = cells.with_columns(term="=" + pl.col("term").fill_null(""))
                terms = pl.concat([whole, single]).filter(pl.col("variable").is_in(names))
                aspects[role] = self._vectors(terms, by_rarity=True)
        return aspects

    def between(self, some: Indices, others: Indices, aspect: str) -> Floats:
        """Shape: (some, others)."""
        rows = self.aspects[aspect]
        return np.asarray((rows[some] @ rows[others].T).toarray())

    def shares_a_word(self, others: Indices) -> NDArray[np.bool_]:
        """Whether each wording has a word of any of the others."""
        words = self.aspects[WORDS]
        return np.asarray(words @ words[others].sum(axis=0) > 0)

    def _vectors(self, terms: pl.DataFrame, *, by_rarity: bool) -> csr_array:
        pairs = terms.select("wording", pl.col("term").rank("dense") - 1).unique().sort(pl.all())
        rows, columns = (column.to_numpy().astype(np.intp) for column in pairs)
        counts = np.bincount(columns)
        weights = np.log((self.size + UNSEEN_WORDINGS) / counts)[columns] ** by_rarity
        weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
        # What nearly every wording has makes no two of them more alike than others.
        weights *= np.sqrt(1 - counts[columns] / (self.size + 1))
        shape = self.size, len(counts)
        return csr_array((weights.astype(np.float32), (rows, columns)), shape=shape)


def _split(terms: pl.DataFrame, mark: str) -> pl.DataFrame:
    return terms.with_columns(pl.col("term").str.split(mark)).explode("term")
