"""Blanks that mean "as above", and what in a file proves that they do."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from inkledger.ledger.distinct import Mask, mask_of
from inkledger.ledger.plan import Kind
from inkledger.ledger.reading.rows.body import Body
from inkledger.ledger.reading.rows.verdicts import Verdicts
from inkledger.ledger.reading.stack import joined, rows_of

TRIAL_LINES = 5000


def is_sparse(cells: pl.Series, lines: Mask) -> bool:
    """Whether a column looks as if it named each group on its first line alone."""
    said = rows_of(cells, lines).head(TRIAL_LINES)
    if said[0] is None or not said.null_count():
        return False
    return bool((said == said.shift()).sum() <= 0.1 * said.count())


def proves_fill(body: Body, cells: pl.DataFrame, sparse: Sequence[str]) -> list[str]:
    """Those of the `sparse` columns whose groups the file's totals or its repeats bear out."""
    if not sparse:
        return []
    is_line = body.verdicts.lines
    lines = rows_of(cells, is_line)
    totals = joined(cells[list(body.runs)], " ").drop_nulls().unique().str.join("\n")[0]
    follows_a_line = np.r_[False, is_line[:-1]][is_line]
    full = [column for column in lines if not column.null_count()]

    def is_totalled(column: pl.Series) -> bool:
        values = column.drop_nulls().unique().sort().head(200)
        starts = mask_of(column.is_not_null())
        if not body.runs or (starts & follows_a_line).sum() > 0.1 * starts.sum():
            return False
        if 2 * sum(value in totals for value in values) >= len(values):
            return True
        # The totals may be those of another column's groups.
        return len(values) > 1 and not any(
            (mask_of(other.ne_missing(other.shift())) == starts).all() for other in full
        )

    def repeats(names: Sequence[str]) -> int:
        filled = lines.head(TRIAL_LINES).with_columns(pl.col(names).forward_fill())
        return filled.height - filled.n_unique()

    proved = [name for name in sparse if is_totalled(lines[name])]
    # Lines that are twins until their groups are filled in belong to those groups.
    twins = max(1, min(lines.height, TRIAL_LINES) // 10)
    is_proved = len(proved) < len(sparse) and repeats(sparse) == 0 and repeats(proved) > twins
    return list(sparse) if is_proved else proved


def fill_down(cells: pl.DataFrame, names: Sequence[str], verdicts: Verdicts) -> pl.DataFrame:
    if not names:
        return cells
    speaks = pl.Series(verdicts.are(Kind.SPENDING, Kind.HEADING))
    above = pl.when(speaks).then(pl.col(set(names))).forward_fill()
    return cells.with_columns(pl.when(speaks).then(above).otherwise(pl.col(set(names))).name.keep())
