"""Inkledger: read handwritten digits and label school budget lines."""

from os import PathLike
from pathlib import Path
from typing import Any


def load_model(path: str | PathLike[str]) -> Any:
    """A saved version (its folder, or its joblib file) as a fitted scikit-learn estimator.

    A joblib file is code: load only what you trust.
    """
    from inkledger.catalog import open_estimator

    return open_estimator(Path(path))
