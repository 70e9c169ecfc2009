"""Wordings as rows of a sparse matrix. The product of two rows says how alike they are."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
import polars as pl
from scipy.sparse import csr_array, hstack

from inkledger.budget.places import SCHOOL
from inkledger.budget.roles import role_of
from inkledger.ledger.plan import Role
from inkledger.ledger.review.duplicates import distinct

WORD, PHRASE = "[^ |]+", "[^|]+"
# The variance of a correction's logits that comes of each thing that wordings may share, set with
# scripts/bench/review_accuracy.py.
SAME_LEDGER, SAME_WORDS, SAME_PHRASES, SAME_COLUMNS = 3, 10, 14, 8
SAME_IN_ROLE = {Role.JOB: 5, Role.OBJECT: 3, Role.PLACE: 4}
# As if a ledger had this many more wordings, so that a word in most of a short one still counts.
UNSEEN_WORDINGS = 20
WORDINGS_AT_ONCE = 50_000


class Likeness:
    def __init__(self, said: pl.DataFrame) -> None:
        self.said = said

    @cached_property
    def words(self) -> csr_array:
        """A product is from 0, with no word in common, to 1."""
        terms = _terms(self.said.columns, WORD)
        return _vectors(self.said, terms.list.filter(pl.element() != SCHOOL))

    @cached_property
    def traits(self) -> csr_array:
        """A product is how far two wordings' corrections go together."""
        said = self.said
        filled = (pl.when(pl.col(name).is_not_null()).then(pl.lit(name)) for name in said.columns)
        aspects = [
            (SAME_LEDGER, csr_array(np.ones((len(said), 1), np.float32))),
            (SAME_WORDS, self.words),
            (SAME_PHRASES, _vectors(said, _terms(said.columns, PHRASE), by_rarity=False)),
            (SAME_COLUMNS, _vectors(said, _terms(filled, PHRASE), by_rarity=False)),
        ]
        for role, variance in SAME_IN_ROLE.items():
            if own := [name for name in said.columns if role_of(name) == role]:
                # A blank says something too: in some ledgers only central lines name a place.
                cells = ("=" + pl.col(name).fill_null("") for name in own)
                aspects.append(
                    (variance, _vectors(said, pl.concat_list(_terms(own, WORD), *cells)))
                )
        return hstack([rows * variance**0.5 for variance, rows in aspects], "csr")


def _terms(cells: Iterable[pl.Expr | str], pattern: str) -> pl.Expr:
    return pl.concat_str(cells, separator="|", ignore_nulls=True).str.extract_all(pattern)


def _vectors(said: pl.DataFrame, terms: pl.Expr, *, by_rarity: bool = True) -> csr_array:
    pairs = pl.concat(
        chunk.lazy()
        .select("index", term=terms)
        .explode("term")
        .drop_nulls()
        .select("index", pl.col("term").hash())
        .unique(maintain_order=True)
        .collect()
        for chunk in said.with_row_index().iter_slices(WORDINGS_AT_ONCE)
    )
    rows = pairs["index"].to_numpy().astype(np.int32)
    columns = distinct(pairs.select("term"))[1].astype(np.int32)
    counts = np.bincount(columns)
    weights = (np.log((len(said) + UNSEEN_WORDINGS) / counts) ** by_rarity)[columns]
    weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
    # What nearly every wording has makes no two of them more alike than others.
    weights *= np.sqrt(1 - counts / (len(said) + 1))[columns]
    return csr_array((weights.astype(np.float32), (rows, columns)), (len(said), len(counts)))
