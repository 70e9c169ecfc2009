"""The pen strokes of styles.toml, as curves."""

import tomllib
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.random import Generator
from scipy.interpolate import CubicSpline

from inkledger.images.arrays import Doubles

POINTS_A_CURVE = 24
# How far a point strays, where a digit is 100 high.
TREMOR = 4.5


@cache
def styles() -> dict[str, list[str]]:
    return tomllib.loads(files(__package__).joinpath("styles.toml").read_text("utf-8"))


def write_sign(ways: list[str], random: Generator, tremor: float = TREMOR) -> list[Doubles]:
    """The curves of one of a sign's styles, with its points moved as an unsteady hand would."""
    curves: list[Doubles] = []
    width = random.uniform(0.7, 1.3)
    for stroke in ways[random.integers(len(ways))].split("|"):
        corner = np.empty((0, 2))
        for piece in stroke.split("/"):
            points = np.array([point.split(",") for point in piece.split()], float)
            points = np.vstack(
                [corner, (points + random.normal(0, tremor, points.shape)) * [width, 1]]
            )
            curves.append(spline(len(points)) @ points)
            corner = points[-1:]
    return curves


@cache
def spline(points: int) -> Doubles:
    """The matrix that turns so many points into a smooth curve through them."""
    curve = CubicSpline(np.arange(points), np.eye(points), bc_type="natural")
    return np.asarray(curve(np.linspace(0, points - 1, max(POINTS_A_CURVE, 4 * points))))
