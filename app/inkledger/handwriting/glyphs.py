"""Signs as points along the pen's path, so that any hand can be given any pen."""

from importlib.resources import files

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont
from scipy.ndimage import binary_fill_holes

from inkledger.handwriting.public import mnist_digits, optical_digits
from inkledger.handwriting.strokes import spline, styles, write_sign
from inkledger.images.arrays import DIGITS, Doubles, Flags, Floats
from inkledger.images.tiles import as_tile

# Stands for writing that is no part of a number.
UNREADABLE = "?"
# Between neighbouring points, where a digit is 1 high.
SPACING = 1 / 60
TRACED_SIDE = 80
FONTS = ("DejaVuSans", "DejaVuSansMono", "DejaVuSerif", "STIXGeneralItalic", "cmss10", "cmtt10")
LETTERS = "AEFHKMNRWXYhkmnrvwx"
# How often a digit comes from each source.
SOURCES = {"mnist": 0.36, "optical": 0.06, "printed": 0.02, "drawn": 0.56}


class Glyphs:
    """Each glyph is an array of (x, y) points, with a digit's top at 0 and its foot at 1."""

    def __init__(self) -> None:
        self.traced: dict[tuple[str, str], list[Doubles]] = {}
        signs = [*map(str, range(DIGITS)), *LETTERS]
        printed = np.stack([_print(sign, font) for font in FONTS for sign in signs])
        for source, (tiles, labels) in {
            "mnist": mnist_digits(),
            "optical": optical_digits(),
            "printed": (printed, np.array(signs * len(FONTS))),
        }.items():
            for tile, label in zip(tiles, labels, strict=True):
                self.traced.setdefault((source, str(label)), []).append(_trace(tile))

    def pick(self, sign: str, source: str, random: Generator) -> Doubles:
        if sign == UNREADABLE:
            return self._unreadable(random)
        if traced := self.traced.get((source, sign)):
            return traced[random.integers(len(traced))]
        tremor = random.uniform(2, 5.5) if sign.isdigit() else 2
        curves = write_sign(styles()[sign], random, tremor)
        return np.vstack([along(curve / 100) for curve in curves])

    def _unreadable(self, random: Generator) -> Doubles:
        kind = random.random()
        if kind < 0.3:
            return self.pick("other", "drawn", random)
        if kind < 0.6:
            return self.pick(LETTERS[random.integers(len(LETTERS))], "printed", random)
        knots = random.random((random.integers(9, 22), 2)) * [random.uniform(0.7, 1.8), 1]
        return along(spline(len(knots)) @ knots)


def along(curve: Doubles, spacing: float = SPACING) -> Doubles:
    """Evenly spaced points on a line through the given ones."""
    path = curve[:, 0] + 1j * curve[:, 1]
    travelled = np.zeros(len(path))
    np.abs(path[1:] - path[:-1]).cumsum(out=travelled[1:])
    even = np.interp(np.arange(0, travelled[-1] + spacing, spacing), travelled, path)
    return np.asarray(even.view(np.float64).reshape(-1, 2))


def _print(sign: str, font: str) -> Floats:
    face = files("matplotlib") / "mpl-data" / "fonts" / "ttf" / f"{font}.ttf"
    canvas = Image.new("L", (96, 96))
    ImageDraw.Draw(canvas).text((16, 8), sign, 255, ImageFont.truetype(str(face), 60))
    return as_tile(np.asarray(canvas))


def _trace(tile: Floats) -> Doubles:
    large = np.asarray(Image.fromarray(tile).resize((TRACED_SIDE,) * 2, Image.Resampling.BICUBIC))
    # Fainter ink goes first, so the line follows the darkest part and small loops stay open.
    inked = large > 0.4
    inked = _thin(inked & ~_pinholes(large), large > 0.75)
    points = np.argwhere(_thin(inked, np.zeros_like(inked)))[:, ::-1].astype(np.float64)
    return np.asarray((points - points.min(axis=0)) / max(np.ptp(points, axis=0).max(), 1))


def _pinholes(large: Floats) -> Flags:
    dark = large > 0.75
    return np.asarray(binary_fill_holes(dark) & ~dark)


def _thin(inked: Flags, kept: Flags) -> Flags:
    """Zhang and Suen's thinning, which never removes a `kept` pixel."""
    flat, width = inked.ravel().copy(), inked.shape[1]
    clockwise = np.array([-width, 1 - width, 1, width + 1, width, width - 1, -1, -width - 1])
    places, before = np.flatnonzero(inked & ~kept), -1
    while len(places) != before:
        before = len(places)
        for removable in REMOVABLE:
            ring = flat.take(places[:, None] + clockwise, mode="clip")
            gone = removable[np.packbits(ring.ravel(), bitorder="little")]
            flat[places[gone]] = False
            places = places[~gone]
    return flat.reshape(inked.shape)


def _removable() -> tuple[Flags, Flags]:
    """For each ring of eight neighbours, whether either pass of the thinning removes its middle."""
    ring = (np.arange(256) >> np.arange(8)[:, None] & 1).astype(np.bool_)
    up, right, down, left = ring[::2]
    count, runs = ring.sum(axis=0), (~ring & np.roll(ring, -1, axis=0)).sum(axis=0)
    edge = (count >= 3) & (count <= 6) & (runs == 1)
    return edge & ~(right & down & (up | left)), edge & ~(up & left & (right | down))


REMOVABLE = _removable()
