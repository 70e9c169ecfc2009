"""The helper process's side of a job that runs apart from its worker."""

import os
import signal
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from app.catalog import Model, open_model
from app.trained import Kind

T = TypeVar("T")


def run_with_model(kind: Kind, folder: Path, job: Callable[..., T], *arguments: Any) -> T:
    _defer_to_worker()
    return job(_model(kind, folder), *arguments)


@cache
def _defer_to_worker() -> None:
    # A signal to the whole group must not end a job that the worker is draining.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(5)


@lru_cache(maxsize=1)
def _model(kind: Kind, folder: Path) -> Model:
    model = open_model(kind, folder)
    threadpool_limits(1)
    return model
