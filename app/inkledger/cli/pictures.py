"""What the commands on pictures share: their paths, their options and their CSV."""

from __future__ import annotations

import csv
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from inkledger.cells import as_text
from inkledger.cli.common import note, printable

if TYPE_CHECKING:
    from inkledger.images.folders import File
    from inkledger.limits import Limits

T = TypeVar("T")

PathsArgument = Annotated[
    list[Path],
    typer.Argument(metavar="PATH...", help="Pictures, text bitmaps, or folders or zips of them."),
]
PatternOption = Annotated[
    str | None, typer.Option(metavar="REGEX", help=r"What every number looks like, as \d+\.\d.")
]
MinOption = Annotated[float | None, typer.Option("--min", help="The least that a number can be.")]
MaxOption = Annotated[float | None, typer.Option("--max", help="The most that a number can be.")]


def print_readings(
    paths: Sequence[Path],
    limits: Limits,
    headers: Sequence[str],
    load: Callable[[File], T],
    read: Callable[[list[T]], Iterable[tuple[Sequence[object], bool]]],
) -> None:
    """A row for each file. `read` gives its cells, and whether it is uncertain."""
    from inkledger.images.arrays import SURE
    from inkledger.images.folders import loaded_from

    failed = uncertain = 0

    def report(error: Exception) -> None:
        nonlocal failed
        failed += 1
        note(str(error))

    table = csv.writer(sys.stdout, lineterminator="\n")
    table.writerow(["file", *headers])
    for names, loaded in loaded_from(paths, limits, load, report):
        for name, (cells, in_doubt) in zip(names, read(loaded), strict=True):
            uncertain += in_doubt
            table.writerow([as_text(printable(name).encode(errors="replace").decode()), *cells])
    if uncertain:
        note(f"Uncertain, with a confidence under {SURE}: {uncertain:,}.")
    if failed:
        raise typer.Exit(1)
