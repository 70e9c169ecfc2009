"""The report of `inkledger evaluate digits`."""

from pathlib import Path, PurePath

import numpy as np
from matplotlib.colors import LinearSegmentedColormap, PowerNorm
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from inkledger.digits.model.recipes import Predictor
from inkledger.digits.reading import SURE, read_inks
from inkledger.digits.training.evaluation import DIGIT_HEADERS, Evaluation, errors_by_k
from inkledger.images.arrays import BLANK, DIGITS
from inkledger.images.tiles import as_bytes, as_data_url, as_tile
from inkledger.reports.page import ACCENT, INK, Gallery, Picture, Section, TableBlock, chart, render

NEIGHBOURS = 3
MOST_MISTAKES = 2000


def write_report(path: Path, title: str, model: Predictor, evaluation: Evaluation) -> None:
    scores = TableBlock(["Score", "Value"], evaluation.summary())
    sections = [
        Section("Scores", title + ".", scores, TableBlock(DIGIT_HEADERS, evaluation.by_digit())),
        _confusion(evaluation),
        _error_against_k(model, evaluation),
        _coverage(evaluation),
        _mistakes(model, evaluation),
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


def _coverage(evaluation: Evaluation) -> Section:
    coverage, error = evaluation.coverage_and_error()
    sure = ~evaluation.readings.uncertain
    missed = int(evaluation.mistaken[sure].sum())
    figure = Figure(figsize=(6.5, 3))
    axes = figure.subplots()
    axes.plot(coverage, error, color=INK, marker="." if len(error) < 50 else "")
    if sure.any():
        point = sure.mean(), missed / sure.sum()
        axes.plot(*point, "o", color=ACCENT, ms=8, label=f"Confidence of {SURE}", clip_on=False)
        axes.legend(frameon=False)
    axes.set(xlabel="Share answered, most confident first", ylabel="Error among those answered")
    axes.set(xlim=(max(sure.mean() - 0.2, 0), 1.002), ylim=(0, 1.15 * error.max() or 0.01))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    return Section(
        "Coverage and error",
        f"Passing the uncertain answers to a person leaves {sure.mean():.1%} to the model, "
        f"with {missed:,} wrong among them.",
        chart(figure, "The error rate against the share of digits answered"),
    )


def _mistakes(model: Predictor, evaluation: Evaluation) -> Section:
    if not evaluation.wrong:
        return Section("Mistakes", "Every digit was read correctly.")
    digits, readings = evaluation.digits, evaluation.readings
    rows = sorted(np.flatnonzero(evaluation.mistaken), key=lambda row: -readings.confidence[row])
    rows = rows[:MOST_MISTAKES]
    evidence = read_inks(model, [digits.inks[row] for row in rows], NEIGHBOURS).neighbors
    strips = []
    for row, neighbours in zip(rows, evidence, strict=True):
        label, confidence = readings.labels[row], readings.confidence[row]
        answer = "blank" if label == BLANK else f"{label} ({confidence:.0%})"
        name = PurePath(digits.names[row]).name.removeprefix(f"{digits.source}[").rstrip("]")
        caption = f"{digits.labels[row]} read as {answer}, {name}"
        asked = Picture(as_data_url(as_bytes(as_tile(digits.inks[row]))), caption)
        near = [
            Picture(each.picture, f"{each.label} at {each.distance:.2f}") for each in neighbours
        ]
        strips.append([asked, *near])
    shown = "Each mistake" if len(rows) == evaluation.wrong else f"The first {len(rows):,} mistakes"
    return Section(
        "Mistakes",
        f"{shown}, most confident first, beside the nearest stored digits and their distances.",
        Gallery(strips),
    )
