"""A file that a user gave, on disk or in a request."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

ZIP_SIGNATURE = b"PK\x03\x04"
XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True)
class Source:
    name: str
    content: Path | bytes


def sources_at(paths: Sequence[Path]) -> list[Source]:
    """Name each file briefly, with its folder only where two have one name."""
    names = [path.name for path in paths]
    return [Source(p.name if names.count(p.name) == 1 else str(p), p) for p in paths]


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP_SIGNATURE, XLS_SIGNATURE))
