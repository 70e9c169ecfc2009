"""Writes a budget model's predictions as JSON."""

from collections.abc import Sequence

import msgspec
import numpy as np
from numpy.typing import NDArray

from inkledger.budget.export import json_form, rounded
from inkledger.budget.taxonomy import Schema
from inkledger.store.trained import ModelName

encode = msgspec.json.encode


def label_members(schema: Schema, probabilities: NDArray[np.floating], top: int) -> list[bytes]:
    """For each row, what stands between its prediction's braces. A `top` of 0 keeps every class."""
    if not top:
        return json_form(schema).fill(probabilities)
    values = rounded(probabilities)
    by_label = []
    for label, span in schema.slices.items():
        order = np.argsort(-values[:, span], axis=1, kind="stable")[:, :top]
        names = np.array(schema.classes[label], object)[order].tolist()
        likeliest = values[np.arange(len(order))[:, None], order + span.start].tolist()
        by_label.append(map(dict, map(zip, names, likeliest)))
    rows = zip(*by_label, strict=True)
    return [encode(dict(zip(schema.classes, row, strict=True)))[1:-1] for row in rows]


def with_explanation(members: bytes, explanation: object) -> bytes:
    return b'%b,"explanation":%b' % (members, encode(explanation))


def whole_answer(model: ModelName, ids: Sequence[object], members: Sequence[bytes]) -> bytes:
    """An id of None is left out."""
    parts = [b'{"model":%b,"predictions":[' % encode(model)]
    for name, labels in zip(ids, members, strict=True):
        parts += (b"{" if name is None else b'{"id":%b,' % encode(name), labels, b"},")
    parts[-1] = parts[-1].removesuffix(b",") + b"]}"
    return b"".join(parts)
