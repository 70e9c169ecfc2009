"""`inkledger predict digits`"""

import csv
import sys
from pathlib import Path
from typing import Annotated

import typer

from inkledger.cells import as_text
from inkledger.cli.common import ModelsOption, load_current, note, printable, settings_for
from inkledger.errors import InputError
from inkledger.kinds import DIGITS


def predict_digits(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="PATH...", help="Pictures, text bitmaps, or folders or zips of them."
        ),
    ],
    models: ModelsOption = None,
) -> None:
    """Read one handwritten digit from each file. Prints file,label,confidence."""
    from inkledger.digits.bulk import read_paths
    from inkledger.digits.reading import SURE
    from inkledger.images.arrays import BLANK

    settings = settings_for(models)
    model = load_current(DIGITS, settings).predictor
    failed = uncertain = 0

    def report(error: InputError) -> None:
        nonlocal failed
        failed += 1
        note(str(error))

    table = csv.writer(sys.stdout, lineterminator="\n")
    table.writerow(["file", "label", "confidence"])
    for names, readings in read_paths(model, paths, settings, report):
        uncertain += int(readings.uncertain.sum())
        for name, label, sure in zip(names, readings.labels, readings.confidence, strict=True):
            shown = as_text(printable(name).encode(errors="replace").decode())
            table.writerow([shown, "" if label == BLANK else label, f"{sure:.4f}"])
    if uncertain:
        note(f"Uncertain, with a confidence under {SURE}: {uncertain:,}.")
    if failed:
        raise typer.Exit(1)
