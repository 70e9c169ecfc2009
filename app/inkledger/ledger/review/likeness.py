"""How alike two wordings are, in each of the ways that may give them the same class."""

from collections.abc import Iterator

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
WORD, PHRASE = "[^ |]+", "[^|]+"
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
            return csr_array(np.ones((size, 1), np.float32))
        parts = []
        for start in range(0, size, WORDINGS_AT_ONCE):
            terms = pl.concat(_terms(self.words.slice(start, WORDINGS_AT_ONCE), aspect))
            terms = terms.select(pl.col("row") + start, pl.col("term").hash())
            parts.append(terms.unique().sort("row", "term"))
        rows, hashes = pl.concat(parts)
        tally = hashes.value_counts().sort("term")
        columns, counts = tally["term"].search_sorted(hashes).to_numpy(), tally["count"].to_numpy()
        rarity = np.log((size + UNSEEN_WORDINGS) / counts) ** (aspect not in (PHRASES, COLUMNS))
        starts = np.searchsorted(rows.to_numpy(), np.arange(size + 1, dtype=np.uint32))
        matrix = csr_array(
            (rarity.astype(np.float32)[columns], columns, starts), (size, len(tally))
        )
        matrix.data /= np.repeat(np.sqrt(matrix.power(2).sum(axis=1)), np.diff(starts))
        # What nearly every wording has makes no two of them more alike than others.
        matrix.data *= np.sqrt(1 - counts / (size + 1), dtype=np.float32)[columns]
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


def split(cells: pl.Series, pattern: str) -> pl.DataFrame:
    """Each `term` of the cells, with its `row`."""
    terms = cells.str.extract_all(pattern).to_frame("term").with_row_index("row")
    return terms.explode("term").drop_nulls()


def _terms(words: pl.DataFrame, aspect: str) -> Iterator[pl.DataFrame]:
    for cells in words:
        if aspect == WORDS:
            yield split(cells, WORD).filter(pl.col("term") != SCHOOL)
        elif aspect == PHRASES:
            yield split(cells, PHRASE)
        elif aspect == COLUMNS:
            yield pl.select(row=cells.is_not_null().arg_true(), term=pl.lit(cells.name))
        elif role_of(cells.name) == aspect:
            yield split(cells, WORD)
            # A blank says something too: in some ledgers only central lines name a place.
            yield ("=" + cells.fill_null("")).to_frame("term").with_row_index("row")
