"""Find and erase printed lines: ruled and squared paper, and the boxes of a form."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from inkledger.images.arrays import Doubles, Flags, Floats, Integers
from inkledger.images.shading import sweep

# A line is looked for in this many upright strips of the picture.
STRIPS = 32
STEEPEST = 0.27
# As a share of its length. Anything bolder is a pen stroke.
THICKEST = 0.045
MOST_SAG = 0.02
FAINTEST = 0.02


@dataclass(frozen=True)
class Rule:
    """A line that runs from left to right. Transpose the picture for the upright ones."""

    # The row of its middle, in each column.
    path: Doubles
    reach: int
    darkness: float
    # The share of the width that it covers, and whether it runs out of the picture at both ends.
    cover: float
    crosses: bool


def find_rules(dark: Floats, grain: float) -> list[Rule]:
    """Thin, nearly straight lines across a good part of the width."""
    height, width = dark.shape
    if width < STRIPS * 3 // 4 or height < 8:
        return []
    picture = Image.fromarray(np.ascontiguousarray(dark))
    strips = np.asarray(picture.resize((STRIPS, height), Image.Resampling.BOX))
    span = 2 + round(THICKEST * width)
    broad = np.pad(strips, ((span, span), (0, 0)))
    thin = strips - sweep(sweep(broad, span + 1, np.minimum), span + 1, np.maximum)
    faintest = max(FAINTEST, grain)
    around = np.pad(thin, ((1, 1), (0, 0)))
    ridges = (thin > faintest) & (thin >= around[:-2]) & (thin > around[2:])
    if ridges.sum() < STRIPS / 3:
        return []
    # Where there are printed lines, the streaks of the paper itself would only mislead.
    strongest = np.where(ridges, thin, 0).max(axis=0)
    ridges &= thin > 0.3 * np.percentile(strongest, 25)

    columns = (np.arange(STRIPS) + 0.5) * width / STRIPS - width / 2
    slack = max(1.5, width / 200)
    rules = []
    for rows in _straight_runs(ridges, columns, slack):
        curve = _follow(ridges, rows, columns, slack)
        if curve is None:
            continue
        rows = np.polyval(curve, columns)
        inside = (rows >= 0) & (rows <= height - 1)
        inked = _band(strips, rows, 1).max(axis=0) > faintest
        if np.sum(inked & inside) < 0.4 * STRIPS:
            continue
        cover = float(inked[inside].mean())
        crosses = bool(cover > 0.85 and inked[inside][[0, -1]].all())
        path = np.polyval(curve, np.arange(width) - (width - 1) / 2)
        present = (inked & inside)[np.arange(width) * STRIPS // width]
        reach, darkness = _measure(_band(dark, path, span // 2 + 1)[:, present])
        rules.append(Rule(path, reach, darkness, cover, crosses))
        ridges[_rows_near(rows, round(2 * slack), height), np.arange(STRIPS)] = False
    return rules


def erase_rules(dark: Floats, rules: list[Rule]) -> None:
    """Keeps ink that is darker than the line, and strokes that come out on its other side."""
    columns = np.arange(dark.shape[1])
    for rule in rules:
        band = _band(dark, rule.path, rule.reach + 1)
        # A slanted stroke comes out a little to one side.
        shores = np.pad(band[[0, -1]].T, ((rule.reach, rule.reach), (0, 0)))
        crossing = sweep(shores, 2 * rule.reach + 1, np.maximum).min(axis=1)
        left = np.maximum(band - 1.4 * rule.darkness, 0) / max(1 - 1.4 * rule.darkness, 0.5)
        kept = np.minimum(band, np.maximum(left, crossing))
        rows = np.rint(rule.path).astype(np.int64) + np.arange(-rule.reach, rule.reach + 1)[:, None]
        inside = (rows >= 0) & (rows < len(dark))
        dark[rows[inside], np.broadcast_to(columns, rows.shape)[inside]] = kept[1:-1][inside]


def _straight_runs(ridges: Flags, columns: Doubles, slack: float) -> list[Doubles]:
    """A Hough transform: the rows of each straight line that meets many ridges, best first."""
    rows, strips = np.nonzero(ridges)
    steps = int(STEEPEST * columns[-1] / slack)
    slopes = np.arange(-steps, steps + 1) * slack / columns[-1]
    margin = STEEPEST * columns[-1]
    bins = int((len(ridges) + 2 * margin) / slack) + 2
    offsets = ((rows + margin - slopes[:, None] * columns[strips]) / slack).astype(np.int64)
    offsets += bins * np.arange(len(slopes))[:, None]
    votes = np.bincount(offsets.ravel(), minlength=bins * len(slopes)).reshape(-1, bins)
    votes = votes[:, :-1] + votes[:, 1:]
    best = votes.max(axis=0)
    return [
        (offset + 1) * slack - margin + slopes[votes[:, offset].argmax()] * columns
        for offset in np.argsort(-best, kind="stable")
        if best[offset] >= STRIPS / 3
    ]


def _follow(ridges: Flags, rows: Doubles, columns: Doubles, slack: float) -> Doubles | None:
    """A parabola through the ridges near a straight line, since paper bends and lenses do too."""
    reach = round(2 * slack)
    steps, strips = np.nonzero(_band(ridges, rows, reach))
    if len(set(strips.tolist())) < 0.4 * STRIPS:
        return None
    found, across = np.rint(rows)[strips] + steps - reach, columns[strips]
    # Weak pulls towards the straight line keep the ends from swinging where there are no ridges.
    found, across = np.append(found, rows[[0, -1]]), np.append(across, columns[[0, -1]])
    weights = np.append(np.ones(len(strips)), [0.3, 0.3])
    miss = np.abs(np.polyval(np.polyfit(across, found, 2, w=weights), across) - found)
    curve = np.polyfit(across, found, 2, w=weights / (1 + miss**2))
    sag = abs(curve[0]) * columns[-1] ** 2
    return curve if np.median(miss) <= slack / 2 and sag <= MOST_SAG * 2 * columns[-1] else None


def _measure(band: Floats) -> tuple[int, float]:
    """How far a straightened line reaches from its middle, and how dark it is."""
    profile, middle = np.median(band, axis=1), len(band) // 2
    darkness = float(np.percentile(band[middle - 1 : middle + 2].max(axis=0), 60))
    # Out from the middle until the line has faded, on the side where that takes longer.
    faded = np.append(np.maximum(profile[middle:], profile[middle::-1]) <= 0.2 * darkness, True)
    return int(faded.argmax()) + 1, darkness


def _rows_near(path: Doubles, reach: int, height: int) -> Integers:
    rows = np.rint(path).astype(np.int64) + np.arange(-reach, reach + 1)[:, None]
    return np.asarray(np.minimum(np.maximum(rows, 0), height - 1))


def _band(values: NDArray[Any], path: Doubles, reach: int) -> NDArray[Any]:
    """The values along a path, straightened, in shape (2 * reach + 1, columns)."""
    return values[_rows_near(path, reach, len(values)), np.arange(len(path))]
