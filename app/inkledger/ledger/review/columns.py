"""The columns that `classify` adds to a ledger's own."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from inkledger.ledger import added_columns as headers
from inkledger.ledger.review.answers import NONE, kept_marks, sign_of
from inkledger.ledger.review.labelled import Basis, Labelled

BASIS_NAMES = {
    Basis.ANSWER: "answer",
    Basis.CODE: "code",
    Basis.MODEL: "model",
    Basis.UNKNOWN: "no known word",
}


def added_columns(labelled: Labelled, at: int, review: Sequence[int]) -> pl.DataFrame:
    """For one ledger, a row a line. Confidences are rounded to thousandths."""
    of_line, answers = pl.Series(labelled.of_line[at]), labelled.answers[at]
    nothing = pl.repeat(None, len(of_line), dtype=pl.Int32, eager=True)
    columns, signs = {}, []
    for index, (label, names) in enumerate(labelled.schema.classes.items()):
        classes, chosen = pl.Series(names, dtype=pl.Enum(names)), labelled.classes[:, index]
        confidence = pl.Series(labelled.confidence[:, index]).round(3)
        given = pl.Series(answers.classes[:, index], dtype=pl.Int32).replace(NONE, None)
        columns[headers.predicted_header(label)] = classes.gather(chosen).gather(of_line)
        columns[headers.confidence_header(label)] = confidence.gather(of_line)
        answered = nothing.clone().scatter(answers.lines, given)
        columns[headers.answer_header(label)] = classes.gather(answered)
        signs.append(pl.Series([sign_of(label, name) for name in names]).gather(chosen))
    ranks = pl.Series(np.arange(1, len(review) + 1), dtype=pl.Int32)
    columns[headers.REVIEW_ORDER] = nothing.clone().scatter(np.array(review, np.intp), ranks)
    columns[headers.REVIEWED] = kept_marks(labelled.ledgers[at].cells, answers)
    columns[headers.SETTLED_BY] = _bases(labelled).gather(of_line)
    columns[headers.FINGERPRINT] = pl.select(pl.concat_str(signs)).to_series().gather(of_line)
    return pl.DataFrame(columns)


def _bases(labelled: Labelled) -> pl.Series:
    """All that had a say in each wording's classes, as in `code, model`."""
    names = [
        ", ".join(name for basis, name in BASIS_NAMES.items() if bits >> basis & 1)
        for bits in range(1 << len(Basis))
    ]
    return pl.Series(names).gather(np.bitwise_or.reduce(1 << labelled.basis, axis=1))
