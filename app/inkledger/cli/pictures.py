"""What the commands on digits and on numbers share."""

from __future__ import annotations

import csv
import sys
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from inkledger.cells import as_text
from inkledger.cli.common import note, print_table, printable
from inkledger.listing import shown_score
from inkledger.store.trained import Trained

if TYPE_CHECKING:
    from inkledger.images.folders import File
    from inkledger.limits import Limits

T = TypeVar("T")

AT_A_TIME = 128
PathsArgument = Annotated[
    list[Path],
    typer.Argument(metavar="PATH...", help="Pictures, text bitmaps, or folders or zips of them."),
]


def print_readings(
    paths: Sequence[Path],
    limits: Limits,
    headers: Sequence[str],
    load: Callable[[File], T],
    read: Callable[[list[T]], Iterable[tuple[list[Any], bool]]],
) -> None:
    """A row for each file that loads. `read` gives its cells, and whether it is uncertain."""
    from inkledger.caches import load_numba_without_blas
    from inkledger.images.arrays import SURE
    from inkledger.images.folders import loaded_from

    load_numba_without_blas()
    failed = uncertain = 0

    def report(error: Exception) -> None:
        nonlocal failed
        failed += 1
        note(str(error))

    table = csv.writer(sys.stdout, lineterminator="\n")
    table.writerow(["file", *headers])
    files = loaded_from(paths, limits, load, report, note)
    while some := list(islice(files, AT_A_TIME)):
        rows = read([loaded for _, loaded in some])
        for (name, _), (cells, in_doubt) in zip(some, rows, strict=True):
            uncertain += in_doubt
            table.writerow([as_text(printable(name).encode(errors="replace").decode()), *cells])
    if uncertain:
        note(f"Uncertain, with a confidence under {SURE}: {uncertain:,}.")
    if failed:
        raise typer.Exit(1)


def print_scores(trained: Trained) -> None:
    if trained.scores:
        print_table(["Score", "Value"], [shown_score(*score) for score in trained.scores.items()])
    else:
        note("No pictures were held out, so there is no score.")
