"""Inkledger: read handwritten digits and label school budget lines."""

import os
from os import PathLike
from pathlib import Path
from typing import Any

# Numba keeps compiled kernels beside their source, or in the home folder, or fails at import.
if not (os.environ.get("NUMBA_CACHE_DIR") or os.access(Path(__file__).parent, os.W_OK)):
    from inkledger.caches import move_kernel_cache

    move_kernel_cache()


def load_model(path: str | PathLike[str]) -> Any:
    """A saved version (its folder, or its joblib file) as a fitted scikit-learn estimator.

    A joblib file is code: load only what you trust.
    """
    from inkledger.catalog import open_estimator

    return open_estimator(Path(path))
