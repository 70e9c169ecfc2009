"""Draws a comparison: each class's dollars by group, with their ranges."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter

from inkledger.ledger.analysis.display import class_listing, main_classes, title_of, wording_listing
from inkledger.ledger.shapes import Comparison, Group
from inkledger.reports.page import ACCENT, INK, MUTED, Chart, Section, TableBlock, chart, render

COLOURS = (INK, ACCENT, "#e0a526", "#5b9a78", "#7d5ba6", MUTED)
CLASSES_DRAWN = 15
NAME_LENGTH = 60
RANGES = (
    "An amount is the sum of each line's dollars times the probability of the class. Its 90% range "
    "shows how far doubt about the labels could move it. Reviewing lines narrows the ranges. "
    "Groups that use the same words err together, so their gap is surer than their ranges suggest."
)


def write_comparison(path: Path, comparison: Comparison) -> None:
    classes = class_listing(comparison)
    sections = [Section("Verdict", comparison.verdict)] if comparison.verdict else []
    drawing = bars(comparison) if main_classes(comparison) else []
    table = TableBlock(classes.headers, classes.rows)
    sections.append(Section("By class", *comparison.notes, *drawing, RANGES, table))
    if comparison.wordings:
        wordings = wording_listing(comparison)
        sections.append(Section(wordings.title, TableBlock(wordings.headers, wordings.rows)))
    read = [" ".join(file.sentences()) for file in comparison.files]
    model = f"Labelled by the {comparison.model.name} model, version {comparison.model.version}."
    render(path, title_of(comparison), [*sections, Section("What was read", *read, model)])


def bars(comparison: Comparison) -> list[str | Chart]:
    groups = [group for group in comparison.groups if group.lines]
    drawn = sorted(groups, key=lambda group: -abs(group.total))[: len(COLOURS)]
    names = main_classes(comparison)[:CLASSES_DRAWN]
    per_pupil = all(group.pupils for group in drawn)

    figure = Figure(figsize=(7, 1 + len(names) * (0.18 + 0.17 * len(drawn))))
    axes = figure.subplots()
    thickness = 0.8 / len(drawn)
    handles = []
    for index, (group, colour) in enumerate(zip(drawn, COLOURS, strict=False)):
        amounts, *reach = zip(*bar_figures(group, names, per_pupil=per_pupil), strict=True)
        places = [row - 0.4 + thickness * (index + 0.5) for row in range(len(names))]
        whisker = {"elinewidth": 1, "capsize": 2}
        handles.append(
            axes.barh(places, amounts, thickness, xerr=reach, color=colour, error_kw=whisker)
        )
    axes.set_yticks(range(len(names)), names)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.set_xlabel("Dollars a pupil" if per_pupil else "Dollars")
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
    axes.locator_params(axis="x", nbins=5)
    legend = [group.name[:NAME_LENGTH] for group in drawn]
    axes.legend(handles, legend, frameon=False, loc="lower left", bbox_to_anchor=(0, 1), ncols=2)

    picture = chart(figure, f"{title_of(comparison)}, with 90% ranges. The table has the figures.")
    if len(drawn) < len(groups):
        return [f"The chart shows the {len(drawn)} largest of {len(groups):,} groups.", picture]
    return [picture]


def bar_figures(
    group: Group, names: Sequence[str], *, per_pupil: bool
) -> list[tuple[float, float, float]]:
    """Each class's length, and how far its range reaches below and above."""
    scale = (per_pupil and group.pupils) or 1
    figures = {
        c.name: (c.amount / scale, (c.amount - c.low) / scale, (c.high - c.amount) / scale)
        for c in group.classes
    }
    return [figures.get(name, (0, 0, 0)) for name in names]
