"""The results as Markdown tables, and as the README's chart."""

import matplotlib
from matplotlib.figure import Figure

from inkledger.reports.page import INK, MUTED


def figure_of(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def with_spread(result):
    spread = (max(result.rounds) - min(result.rounds)) / 2 / result.median
    return f"{figure_of(result.median)} ±{spread:.0%}"


def unit_of(workload):
    return "median ms" if workload.is_latency else "requests a second"


def table(header, lines):
    return "\n".join(f"| {' | '.join(line)} |" for line in [header, ["---"] * len(header), *lines])


def tables(rows, memory):
    speeds = [
        [
            f"{row.ours.workload.title} ({unit_of(row.ours.workload)})",
            *map(with_spread, (row.ours, *row.peers)),
            f"**{row.ratio:.1f}x** as fast",
            f"{figure_of(row.ceiling.median)}: {row.ceiling.speed / row.best_peer.speed:.1f}x",
        ]
        for row in rows
    ]
    titles = "One worker after the load (MB resident)", "The same, less shared libraries (MB)"
    weights = [
        [title, *map(figure_of, (ours, *peers)), f"**{ours / min(peers):.2f}** of the lightest", ""]
        for title, ours, *peers in zip(titles, *memory.values(), strict=True)
    ]
    header = ["Work", *memory, "Against the best peer", "Ceiling, with no model"]
    shares = [
        [
            row.ours.workload.title,
            f"{row.best_peer.entry.contender.name}, {row.best_peer.entry.batching}",
            with_spread(row.estimators_in_peer),
            f"{row.estimators_in_peer.speed / row.best_peer.speed:.1f}x",
            f"{row.ours.speed / row.estimators_in_peer.speed:.1f}x",
        ]
        for row in rows
    ]
    gains = ["With Inkledger's estimators", "Gain from the model", "Gain from the server"]
    return "\n\n".join(
        [
            table(header, [*speeds, *weights]),
            "Medians of the rounds; ± is half their range.",
            table(["Work", "Best peer", *gains], shares),
        ]
    )


def draw_panel(axes, row):
    results = [row.ours, *sorted(row.peers, key=lambda result: -result.speed)]
    medians = [result.median for result in results]
    bars = axes.barh(
        [result.entry.contender.name for result in results],
        medians,
        color=[INK] + [MUTED] * len(row.peers),
    )
    axes.bar_label(bars, [figure_of(median) for median in medians], padding=3)
    workload = row.ours.workload
    axes.set_title(f"{workload.title}: {row.ratio:.1f}x", loc="left", weight="bold", size=10)
    better = "less" if workload.is_latency else "more"
    axes.set_xlabel(f"{unit_of(workload)} ({better} is better)", loc="left", color="#555555")
    axes.set(xticks=[], xlim=(0, max(medians) * 1.2))
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def draw_chart(rows, path):
    with matplotlib.rc_context({"font.size": 9, "svg.hashsalt": "inkledger"}):
        figure = Figure(figsize=(11, 4), layout="constrained")
        figure.get_layout_engine().set(hspace=0.12)
        for kind, panels in zip(("digits", "budget"), figure.subplots(2, 3), strict=True):
            of_kind = [row for row in rows if row.ours.workload.kind == kind]
            for axes, row in zip(panels, of_kind, strict=True):
                draw_panel(axes, row)
        path.parent.mkdir(parents=True, exist_ok=True)
        figure.savefig(path, metadata={"Date": None})
