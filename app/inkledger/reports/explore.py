"""The report of `inkledger explore`."""

from itertools import islice
from pathlib import Path

from matplotlib.figure import Figure

from inkledger.datasets.exploring import LONGEST_EXAMPLE, Exploration
from inkledger.reports.page import INK, Chart, Section, TableBlock, chart, render

MOST_BARS = 40


def write_report(path: Path, exploration: Exploration) -> None:
    columns = exploration.columns
    sections = [Section("Columns", TableBlock(columns.headers, columns.rows))]
    for name, counts in exploration.histograms.items():
        sections.append(Section(name, _bars(counts, f"Lines by {name}")))
    if exploration.classes:
        labels = exploration.labels()
        charts = [_bars(each, f"Lines by {label}") for label, each in exploration.classes.items()]
        sections.append(Section("Labels", TableBlock(labels.headers, labels.rows), *charts))
    if exploration.words:
        sections.append(Section("Commonest words", _bars(exploration.words, "Times each is used")))
    render(path, columns.title, sections)


def _bars(counts: dict[str, int], description: str) -> Chart:
    shown = dict(islice(counts.items(), MOST_BARS))
    figure = Figure(figsize=(6.5, 0.5 + 0.22 * len(shown)))
    axes = figure.add_subplot()
    bars = axes.barh(range(len(shown)), list(shown.values()), color=INK)
    axes.bar_label(bars, fmt="{:,.0f}", padding=3)
    axes.set_yticks(range(len(shown)), [name[: 2 * LONGEST_EXAMPLE] for name in shown])
    axes.set(xticks=[], ylim=(len(shown) - 0.4, -0.6))
    axes.set_title(description, loc="left")
    axes.spines["bottom"].set_visible(False)
    return chart(figure, description)
