"""Lets small requests that arrive together share one call of the model."""

import asyncio
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from inkledger.errors import InputError


@dataclass
class _Round:
    items: list[Any] = field(default_factory=list)
    results: Any = None


class Batcher:
    """Pools what is already waiting in one turn of the event loop, so it adds no delay."""

    def __init__(self) -> None:
        self._open: dict[Hashable, _Round] = {}

    async def run(self, key: Hashable, work: Callable[[list[Any]], Any], items: list[Any]) -> Any:
        """`work(items)`, where `work` is the same for one `key` and gives a result an item."""
        pooled = self._open.get(key) or self._open.setdefault(key, _Round())
        start = len(pooled.items)
        pooled.items += items
        await asyncio.sleep(0)
        if self._open.get(key) is pooled:
            del self._open[key]
            with suppress(InputError):
                pooled.results = work(pooled.items)
        if pooled.results is None:
            # One request's fault is not the others', and its error must count its own items.
            return work(items)
        return pooled.results[start : start + len(items)]
