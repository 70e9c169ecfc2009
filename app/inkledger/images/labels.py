"""Labelled pictures: the table that names each one's label, and reading them all."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import PurePosixPath
from typing import TypeVar

from inkledger.errors import InputError, LimitError, excerpt
from inkledger.images.folders import LABELS, File
from inkledger.limits import Limits
from inkledger.progress import Report
from inkledger.tables.source import Source
from inkledger.tables.table import read_table

T = TypeVar("T")
COLUMNS = ("file", "label")
MOST_NAMED = 20


def listed_labels(files: Sequence[File], limits: Limits) -> dict[File, str] | None:
    """The pictures that labels.csv names, and their labels. None if there is no such table."""
    tables = [file for file in files if file.parts[-1].lower() == LABELS]
    by_name = defaultdict(list)
    for file in files:
        by_name[file.parts[-1]].append(file)
    labels: dict[File, str] = {}
    faults = []
    for listing in tables:
        table = read_table(Source(listing.name, listing.content(limits)), limits, expected=COLUMNS)
        names, texts = (table[table.require(column)].fill_null("") for column in COLUMNS)
        for row, (name, label) in enumerate(zip(names, texts, strict=True)):
            parts = PurePosixPath(name.replace("\\", "/")).parts or ("",)
            named = by_name[parts[-1]]
            # A path from the table's folder, or else a name that only one picture has.
            found = [file for file in named if file.parts == listing.parts[:-1] + parts] or named
            place = f"{table.place(row)}: {excerpt(name)}"
            if len(found) != 1:
                faults.append(f"{place} is {'in several folders' if found else 'not there'}.")
            elif labels.setdefault(found[0], label) != label:
                faults.append(f"{place} already has another label.")
    refuse(faults)
    return labels if tables else None


def each_of(
    files: Sequence[File], read: Callable[[File], T], report: Report | None = None
) -> list[T]:
    """One error names every file that is at fault, so that all can be put right at once."""
    results, faults = [], []
    for done, file in enumerate(files, 1):
        try:
            results.append(read(file))
        except LimitError:
            raise
        except InputError as error:
            faults.append(str(error))
        if report:
            report(done, len(files))
    refuse(faults)
    return results


def refuse(faults: Sequence[str]) -> None:
    if faults:
        more = [f"There are {len(faults) - MOST_NAMED:,} more."] * (len(faults) > MOST_NAMED)
        raise InputError("\n".join([*faults[:MOST_NAMED], *more]))
