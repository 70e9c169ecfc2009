"""The helper process's side of ledger work, which runs outside its worker."""

import os
import signal
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from inkledger.catalog import Model, open_model
from inkledger.kinds import KINDS, ModelKind

P = TypeVar("P")
T = TypeVar("T")


def run_with_model(kind: ModelKind[P], folder: Path, work: Callable[[Model[P]], T]) -> T:
    _defer_to_worker()
    return work(_model(kind.name, folder))


@cache
def _defer_to_worker() -> None:
    # A signal to the whole group must not end a job that the worker is draining.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(5)


@lru_cache(maxsize=1)
def _model(name: str, folder: Path) -> Model[Any]:
    model = open_model(KINDS[name], folder)
    threadpool_limits(1)
    return model
