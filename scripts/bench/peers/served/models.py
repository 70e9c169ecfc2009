"""The two estimators that a peer serves, and answers in the shape of Inkledger's own."""

import os

import joblib
import numpy as np

from inkledger.budget.taxonomy import CLASSES

PORT = int(os.environ["PEER_PORT"])
BATCH_SIZE = int(os.environ["PEER_BATCH_SIZE"])
BATCH_WAIT = float(os.environ["PEER_BATCH_WAIT"])


def load(path):
    if path.endswith(".joblib"):
        return joblib.load(path)
    from inkledger import load_model

    return load_model(path)


class Models:
    def __init__(self):
        self.digits = load(os.environ["PEER_DIGITS"])
        self.budget = load(os.environ["PEER_BUDGET"])

    def digit_probabilities(self, images):
        return self.digits.predict_proba(np.asarray(images, dtype=np.float32))

    def row_probabilities(self, rows):
        return self.budget.predict_proba(rows)

    def read_digits(self, images):
        return [
            {"label": chances.index(max(chances)), "probabilities": chances}
            for chances in self.digit_probabilities(images).tolist()
        ]

    def label_rows(self, rows):
        return [
            {label: dict(zip(names, chances, strict=False)) for label, names in CLASSES.items()}
            for chances in map(iter, self.row_probabilities(rows).tolist())
        ]
