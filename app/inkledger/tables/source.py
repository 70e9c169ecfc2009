"""A file that a user gave, on disk or in a request."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Source:
    name: str
    content: Path | bytes


def sources_at(paths: Sequence[Path]) -> list[Source]:
    """Name each file briefly, with its folder only where two have one name."""
    names = [path.name for path in paths]
    return [Source(p.name if names.count(p.name) == 1 else str(p), p) for p in paths]
