"""Describe ink by the directions of its edges, whatever its place, size and slant."""

import numpy as np
from numba import njit

from inkledger.images.arrays import SIDE, Floats

DIRECTIONS = 8
GRID = 6
# The last feature is the ink's aspect, which normalising takes out of the rest.
FEATURES = DIRECTIONS * GRID * GRID + 1
# The normalised glyph spans this many standard deviations of the ink.
SPAN = 4.4
# How much of the ink's own aspect the glyph keeps: 0 stretches every digit to a square.
ASPECT_KEPT = 0.4
STEEPEST_SLANT = 1.0


def _pooling_weights() -> Floats:
    """A Gaussian window for each cell of the grid along one axis, shape (GRID, SIDE)."""
    cell = SIDE / GRID
    offsets = np.arange(SIDE) + 0.5 - cell * (np.arange(GRID)[:, None] + 0.5)
    weights = np.exp(-0.5 * (offsets / (0.45 * cell)) ** 2)
    return np.where(weights > 0.02, weights, 0).astype(np.float32)


POOLING = _pooling_weights()


def describe(inks: Floats) -> Floats:
    """Features of shape (n, FEATURES) for inks of shape (n, height, width); zeros for a blank."""
    features = np.zeros((len(inks), FEATURES), np.float32)
    framed = np.zeros((inks.shape[1] + 3, inks.shape[2] + 3), np.float32)
    glyph = np.zeros((SIDE + 2, SIDE + 2), np.float32)
    planes = np.empty((GRID + 1, DIRECTIONS * SIDE), np.float32)
    _describe(inks, POOLING, framed, glyph, planes, features)
    return features


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _describe(
    inks: Floats, pooling: Floats, framed: Floats, glyph: Floats, planes: Floats, features: Floats
) -> None:
    for i in range(len(inks)):
        aspect = _normalise(inks[i], framed, glyph)
        if aspect > 0:
            _pool_edges(glyph, pooling, planes, features[i])
            features[i, -1] = 3 * np.log(aspect)


@njit(inline="always")
def _normalise(ink: Floats, framed: Floats, glyph: Floats) -> float:
    """Centre, straighten and scale by moments. Returns width over height, or 0 for a blank."""
    height, width = ink.shape
    mass = sum_x = sum_y = sum_xx = sum_xy = sum_yy = np.float64(0)
    for y in range(height):
        row = row_x = row_xx = np.float32(0)
        for x in range(width):
            value, place = ink[y, x], np.float32(x)
            framed[y + 1, x + 1] = value
            row += value
            row_x += value * place
            row_xx += value * place * place
        mass += row
        sum_x += row_x
        sum_xx += row_xx
        sum_y += row * y
        sum_yy += row * y * y
        sum_xy += row_x * y
    if mass == 0:
        return 0.0

    centre_x, centre_y = sum_x / mass, sum_y / mass
    # A pixel is a square, not a point, which adds 1/12 to each variance.
    var_x = sum_xx / mass - centre_x * centre_x + 1 / 12
    var_y = sum_yy / mass - centre_y * centre_y + 1 / 12
    covariance = sum_xy / mass - centre_x * centre_y
    slant = min(max(covariance / var_y, -STEEPEST_SLANT), STEEPEST_SLANT)
    spread_x = np.sqrt(var_x - 2 * slant * covariance + slant * slant * var_y)
    spread_y = np.sqrt(var_y)
    longer = max(spread_x, spread_y)
    step_x = SPAN / SIDE * spread_x * (longer / spread_x) ** ASPECT_KEPT
    step_y = SPAN / SIDE * spread_y * (longer / spread_y) ** ASPECT_KEPT

    for y in range(SIDE):
        rise = (y - (SIDE - 1) / 2) * step_y
        left = np.float32(centre_x + slant * rise - (SIDE - 1) / 2 * step_x)
        for x in range(SIDE):
            across = left + np.float32(x) * np.float32(step_x)
            glyph[y + 1, x + 1] = interpolate(framed, np.float32(centre_y + rise), across)
    return float(spread_x / spread_y)


@njit(inline="always")
def interpolate(framed: Floats, y: np.float32, x: np.float32) -> np.float32:
    """The bilinear value at (y, x) of an image framed by one zero pixel before and two after."""
    zero, one = np.float32(0), np.float32(1)
    y = min(max(y + one, zero), np.float32(framed.shape[0] - 2))
    x = min(max(x + one, zero), np.float32(framed.shape[1] - 2))
    # Unsigned indices spare Numba's check for negative ones.
    top, left = np.uint32(y), np.uint32(x)
    bottom, right = top + np.uint32(1), left + np.uint32(1)
    down, across = y - np.float32(top), x - np.float32(left)
    upper = framed[top, left] + across * (framed[top, right] - framed[top, left])
    lower = framed[bottom, left] + across * (framed[bottom, right] - framed[bottom, left])
    return np.float32(upper + down * (lower - upper))


@njit(inline="always")
def _pool_edges(glyph: Floats, pooling: Floats, planes: Floats, features: Floats) -> None:
    """Split each Sobel gradient between its two nearest directions, and pool them on the grid."""
    zero, two, root_two = np.float32(0), np.float32(2), np.float32(2**0.5)
    line = planes[GRID]
    for cell in range(GRID):
        for x in range(DIRECTIONS * SIDE):
            planes[cell, x] = 0
    for y in range(SIDE):
        above, level, below = glyph[y], glyph[y + 1], glyph[y + 2]
        for x in range(SIDE):
            falling, rising = below[x + 2] - above[x], above[x + 2] - below[x]
            dx = falling + rising + two * (level[x + 2] - level[x])
            dy = falling - rising + two * (below[x + 1] - above[x + 1])
            line[x] = max(dx - abs(dy), zero)
            line[x + SIDE] = max(-dx - abs(dy), zero)
            line[x + 2 * SIDE] = max(dy - abs(dx), zero)
            line[x + 3 * SIDE] = max(-dy - abs(dx), zero)
            line[x + 4 * SIDE] = root_two * max(min(dx, dy), zero)
            line[x + 5 * SIDE] = root_two * max(min(dx, -dy), zero)
            line[x + 6 * SIDE] = root_two * max(min(-dx, dy), zero)
            line[x + 7 * SIDE] = root_two * max(min(-dx, -dy), zero)
        for cell in range(GRID):
            weight = pooling[cell, y]
            if weight > 0:
                for x in range(DIRECTIONS * SIDE):
                    planes[cell, x] += weight * line[x]

    total = np.float32(1e-12)
    for cell in range(GRID):
        for direction in range(DIRECTIONS):
            for column in range(GRID):
                pooled = zero
                for x in range(SIDE):
                    pooled += pooling[column, x] * planes[cell, direction * SIDE + x]
                features[(cell * DIRECTIONS + direction) * GRID + column] = pooled
                total += pooled
    # Scaled to a mean square of one, so that faint ink and bold ink agree.
    scale = np.float32(FEATURES - 1) / total
    for j in range(FEATURES - 1):
        features[j] = np.sqrt(features[j] * scale)
