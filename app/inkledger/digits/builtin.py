"""The built-in model, as `scripts.fit_weights` fitted it."""

from dataclasses import asdict
from importlib.resources import files
from pathlib import Path

import joblib

from inkledger.store.trained import Trained, TrainingData

FITTED = files("inkledger.digits") / "fitted.joblib"


def builtin() -> Trained:
    with FITTED.open("rb") as file:
        fields = joblib.load(file)
    return Trained(**fields | {"training_data": TrainingData(**fields["training_data"])})


def ship(trained: Trained, path: Path) -> None:
    fields = asdict(trained)
    # The stored pictures are only ever shown, and sixteen greys take half the room.
    fields["state"]["tiles"] = (trained.state["tiles"] >> 4) * 17
    joblib.dump(fields, path, compress=("xz", 9))
