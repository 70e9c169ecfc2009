"""Draw digits in styles that the public data lacks, and things that are not one digit."""

from collections.abc import Iterable

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw

from inkledger.handwriting.strokes import spline, styles, write_sign
from inkledger.images.arrays import DIGITS, SIDE, Doubles, Floats, Integers
from inkledger.images.tiles import INK_SIDE, as_tile

OVERSAMPLING = 3
# The widest line of a ballpoint, a fibre tip and a marker, in the pixels of a tile.
BOLDEST = (2.4, 3.6, 6.0)


def draw_digits(count: int, random: Generator) -> tuple[Floats, Integers]:
    """Tiles of pen-drawn digits in the styles of styles.toml, and their labels."""
    labels = np.arange(count) % DIGITS
    tiles = [
        _draw(write_sign(styles()[str(label)], random), random, random.choice(BOLDEST))
        for label in labels
    ]
    return np.stack(tiles), labels


def draw_non_digits(digits: Floats, count: int, random: Generator) -> Floats:
    """Tiles of scribbles, noise, filled shapes, ruled marks and pairs of the given digits."""
    makers = [_scribble, _scribble, _noise, _filled_shape, _ruled_marks, _other_sign]
    others = [makers[i % len(makers)](random) for i in range(count * 2 // 3)]
    pairs = [_pair(random.choice(digits, 2), random) for _ in range(count - len(others))]
    return np.stack(others + pairs)


def _draw(curves: Iterable[Doubles], random: Generator, boldest: float = 3.6) -> Floats:
    curves = list(curves)
    points = np.vstack(curves)
    low, high = points.min(axis=0), points.max(axis=0)
    pen = round(random.uniform(1.2, boldest) * OVERSAMPLING)
    scale = (INK_SIDE * OVERSAMPLING - pen) / (high - low).max()
    canvas = Image.new("L", (SIDE * OVERSAMPLING,) * 2)
    draw = ImageDraw.Draw(canvas)
    for curve in curves:
        placed = (curve - (low + high) / 2) * scale + canvas.width / 2
        draw.line(placed.ravel().tolist(), fill=255, width=pen)
        for end in (placed[0], placed[-1]):
            draw.circle(end.tolist(), (pen - 1) / 2, fill=255)
    return np.asarray(np.asarray(canvas.reduce(OVERSAMPLING)) / 255, np.float32)


def _scribble(random: Generator) -> Floats:
    points = random.random((random.integers(7, 22), 2))
    if random.random() < 0.3:
        points[:, 0] = points[:, 0] * 0.5 + np.linspace(0, random.uniform(0.5, 2), len(points))
    smooth = random.random() < 0.6
    return _draw([spline(len(points)) @ points if smooth else points], random, boldest=2.4)


def _other_sign(random: Generator) -> Floats:
    return _draw(write_sign(styles()["other"], random), random)


def _ruled_marks(random: Generator) -> Floats:
    """A dash, a cross, a plus sign or a few stray lines."""
    dash, upright = [[0, 0.5], [1, 0.5]], [[0.5, 0], [0.5, 1]]
    cross = [[[0, 0], [1, 1]], [[1, 0], [0, 1]]]
    marks = [[dash], [dash, upright], cross, random.random((random.integers(4, 8), 2, 2))]
    lines = np.array(marks[random.integers(len(marks))], float)
    return _draw(lines + random.normal(0, 0.04, lines.shape), random)


def _noise(random: Generator) -> Floats:
    side = random.integers(8, SIDE)
    grain = random.random((side, side), np.float32)
    return as_tile(grain if random.random() < 0.3 else grain > random.uniform(0.5, 0.95))


def _filled_shape(random: Generator) -> Floats:
    # Anything narrower is a bold 1.
    canvas = Image.new("L", (round(SIDE * random.uniform(0.65, 2)), SIDE))
    draw = ImageDraw.Draw(canvas)
    shape = draw.rectangle if random.random() < 0.7 else draw.ellipse
    shape((0, 0, *canvas.size), fill=1)
    return as_tile(np.asarray(canvas))


def _pair(tiles: Floats, random: Generator) -> Floats:
    left, right = (tile[:, tile.max(axis=0) > 0.2] for tile in tiles)
    gap = np.zeros((SIDE, random.integers(0, 12)), np.float32)
    return as_tile(np.hstack([left, gap, np.roll(right, random.integers(-2, 3), axis=0)]))
