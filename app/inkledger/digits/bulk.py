"""Read every image under some paths, carrying on past those that cannot be read."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from inkledger.digits.model.recipes import Predictor
from inkledger.digits.reading import Readings, read_inks
from inkledger.errors import InputError
from inkledger.images.folders import files_in
from inkledger.images.inputs import CHUNK
from inkledger.limits import Limits


def read_paths(
    model: Predictor, paths: Sequence[Path], limits: Limits, on_error: Callable[[InputError], None]
) -> Iterator[tuple[list[str], Readings]]:
    """The names and readings of a few files at a time, in order."""
    for path in paths:
        try:
            with files_in(path, limits) as files:
                for start in range(0, len(files), CHUNK):
                    names, inks = [], []
                    for file in files[start : start + CHUNK]:
                        try:
                            inks.append(file.ink(limits))
                            names.append(file.name)
                        except InputError as error:
                            on_error(error)
                    yield names, read_inks(model, inks)
        except InputError as error:
            on_error(error)
