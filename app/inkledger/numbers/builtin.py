"""The built-in model, from the weights that `scripts.fit_weights` made."""

import hashlib

from inkledger.numbers.model.reader import RECIPE, WEIGHTS, builtin_reader
from inkledger.store.trained import Trained, TrainingData

# In the first stage of its training, and in the second.
COMPOSED = (170_000, 40_000)
DESCRIPTION = "numbers composed from MNIST, UCI optical, printed and generated digits"


def builtin() -> Trained:
    data = TrainingData(
        DESCRIPTION, sum(COMPOSED), hashlib.sha256(WEIGHTS.read_bytes()).hexdigest()
    )
    return Trained(RECIPE, {}, builtin_reader().state(), data, {})
