"""A network that tells handwriting from paper, printed lines, shadows and specks."""

from functools import cache
from importlib.resources import files

import numpy as np

from inkledger.images.arrays import Floats
from inkledger.images.network import Layer, Network, load_weights

WEIGHTS = files("inkledger.images") / "finder.npz"
HALVE = (2, 2)
LAYERS = (
    Layer(16, (5, 5), HALVE),
    Layer(32, stride=HALVE),
    Layer(32),
    Layer(48, stride=HALVE),
    Layer(48),
    Layer(64, stride=HALVE),
    Layer(64),
    Layer(4 * 48, (1, 1), doubles=True, adds=4),
    Layer(48),
    Layer(4 * 32, (1, 1), doubles=True, adds=2),
    Layer(32),
    Layer(4 * 16, (1, 1), doubles=True, adds=0),
    Layer(16),
    Layer(4, (1, 1), doubles=True),
)
# The network halves a picture four times.
MULTIPLE = 16
# It is trained on pictures of up to so many pixels.
PIXELS = 72 * 72
# Differences under this share of the paper's brightness are left faint.
FAINT = 0.05
# A mark is fine if it is narrower than this.
FINE = 8


def ink_in(tones: Floats) -> Floats:
    """For each pixel, the chance that a pen went over it."""
    odds = _network()(contrasts(tones)[None])[0, : len(tones), : tones.shape[1], 0]
    return np.asarray(0.5 + 0.5 * np.tanh(odds / 2), np.float32)


@cache
def _network() -> Network:
    return Network(LAYERS, load_weights(WEIGHTS))


def contrasts(tones: Floats) -> Floats:
    """What the network sees: each pixel against the whole picture, and against its surroundings.

    Dark marks are positive, unless the fine marks are clearly the bright ones.
    """
    height, width = tones.shape
    seen = np.zeros((height + -height % MULTIPLE, width + -width % MULTIPLE, 2), np.float32)
    tones = tones / max(np.abs(tones).max(), 1e-30)
    middle = tones.size // 2
    overall = np.partition(tones.ravel(), middle)[middle] - tones
    dark, bright = _fine_marks(np.array([tones, -tones]))
    sign = -1 if np.vdot(bright * bright, bright) > 2 * np.vdot(dark * dark, dark) else 1
    for channel, values in enumerate((overall, dark - bright)):
        seen[:height, :width, channel] = values * (sign / max(np.abs(values).max(), FAINT))
    return seen


def _fine_marks(tones: Floats) -> Floats:
    """How much darker each pixel is than with fine marks painted over. A shadow's edge gives 0."""
    (_, height, width), reach = tones.shape, FINE - 1
    rows, columns = np.arange(-reach, height + reach), np.arange(-reach, width + reach)
    framed = tones.take(columns, 2, mode="clip").take(rows, 1, mode="clip")
    painted = flat = framed.ravel()
    for pick in (np.maximum, np.minimum):
        for step in (1, 2, 4, len(columns), 2 * len(columns), 4 * len(columns)):
            painted = pick(painted[step:], painted[:-step])
    flat[: len(painted)] = painted
    return np.asarray(framed[:, :height, :width] - tones)
