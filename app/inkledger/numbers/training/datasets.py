"""Labelled numbers from a folder or a zip."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from inkledger.errors import InputError
from inkledger.images.folders import LABELS, File, files_in
from inkledger.images.inputs import Measured
from inkledger.images.labels import each_of, listed_labels
from inkledger.limits import Limits
from inkledger.progress import Progress, silent


@dataclass(frozen=True)
class Dataset:
    source: str
    images: list[Measured]
    # Empty for a blank.
    labels: list[str]


def load_numbers(path: Path, limits: Limits, progress: Progress = silent) -> Dataset:
    def read(file: File) -> Measured:
        image = file.measured(limits)
        image.open()  # So that a damaged one is named now, with the others.
        return image

    source = path.resolve().name
    with files_in(path, limits) as files:
        labels = listed_labels(files, limits)
        if not labels:
            raise InputError(f"{path} needs a {LABELS}, with a row of file,label for each picture.")
        images = each_of(list(labels), read, partial(progress, f"Reading {source}"))
    return Dataset(source, images, list(labels.values()))
