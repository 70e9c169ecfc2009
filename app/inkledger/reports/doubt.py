"""The sections that the reports on digits and on numbers share."""

from collections.abc import Callable

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from inkledger.images.arrays import SURE
from inkledger.reports.page import ACCENT, INK, Gallery, Picture, Section, chart
from inkledger.scoring import Scored

MOST_MISTAKES = 2000


def coverage_section(evaluation: Scored) -> Section:
    coverage, error = evaluation.coverage_and_error()
    sure = ~evaluation.uncertain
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
        chart(figure, "The error rate against the share answered"),
    )


def mistakes_section(
    evaluation: Scored, pictures: Callable[[int], list[Picture]], how: str
) -> Section:
    if not evaluation.wrong:
        return Section("Mistakes", "Every one was read correctly.")
    rows = evaluation.surest_mistakes()[:MOST_MISTAKES]
    shown = "Each mistake" if len(rows) == evaluation.wrong else f"The first {len(rows):,} mistakes"
    gallery = Gallery(list(map(pictures, rows)))
    return Section("Mistakes", f"{shown}, most confident first, {how}.", gallery)
