"""Labelled digits from a folder, a zip or an .npz file."""

import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath
from typing import Any

import numpy as np

from inkledger.digits.inks import Ink, ink_of, list_inks
from inkledger.errors import InputError, excerpt
from inkledger.images.arrays import DIGITS, Integers
from inkledger.images.bitmaps import without_channel
from inkledger.images.folders import ZIP_ERRORS, File, files_in, open_zip
from inkledger.images.labels import each_of, listed_labels
from inkledger.limits import Limits
from inkledger.progress import Progress, silent

TRAINING_FOLDER, TEST_FOLDER = "trainingdigits", "testdigits"
DIGIT_NAMES = frozenset("0123456789")
LABELLED_NAME = re.compile(r"[0-9][-_ ]")


@dataclass(frozen=True)
class Dataset:
    source: str
    names: list[str]
    inks: list[Ink]
    labels: Integers


def load_split(
    path: Path, limits: Limits, progress: Progress = silent
) -> tuple[Dataset, Dataset | None]:
    """The digits to train on and, if `path` holds trainingDigits and testDigits, to test on."""
    if path.suffix.lower() == ".npz" and path.is_file():
        return _load_arrays(path, limits), None
    source = path.resolve().name
    with files_in(path, limits) as found:
        listed = listed_labels(found, limits) or {}
        files = list(listed) or [file for file in found if not file.is_paperwork]
        labels = each_of(files, lambda file: _label(file, listed.get(file)))
        labelled = dict(zip(files, labels, strict=True))
        training, test = _below(labelled, TRAINING_FOLDER), _below(labelled, TEST_FOLDER)
        if not (training and test):
            return _load_files(source, labelled, limits, progress), None
        return (
            _load_files(f"{source}/trainingDigits", training, limits, progress),
            _load_files(f"{source}/testDigits", test, limits, progress),
        )


def _as_labels(values: Any, count: int, name: str) -> Integers:
    """One digit from 0 to 9 for each of `count` images, given as numbers or as text."""
    labels = np.asarray(values)
    if labels.size != count:
        raise InputError(f"{name} has {count:,} images but {labels.size:,} labels.")
    labels = labels.reshape(count)
    allowed = np.arange(DIGITS).astype(labels.dtype if labels.dtype.kind in "US" else np.int64)
    if len(wrong := np.flatnonzero(~np.isin(labels, allowed))):
        raise InputError(
            f"Label {wrong[0]} of {name} is {excerpt(labels[wrong[0]])}, not a digit from 0 to 9."
        )
    return labels.astype(np.int64)


def _below(files: dict[File, int], folder: str) -> dict[File, int]:
    return {file: files[file] for file in files if folder in map(str.lower, file.parts[:-1])}


def _load_files(source: str, files: dict[File, int], limits: Limits, progress: Progress) -> Dataset:
    if not files:
        raise InputError(f"{source} holds no bitmaps or pictures.")
    inks = each_of(
        list(files), partial(ink_of, limits=limits), partial(progress, f"Reading {source}")
    )
    return Dataset(source, [file.name for file in files], inks, np.array(list(files.values())))


def _label(file: File, listed: str | None) -> int:
    if listed is not None:
        if listed not in DIGIT_NAMES:
            raise InputError(f"{file.name} is labelled {excerpt(listed)}, which is not one digit.")
        return int(listed)
    *folders, name = file.parts
    if folders and folders[-1] in DIGIT_NAMES:
        if LABELLED_NAME.match(name) and name[0] != folders[-1]:
            raise InputError(
                f"{file.name} is a {folders[-1]} by its folder but a {name[0]} by its name. "
                "Move or rename it."
            )
        return int(folders[-1])
    if name[0] not in DIGIT_NAMES:
        raise InputError(
            f"{file.name} has no label. Start its name with its digit, as in "
            f"7_a{PurePath(name).suffix}, or put it in a subfolder named after the digit."
        )
    if name[1:2] in DIGIT_NAMES:
        raise InputError(
            f"{file.name} is named after several digits. If it shows a {name[0]} alone, start its "
            f"name with {name[0]}_. Whole numbers are for the `numbers` commands."
        )
    return int(name[0])


def _load_arrays(path: Path, limits: Limits) -> Dataset:
    with open_zip(path, limits) as archive:
        if not {"images.npy", "labels.npy"} <= set(archive.namelist()):
            raise InputError(f"{path} needs two arrays, named images and labels.")
    try:
        with np.load(path, allow_pickle=False) as arrays:
            images, labels = arrays["images"], arrays["labels"]
    except ZIP_ERRORS:
        raise InputError(f"{path} is damaged, or holds objects where numbers belong.") from None
    images = without_channel(images)
    if images.ndim not in (2, 3) or images.size == 0:
        raise InputError(f"The images in {path} have shape {images.shape}, not (n, height, width).")
    names = [f"{path}[{row}]" for row in range(len(images))]
    labels = _as_labels(labels, len(images), str(path))
    return Dataset(path.name, names, list_inks(images, limits, names), labels)
