"""Writes a budget model's predictions as JSON."""

from collections.abc import Sequence

import msgspec
import numpy as np

from inkledger.budget.export import json_form, rounded
from inkledger.budget.model.network import Floats
from inkledger.budget.taxonomy import Schema
from inkledger.store.trained import ModelName

encode = msgspec.json.encode
Text = bytes | memoryview


def label_members(schema: Schema, probabilities: Floats, top: int) -> Sequence[Text]:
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


def with_explanation(members: Text, explanation: object) -> bytes:
    return b"".join((members, b',"explanation":', encode(explanation)))


def whole_answer(model: ModelName, ids: Sequence[object], members: Sequence[Text]) -> bytes:
    """An id of None is left out."""
    parts: list[Text] = [b'{"model":%b,"predictions":[' % encode(model)]
    for name, labels in zip(ids, members, strict=True):
        parts += (b"{" if name is None else b'{"id":%b,' % encode(name), labels, b"},")
    return b"".join([*parts[:-1], b"}]}"] if ids else [*parts, b"]}"])
