"""`inkledger predict digits`"""

from collections.abc import Iterator
from typing import Any

from inkledger.cli.common import ModelsOption, load_current, settings_for
from inkledger.cli.pictures import PathsArgument, print_readings
from inkledger.kinds import DIGITS


def predict_digits(paths: PathsArgument, models: ModelsOption = None) -> None:
    """Read one handwritten digit from each file. Prints file,label,confidence."""
    from inkledger.digits.inks import ink_of
    from inkledger.digits.reading import read_inks
    from inkledger.images.arrays import BLANK

    settings = settings_for(models)
    model = load_current(DIGITS, settings).predictor

    def read(inks: list[Any]) -> Iterator[tuple[list[object], bool]]:
        found = read_inks(model, inks)
        for label, sure, doubt in zip(found.labels, found.confidence, found.uncertain, strict=True):
            yield ["" if label == BLANK else label, f"{sure:.4f}"], doubt

    print_readings(
        paths, settings, ["label", "confidence"], lambda file: ink_of(file, settings), read
    )
