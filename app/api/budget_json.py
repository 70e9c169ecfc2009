"""Writes a budget model's probabilities as JSON."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from app.budget.export import rounded
from app.budget.taxonomy import Schema

# Encoding holds the GIL, so a large batch goes in pieces.
PIECE_ROWS = 256


def encode_predictions(
    schema: Schema,
    probabilities: NDArray[np.floating],
    ids: Sequence[object],
    top: int,
    explanations: Sequence[object] | None,
) -> msgspec.Raw:
    """The JSON list of predictions. An id of None is left out, and a `top` of 0 keeps all."""
    prediction, labels = _structs(schema)
    pieces = []
    for start in range(0, len(probabilities), PIECE_ROWS):
        rows = slice(start, start + PIECE_ROWS)
        piece = rounded(probabilities[rows])
        columns: list[Iterable[object]]
        if top:
            columns = [
                _likeliest(piece[:, span], schema.classes[label], top)
                for label, span in schema.slices.items()
            ]
        else:
            by_class = piece.T.tolist()
            columns = [map(struct, *by_class[span]) for struct, span in labels]
        columns.append(ids[rows])
        if explanations is not None:
            columns.append(explanations[rows])
        pieces.append(memoryview(msgspec.json.encode(list(map(prediction, *columns))))[1:-1])
    return msgspec.Raw(b"[%b]" % b",".join(pieces))


def _likeliest(
    probabilities: NDArray[np.floating], classes: Sequence[str], top: int
) -> Iterator[dict[str, float]]:
    order = np.argsort(-probabilities, axis=1, kind="stable")[:, :top]
    values = probabilities[np.arange(len(order))[:, None], order].tolist()
    return map(dict, map(zip, np.array(classes, object)[order].tolist(), values))


@lru_cache(maxsize=4)
def _structs(schema: Schema) -> tuple[Any, list[tuple[Any, slice]]]:
    """Structs are several times as quick as dictionaries to build and to write."""
    labels = [(_struct(schema.classes[label]), span) for label, span in schema.slices.items()]
    return _struct(list(schema.classes), optional=("id", "explanation")), labels


def _struct(keys: Sequence[str], optional: Sequence[str] = ()) -> Any:
    names = {f"key{index}": key for index, key in enumerate(keys)}
    fields: list[Any] = [*names, *((key, Any, None) for key in optional)]
    try:
        return msgspec.defstruct("Keys", fields, rename=names, omit_defaults=True, gc=False)
    except ValueError:  # A struct's keys cannot hold quotes or backslashes, as users' classes may.
        return lambda *values: {
            key: value
            for key, value in zip([*keys, *optional], values, strict=False)
            if value is not None
        }
