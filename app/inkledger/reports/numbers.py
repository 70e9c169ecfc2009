"""The report of `inkledger evaluate numbers`."""

from pathlib import Path, PurePath

import numpy as np

from inkledger.images.tiles import as_bytes, as_data_url
from inkledger.images.writing import find_writing
from inkledger.numbers.reading import views_of
from inkledger.numbers.training.evaluation import Evaluation
from inkledger.reports.doubt import coverage_section, mistakes_section
from inkledger.reports.page import Picture, Section, TableBlock, render


def write_report(path: Path, title: str, evaluation: Evaluation) -> None:
    def mistake(row: int) -> list[Picture]:
        image, reading = evaluation.numbers.images[row], evaluation.readings[row]
        picture = image.open()
        strip = np.clip(views_of(picture, find_writing(picture))[0].values, 0, 1)
        caption = (
            f"{evaluation.numbers.labels[row] or 'blank'} read as {reading.text or 'blank'} "
            f"({reading.confidence:.0%}), {PurePath(image.name).name}"
        )
        return [Picture(as_data_url(as_bytes(strip)), caption)]

    headers, rows, heading = evaluation.by_confidence()
    rule = "A number is right when its whole text is. A point and a comma count as the same."
    sections = [
        Section("Scores", f"{title}. {rule}", TableBlock(["Score", "Value"], evaluation.summary())),
        Section(heading, "The last two columns should agree.", TableBlock(headers, rows)),
        coverage_section(evaluation),
        mistakes_section(evaluation, mistake, "as the model saw it"),
    ]
    render(path, "Number evaluation", sections)
