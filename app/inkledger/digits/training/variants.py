"""Rewrite training digits as other hands, pens and scanners would have left them."""

import numpy as np
from numba import njit
from numpy.random import Generator

from inkledger.digits.model.features import interpolate
from inkledger.images.arrays import SIDE, Floats
from inkledger.images.tiles import blur

CENTRE = (SIDE - 1) / 2
# The elastic field is smooth between this many knots a side.
KNOTS = 5
WOBBLE = 1.0
TURN = 0.1
SHEAR = 0.15
STRETCH = 0.18
# Where a blurred stroke is cut: low for a bold pen, high for a fine one.
PEN = (0.22, 0.58)
# The shares that are stretched to a box, coarse, black and white, dusty, and left as they are.
SCANNERS = (0.2, 0.05, 0.2, 0.03, 0.52)


def vary(tiles: Floats, random: Generator) -> Floats:
    """One variant of each tile. Tiles have shape (n, SIDE, SIDE), with a margin round the ink."""
    varied = _change_pen(_bend(tiles, random), random)
    fates = random.choice(len(SCANNERS), len(tiles), p=SCANNERS)
    boxed, coarse, hard, dusty = (fates == fate for fate in range(4))
    varied[boxed] = _fill_box(varied[boxed], random)
    varied[coarse] = _enlarge(_shrink(varied[coarse], 3))
    varied[hard] = varied[hard] > 0.45
    varied[dusty] = np.maximum(varied[dusty], random.random((dusty.sum(), SIDE, SIDE)) < 0.003)
    return varied


def resample(tiles: Floats, ys: Floats, xs: Floats) -> Floats:
    """Each tile's values at the given places, which broadcast to (n, height, width)."""
    ys, xs = (np.array(each, np.float32, order="C") for each in np.broadcast_arrays(ys, xs))
    sampled = np.empty_like(ys)
    _resample(np.pad(tiles, ((0, 0), (1, 2), (1, 2))), ys, xs, sampled)
    return sampled


@njit(cache=True, nogil=True, fastmath=True)
def _resample(framed: Floats, ys: Floats, xs: Floats, sampled: Floats) -> None:
    for i in range(len(framed)):
        tile = framed[i]
        for y in range(ys.shape[1]):
            for x in range(ys.shape[2]):
                sampled[i, y, x] = interpolate(tile, ys[i, y, x], xs[i, y, x])


def _bend(tiles: Floats, random: Generator) -> Floats:
    """Turn, shear, stretch and wobble."""
    count = len(tiles)
    knots = np.linspace(-CENTRE, CENTRE, KNOTS)
    turn, shear, stretch = (random.normal(0, sd, (count, 1, 1)) for sd in (TURN, SHEAR, STRETCH))
    down, across = knots[:, None], knots[None, :]
    ys = np.cos(turn) * down + np.sin(turn) * across
    xs = (np.cos(turn) * across - np.sin(turn) * down + shear * down) * np.exp(stretch)
    places = np.stack([ys, xs]) + CENTRE + random.normal(0, WOBBLE, (2, count, KNOTS, KNOTS))

    # Polynomial interpolation carries the affine part exactly and keeps the wobble smooth.
    spread = np.vander(np.arange(SIDE) - CENTRE, KNOTS) @ np.linalg.inv(np.vander(knots))
    spread = spread.astype(np.float32)
    return resample(tiles, *(spread @ places.astype(np.float32) @ spread.T))


def _change_pen(tiles: Floats, random: Generator) -> Floats:
    """Thin or thicken strokes, by cutting a blurred copy higher or lower."""
    blurred = blur(tiles, 0.8)
    blurred /= blurred.max(axis=(1, 2), keepdims=True) + 1e-6
    cut = random.uniform(*PEN, (len(tiles), 1, 1)).astype(np.float32)
    return np.asarray(np.clip((blurred - cut) / np.minimum(1.6 * cut, 0.5) + 0.5, 0, 1))


def _fill_box(tiles: Floats, random: Generator) -> Floats:
    """Stretch the ink to fill a small black-and-white square, as some scanners store it."""
    steps = (np.arange(SIDE // 2) + 0.5) / (SIDE // 2)
    places = []
    for axis in (2, 1):
        inked = tiles.max(axis=axis) > 0.5
        first, end = inked.argmax(axis=1), SIDE - inked[:, ::-1].argmax(axis=1)
        places.append(first[:, None] - 0.5 + (end - first)[:, None] * steps)
    boxed = resample(tiles, places[0][:, :, None], places[1][:, None, :])
    cut = random.uniform(0.4, 0.8, (len(tiles), 1, 1))
    return _enlarge((boxed > cut).astype(np.float32))


def _shrink(tiles: Floats, factor: int) -> Floats:
    side = SIDE // factor
    blocks = tiles[:, : side * factor, : side * factor].reshape(-1, side, factor, side, factor)
    return np.asarray(blocks.mean(axis=(2, 4)))


def _enlarge(small: Floats) -> Floats:
    places = (np.arange(SIDE, dtype=np.float32) + 0.5) * small.shape[1] / SIDE - 0.5
    places = np.tile(places, (len(small), 1))
    return resample(small, places[:, :, None], places[:, None, :])
