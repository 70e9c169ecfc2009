"""Finds the rows that add up other rows.

A figure that equals the lines beside it proves little, since a long file holds many such by
chance. So rows are judged by shape: rows that look alike, and unlike lines, are totals if most of
them add up. Rows that look just like lines are totals only if they account for the whole file.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from inkledger.ledger.distinct import Ints, Mask

# In a long file, a shape that is common and never adds up is ruled out from this many marked rows.
TRIAL_ROWS = 300
# A total that is this far from its lines is out of date. One that is farther is something else.
STALE = 0.2
# Rows that look like lines are searched for totals in files of up to this many lines.
OUTLINE_LINES = 20_000
# Figures that are multiples of this many cents often add up by chance.
ROUND = 5000
# Equal sums are passed over where they would come about by chance more often than this.
CHANCE = 0.002


@dataclass(frozen=True)
class Rows:
    """The rows that have figures, in order."""

    # In cents, a column for each column of money.
    figures: Ints
    # Whether a heading, a gap or the top of a sheet comes just before.
    opens: Mask
    # Rows that look alike have one number. Those that look like lines have 0.
    shape: Ints
    # Labelled as a total past doubt, or labelled as a line might be: `Total Quality Training`.
    sure: Mask
    loose: Mask
    # Lacks a cell that lines have.
    thin: Mask

    def reversed(self) -> Rows:
        opens = np.r_[True, self.opens[:0:-1]]
        flipped = (part[::-1] for part in (self.shape, self.sure, self.loose, self.thin))
        return Rows(self.figures[::-1], opens, *flipped)  # type: ignore[arg-type]


class Run(NamedTuple):
    """The rows from `start` up to `stop` that a total adds up, or comes nearest to adding up."""

    start: int
    stop: int
    lines: int
    # How far the total is from their sum, as a share of it.
    gap: float = 0

    @property
    def exact(self) -> bool:
        return self.gap == 0


@dataclass
class Totals:
    runs: dict[int, Run] = field(default_factory=dict)
    # Rows that may be totals, with nothing to settle it.
    doubts: list[int] = field(default_factory=list)


def find_totals(rows: Rows) -> Totals:
    found = _marked(rows)
    parents, proved = _unmarked(rows, found)
    if not proved:
        return replace(found, doubts=[*found.doubts, *parents])
    sure = rows.sure.copy()
    sure[[*found.runs, *parents]] = True
    found = _marked(replace(rows, sure=sure))
    return replace(found, runs=found.runs | parents)


def _marked(rows: Rows) -> Totals:
    """Totals stand under their lines or over them. The way that proves more goes first."""

    def below(sure: Mask) -> Totals:
        return _by_shape(replace(rows, sure=sure))

    def above(sure: Mask) -> Totals:
        found, count = _by_shape(replace(rows, sure=sure).reversed()), len(sure)
        return Totals({count - 1 - row: _flipped(run, count) for row, run in found.runs.items()})

    tried = {way: way(rows.sure) for way in (below, above)}
    first, second = sorted(tried, key=lambda way: -sum(r.exact for r in tried[way].runs.values()))
    found, sure = tried[first], rows.sure.copy()
    sure[list(found.runs)] = True
    rest = second(sure) if (sure != rows.sure).any() else tried[second]
    better = {row: run for row, run in rest.runs.items() if run.exact}
    runs = rest.runs | found.runs | better | {r: run for r, run in found.runs.items() if run.exact}
    return Totals(runs, [row for row in found.doubts + rest.doubts if row not in runs])


def _by_shape(rows: Rows) -> Totals:
    """Test the marked rows, and rule out shapes until those that are left add up."""
    sure, marked = rows.sure.copy(), (rows.shape > 0) | rows.sure
    for end in np.flatnonzero(marked)[TRIAL_ROWS:][:1]:
        for shape, tested in _shapes(rows, _scan(rows, marked[:end], sure), sure).items():
            if len(tested) >= 20 and _rate(tested) < 0.25:
                marked &= (rows.shape != shape) | sure
    doubts: set[int] = set()
    while True:
        runs = _scan(rows, marked, sure)
        shapes = _shapes(rows, runs, sure)
        failing = [shape for shape, tested in shapes.items() if not _adds_up(rows, tested)]
        # A chance match upsets the sums after it, so the shapes that have one go first.
        lucky = sorted((s for s in failing if _rate(shapes[s])), key=lambda s: _rate(shapes[s]))
        covered = _covered(runs, len(sure))
        stale = [
            row
            for shape, tested in shapes.items()
            for row, run in tested.items()
            if 0 < run.gap <= STALE and not covered[row]
            if shape not in failing or (rows.loose[row] and rows.thin[row])
            if rows.thin[row] or not rows.loose[row] or run.gap <= STALE / 4
        ]
        if stale and not lucky:
            sure[stale] = True
        elif failing:
            for shape in lucky[:1] or failing:
                marked &= (rows.shape != shape) | sure
                doubts.update(r for r in _doubtful(rows, shapes[shape]) if not covered[r])
        else:
            return Totals({r: run for r, run in runs.items() if sure[r] or run.exact}, list(doubts))


def _shapes(rows: Rows, runs: dict[int, Run], sure: Mask) -> dict[int, dict[int, Run]]:
    """The rows that are still in doubt, by their shape."""
    shapes: dict[int, dict[int, Run]] = {}
    for row, run in runs.items():
        if not sure[row]:
            shapes.setdefault(int(rows.shape[row]), {})[row] = run
    return shapes


def _rate(tested: dict[int, Run]) -> float:
    """The share of the rows that add up, leaving aside those of nothing but zeros."""
    telling = [run.exact for run in tested.values() if run.lines or not run.exact]
    return sum(telling) / max(len(telling), 1)


def _adds_up(rows: Rows, tested: dict[int, Run]) -> bool:
    exact = [row for row, run in tested.items() if run.exact and run.lines]
    several = [row for row in exact if tested[row].lines > 1]
    different = {int(rows.figures[row].sum()) for row in exact}
    rate, example = _rate(tested), next(iter(tested))
    if not rows.loose[example]:
        is_close = len(several) > 1 or all(run.gap <= STALE / 4 for run in tested.values())
        return rate > (0.4 if is_close else 0.5) and bool(several or len(different) > 2)
    if rows.thin[example]:
        return rate >= 0.25
    # With only a label to go on, a round figure may equal its neighbours by chance.
    is_whole = any(tested[row].lines >= len(rows.thin) - len(tested) for row in several)
    is_odd = any(
        (rows.figures[row] % ROUND).any() for row in (exact if len(different) > 1 else several)
    )
    is_proved = is_odd or is_whole or len(several) > 1
    return (rate >= 0.25 and is_odd and bool(several)) or (rate > 0.75 and is_proved)


def _doubtful(rows: Rows, tested: dict[int, Run]) -> list[int]:
    """Of a shape that is not proved, the rows that come too close to pass over."""
    if not rows.loose[next(iter(tested))]:
        return list(tested) if len(tested) > 1 and _rate(tested) == 1 else []
    close = [row for row, run in tested.items() if run.lines > 1 and run.gap <= STALE / 4]
    return close if len(tested) < 4 else []


def _scan(rows: Rows, marked: Mask, sure: Mask) -> dict[int, Run]:
    """Test each marked row against the lines since each place where a group may start."""
    figures, plain = rows.figures[: len(marked)], ~marked
    if not marked.any():
        return {}
    events = np.flatnonzero(marked | rows.opens[: len(marked)])
    # The last column counts lines.
    counted = (*figures.T, figures.any(axis=1))
    between = np.transpose([np.add.reduceat(c * plain, events, dtype=np.int64) for c in counted])
    before = (np.cumsum(between, axis=0) - between).tolist()
    columns = range(figures.shape[1])
    kept = [0] * len(counted)
    top = (0, kept)
    # Each start is its row and the sums up to it.
    starts = [top]
    after_shape: dict[int, tuple[int, list[int]]] = {}
    by_sum: list[dict[int, tuple[int, list[int]]]] = [{} for _ in columns]
    runs = {}

    def start_at(row: int, sums: list[int]) -> None:
        starts.append((row, sums))
        for column in columns:
            by_sum[column][sums[column]] = starts[-1]

    for row, sums, own in zip(events.tolist(), before, figures[events].tolist(), strict=True):
        here = [a + b for a, b in zip(sums, kept, strict=True)]
        if rows.opens[row]:
            start_at(row, here)
        if plain[row]:
            continue
        shape = rows.shape[row]
        tries = [hit for c in columns if own[c] and (hit := by_sum[c].get(here[c] - own[c]))]
        tries += [after_shape.get(shape, top), *starts[:-6:-1], top]
        run, since = Run(starts[-1][0], row, 0), starts[-1][1]
        if any(own):
            gaps = [_gap(own, here, since, sure[row]) for _, since in tries]
            start, since = tries[gaps.index(min(gaps))]
            gap = min(gaps)[0]
            run = Run(start, row, here[-1] - since[-1], gap)
        runs[row] = run
        if run.exact or sure[row]:
            while run.exact and starts and starts[-1][0] >= run.start:
                starts.pop()
            if run.exact:
                start_at(run.start, since)
            start_at(row + 1, here)
        else:
            kept = [a + b for a, b in zip(kept, [*own, 1], strict=True)]
            here = [a + b for a, b in zip(sums, kept, strict=True)]
        after_shape[shape] = (row + 1, here)
    return runs


def _gap(own: list[int], here: list[int], since: list[int], sure: bool) -> tuple[float, float]:
    """How far a row is from a run's sums, as a share: in its better half of columns, and in all.

    A row that is surely a total may leave some columns blank.
    """
    lines = here[-1] - since[-1]
    gaps = []
    for figure, end, start in zip(own, here, since, strict=False):
        if figure or (end != start and not sure):
            off = abs(figure - (end - start))
            is_equal = off <= rounding(figure, end - start, lines)
            gaps.append(0.0 if is_equal else off / max(abs(figure), 1))
    return (sorted(gaps)[(len(gaps) - 1) // 2], sum(gaps)) if lines else (np.inf, np.inf)


def rounding(printed: int, added: int, lines: int) -> float:
    """How far a total may be from the sum of its lines, if each was rounded for printing."""
    unit = 100 if printed % 100 == added % 100 == 0 else 1
    return min(unit * lines**0.5, abs(printed) / 2000) if lines > 1 else 0


def _covered(runs: dict[int, Run], count: int) -> Mask:
    edges = np.zeros(count + 1, np.int32)
    for run in runs.values():
        edges[run.start] += run.exact
        edges[run.stop] -= run.exact
    return np.cumsum(edges[:-1], dtype=np.int32) > 0


def _flipped(run: Run, count: int) -> Run:
    return run._replace(start=count - run.stop, stop=count - run.start)


def _unmarked(rows: Rows, found: Totals) -> tuple[dict[int, Run], bool]:
    """Rows that look like lines but add up the rest, and whether that is proved."""
    sums = rows.figures.sum(axis=1)
    is_line = (sums != 0) & ~_covered(found.runs, len(sums))
    is_line[list(found.runs)] = False
    printed = [row for row, run in found.runs.items() if not run.exact]
    # A last row that lacks a cell may be the total that the heads add up to.
    for last in np.flatnonzero(is_line)[-1:]:
        if rows.thin[last]:
            is_line[last] = False
            printed.append(last)
    lines = np.flatnonzero(is_line)
    if not 2 < len(lines) <= OUTLINE_LINES:
        return {}, False
    unexplained = set(sums[printed].tolist())
    doubtful: dict[int, Run] = {}
    for depth in (3, 2, 1, None):
        for order in (lines, lines[::-1]):
            values = sums[order].tolist()
            groups = _nested(values) if depth is None else _tiled(values, depth)
            runs = {}
            for head, last in groups.items():
                low, high = sorted((int(order[head + 1]), int(order[last])))
                runs[int(order[head])] = Run(low, high + 1, last - head)
            # A row that equals its only line proves nothing: stipends are all the same.
            several = [order[head] for head, last in groups.items() if values[head] != values[last]]
            if several and sum(values) - sums[list(runs)].sum() in unexplained:
                return runs, True
            if not several:
                continue
            # Chance would hardly give a figure that is not round, or a row of several figures.
            heads = {tuple(set(rows.figures[row].tolist()) - {0}) for row in several}
            proofs = sum(sum(f % ROUND != 0 for f in head) + len(head) // 3 * 2 for head in heads)
            is_whole = _covered(runs, len(sums))[lines].sum() + len(runs) >= 0.9 * len(lines)
            if is_whole and (proofs > (1 if depth else 2) or (depth and len(heads) > 3)):
                return runs, True
            # In a short list, a head that holds much of the money is hardly chance.
            is_large = 4 * abs(sums[several]).sum() > abs(sums[lines]).sum() and min(values) > 0
            is_odd = np.gcd.reduce(values) < CHANCE * sums[several].max() and 4 < len(lines) < 100
            if (is_whole and depth and len(heads) > 1) or (is_large and is_odd):
                doubtful = doubtful or (runs if depth else {row: runs[row] for row in several})
    return doubtful, False


def _tiled(values: list[int], depth: int) -> dict[int, int]:
    """Each head's last row, if all the rows are heads and their lines, `depth` levels deep."""
    groups = {}

    def take(head: int, depth: int) -> int:
        row, added = head + 1, 0
        while depth and added != values[head]:
            if row >= len(values):
                return len(values) + 1
            added += values[row]
            row = take(row, depth - 1)
        if depth:
            groups[head] = row - 1
        return row

    row = 0
    while row < len(values):
        row = take(row, depth)
    return groups if row == len(values) else {}


def _nested(values: list[int]) -> dict[int, int]:
    """Each head's last row, for heads that add up two or more of the rows or heads after them."""
    groups = {}
    # For each row or group still open, from the bottom up: the sum so far, and its last row.
    sums, lasts, depth_at = [0], [0], {0: 0}
    for row in reversed(range(len(values))):
        depth = depth_at.get(sums[-1] - values[row], len(sums))
        last = row
        if depth < len(sums) - 2 and sums[depth] == sums[-1] - values[row]:
            last = groups[row] = lasts[depth + 1]
            del sums[depth + 1 :], lasts[depth + 1 :]
        sums.append(sums[-1] + values[row])
        lasts.append(last)
        depth_at[sums[-1]] = len(sums) - 1
    return groups
