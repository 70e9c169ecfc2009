"""The report of `inkledger evaluate budget`."""

from pathlib import Path

from matplotlib.figure import Figure

from inkledger.budget.taxonomy import Rows
from inkledger.budget.training.scoreboard import Scoreboard
from inkledger.listing import Listing
from inkledger.reports.page import ACCENT, INK, MUTED, Section, TableBlock, chart, render

COLOURS = (INK, ACCENT, "#4c9a63", "#d9a521", "#7d5ba6", "#3aa6b9", "#333333")
PANELS_ACROSS = 3
MOST_PANELS = 12
LEAST_IN_A_BIN = 5


def write_report(path: Path, title: str, scoreboard: Scoreboard, rows: Rows) -> None:
    overall, *details = scoreboard.tables()
    for name in scoreboard.scores:
        details += [scoreboard.confusions(name), scoreboard.costliest(name, rows)]
    reliability = Section(
        "Reliability",
        "Predictions are grouped by tenths of confidence. On the diagonal, those made with 80% "
        "confidence are right 80% of the time; below it, a model is too sure. Groups of fewer "
        f"than {LEAST_IN_A_BIN} lines are left out.",
        chart(_reliability(scoreboard), "Accuracy against confidence, for each label"),
    )
    render(path, title, [_section(overall), reliability, *map(_section, details)])


def _section(summary: Listing) -> Section:
    return Section(
        summary.title, TableBlock(summary.headers, summary.rows) if summary.rows else "None."
    )


def _reliability(scoreboard: Scoreboard) -> Figure:
    labels = list(next(iter(scoreboard.scores.values())).labels)[:MOST_PANELS]
    down = -(-len(labels) // PANELS_ACROSS)
    figure = Figure(figsize=(9, 2.8 * down + 0.6), layout="constrained")
    for at, label in enumerate(labels, 1):
        axes = figure.add_subplot(down, min(PANELS_ACROSS, len(labels)), at)
        axes.plot([0, 1], [0, 1], color=MUTED, linestyle=":")
        for (name, scores), colour in zip(scoreboard.scores.items(), COLOURS, strict=False):
            counts, confidence, accuracy = scores.labels[label].reliability()
            enough = counts >= LEAST_IN_A_BIN
            legend = name if at == 1 else None
            axes.plot(confidence[enough], accuracy[enough], "o-", ms=3, color=colour, label=legend)
        axes.set_title(label)
    figure.supxlabel("Confidence")
    figure.supylabel("Accuracy")
    figure.legend(loc="outside upper center", ncols=4, frameon=False)
    return figure
