"""The report of `inkledger evaluate digits`."""

from functools import partial
from pathlib import Path, PurePath

import numpy as np
from matplotlib.colors import LinearSegmentedColormap, PowerNorm
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from inkledger.digits.model.recipes import Predictor
from inkledger.digits.reading import read_inks
from inkledger.digits.training.evaluation import Evaluation, errors_by_k
from inkledger.images.arrays import BLANK, DIGITS
from inkledger.images.tiles import as_bytes, as_data_url, as_tile
from inkledger.reports.doubt import coverage_section, mistakes_section
from inkledger.reports.page import ACCENT, INK, Picture, Section, TableBlock, chart, render

NEIGHBOURS = 3


def write_report(path: Path, title: str, model: Predictor, evaluation: Evaluation) -> None:
    scores = TableBlock(["Score", "Value"], evaluation.summary())
    sections = [
        Section("Scores", title + ".", scores, TableBlock(*evaluation.by_digit()[:2])),
        _confusion(evaluation),
        _error_against_k(model, evaluation),
        coverage_section(evaluation),
        mistakes_section(
            evaluation,
            partial(_mistake, model, evaluation),
            "beside the nearest stored digits and their distances",
        ),
    ]
    render(path, "Digit evaluation", sections)


def _confusion(evaluation: Evaluation) -> Section:
    counts = evaluation.confusion()
    if not counts[:, DIGITS].any():
        counts = counts[:, :DIGITS]
    figure = Figure(figsize=(6, 5.5))
    axes = figure.subplots()
    # A steep scale, so that a single mistake shows beside hundreds of right answers.
    scale = PowerNorm(0.4, 0, counts.max())
    axes.imshow(counts, cmap=LinearSegmentedColormap.from_list("", ["white", INK]), norm=scale)
    for true, answer in np.argwhere(counts):
        count = counts[true, answer]
        colour = "white" if scale(count) > 0.6 else "black"
        axes.text(answer, true, str(count), ha="center", va="center", color=colour)
    axes.set_xticks(range(counts.shape[1]), [*map(str, range(DIGITS)), "blank"][: counts.shape[1]])
    axes.set(yticks=range(DIGITS), xlabel="Read as", ylabel="True digit")
    return Section("Confusion matrix", chart(figure, "How often each digit was read as each other"))


def _error_against_k(model: Predictor, evaluation: Evaluation) -> Section:
    errors = errors_by_k(model, evaluation.digits)
    rates = {k: wrong / len(evaluation.mistaken) for k, wrong in errors.items()}
    figure = Figure(figsize=(6.5, 3))
    axes = figure.subplots()
    axes.plot(list(rates), list(rates.values()), "o-", color=INK, clip_on=False)
    axes.plot(model.k, rates[model.k], "o", color=ACCENT, ms=10, label="This model", clip_on=False)
    axes.set(xticks=list(rates), xlabel="k, the neighbours that count", ylabel="Error rate")
    axes.set_ylim(0, 1.3 * max(rates.values()) or 0.01)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.legend(frameon=False)
    return Section(
        "Error against k",
        "The same stored digits, asked with other values of k. A k picked from this chart would "
        "flatter the score: choose it on training data.",
        chart(figure, "The error rate for each number of neighbours"),
    )


def _mistake(model: Predictor, evaluation: Evaluation, row: int) -> list[Picture]:
    digits, readings = evaluation.digits, evaluation.readings
    label, confidence = readings.labels[row], readings.confidence[row]
    answer = "blank" if label == BLANK else f"{label} ({confidence:.0%})"
    name = PurePath(digits.names[row]).name.removeprefix(f"{digits.source}[").rstrip("]")
    caption = f"{digits.labels[row]} read as {answer}, {name}"
    asked = Picture(as_data_url(as_bytes(as_tile(digits.inks[row].pixels))), caption)
    (near,) = read_inks(model, [digits.inks[row]], NEIGHBOURS).neighbors
    return [
        asked,
        *(Picture(each.picture or "", f"{each.label} at {each.distance:.2f}") for each in near),
    ]
