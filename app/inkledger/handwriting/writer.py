"""Make up a number, and write it as one hand would."""

import re

import numpy as np
from numpy.random import Generator

from inkledger.handwriting.glyphs import SOURCES, UNREADABLE, Glyphs, along
from inkledger.handwriting.strokes import spline
from inkledger.images.arrays import Doubles

# The shares of numbers with 1, 2, 3... digits.
LENGTHS = np.array([14, 26, 22, 17, 11, 6, 2.5, 1, 0.5]) / 100
# Leading digits are mostly small, by Benford's law. Half are even, as in ids.
LEADING = (np.append(0, np.log10(1 + 1 / np.arange(1, 10))) + 0.1) / 2
UPRIGHT = along(np.array([[0.0, 0], [0, 1]]))


def choose(shares: Doubles, random: Generator) -> int:
    return min(int(shares.cumsum().searchsorted(random.random())), len(shares) - 1)


def make_up(random: Generator, length: int | None = None) -> str:
    """An amount, a measurement, a mark or an id."""
    length = length or 1 + choose(LENGTHS, random)
    digits = [choose(LEADING, random), *random.integers(0, 10, length - 1).tolist()]
    if length > 1 and random.random() < 0.12:
        digits[1] = digits[0]
    if length > 2 and random.random() < 0.3:
        zeros = random.integers(1, min(length, 5))
        digits[-zeros:] = [0] * zeros
    text = "".join(map(str, digits))
    point, group = ".," if random.random() < 0.45 else ",."
    decimals = int(random.integers(1, min(length, 3))) if length > 1 else 0
    cut = length - decimals * (random.random() < 0.27)
    whole, fraction = text[:cut], text[cut:]
    if len(whole) > 3 and random.random() < 0.4:
        whole = f"{int('1' + whole[1:]):,}".replace(",", group).replace("1", whole[0], 1)
    text = whole + (point + fraction if fraction else "")
    if length < 3 and text.isdigit() and random.random() < 0.01:
        text = "." + text
    if random.random() < 0.03:
        return "-" + text
    if random.random() < 0.03:
        place = random.integers(len(text))
        return UNREADABLE if random.random() < 0.6 else f"{text[:place]}?{text[place + 1 :]}"
    return text


def part(text: str, random: Generator) -> str:
    """The same digits as a date, a time, a score or a range."""
    digits = re.sub(r"\D", "", text)
    if len(digits) < 2:
        return text
    place = random.integers(1, len(digits))
    return f"{digits[:place]}{'//:-'[random.integers(4)]}{digits[place:]}"


def as_read(text: str) -> str:
    """What parts two numbers belongs to neither."""
    return re.sub(r"(?<=\d)[/:-]", UNREADABLE, text)


def write(text: str, glyphs: Glyphs, random: Generator, *, guarded: bool = False) -> list[Doubles]:
    """The points of each sign, where a digit is 1 high. `guarded` adds the marks of a cheque."""
    signs = list(text)
    if guarded and random.random() < 0.2:
        signs.insert(0, "before")
    if random.random() < (0.45 if guarded else 0.02):
        signs.append("after")
    elif len(text) > 1 and random.random() < 0.04:
        signs.append(".")

    sources, shares = list(SOURCES), np.array(list(SOURCES.values()))
    source = sources[choose(shares, random)]
    width = np.exp(random.normal(0.03, 0.3 if len(text) == 1 else 0.23))
    spacing = random.uniform(-0.05, 0.3)
    if random.random() < 0.06:
        spacing = random.uniform(0.3, 2.2 if len(text) < 4 else 0.6)
    # A neat hand's 1 is as straight and upright as a printed line.
    neat = random.random() < (0.3 if len(text) == 1 else 0.14)
    unsteady = random.uniform(0, 0.3) ** 2 if neat else random.uniform(0.3, 1.4)
    joined = random.random() < (0.4 if guarded else 0.12)
    shrinking = random.uniform(0.55, 0.9) if random.random() < 0.2 else 1
    small_from, small_rise = random.integers(1, len(signs) + 1), random.random()

    written: list[Doubles] = []
    habits: dict[str, Doubles] = {}
    right = 0.0
    for place, sign in enumerate(signs):
        if source != "printed" and random.random() < 0.4:
            source = sources[choose(shares, random)]
        if sign not in habits or random.random() < 0.4:
            plain = neat and sign == "1" and random.random() < 0.5
            habits[sign] = UPRIGHT if plain else glyphs.pick(sign, source, random)
        size = np.exp(random.normal(0, 0.1 * unsteady))
        foot = random.normal(0, 0.055 * unsteady)
        if sign.isdigit() and place and (sign == "0" or place >= small_from):
            size *= shrinking
            foot -= (1 - shrinking) * small_rise
        elif sign in "34579" and random.random() < 0.12:
            drop = random.uniform(0.1, 0.35)
            size, foot = size + drop, foot + drop
        points = _bend(habits[sign], unsteady, random) * (size * width, size)
        gap = spacing + random.normal(0, 0.06 * unsteady)
        if not (sign.isdigit() and signs[place - 1].isdigit()):
            least = -0.14 if "," in (sign, signs[place - 1]) else 0.03
            gap = max(gap, 0) + random.uniform(least, 0.4 if random.random() < 0.15 else 0.18)
        elif np.ptp(points[:, 0]) < 0.25 or (written and np.ptp(written[-1][:, 0]) < 0.25):
            gap = max(gap, 0.06) + 0.1
        points += (right + gap - points[:, 0].min(), foot + 1 - size)
        right = points[:, 0].max()
        follows_digit = place and (sign + signs[place - 1]).isdigit()
        if joined and follows_digit and random.random() < (0.8 if sign == "0" else 0.3):
            points = np.vstack([_ligature(written[-1], points, signs[place - 1], random), points])
        written.append(points)

    slant, turn = random.normal(0.14, 0.2), random.normal(-0.015, 0.06 / max(1, right / 3))
    if neat:
        slant = turn = random.normal(0, 0.02) * (random.random() < 0.6)
    lean = np.array([[1, turn], [-slant - turn, 1]])
    return [points @ lean for points in written]


def _bend(points: Doubles, unsteady: float, random: Generator) -> Doubles:
    """Turn, shear and stretch a little, and ripple by two long waves."""
    draws = random.standard_normal((4, 2, 2))
    middle = points - (0.3, 0.5)
    ripple = np.sin(middle @ (3 * draws[0]) + 3 * draws[1, 0]) @ draws[2]
    return np.asarray(points + unsteady * (0.035 * ripple + middle @ (0.075 * draws[3])))


def _ligature(left: Doubles, right: Doubles, left_sign: str, random: Generator) -> Doubles:
    """The line that a pen leaves when it is not lifted between two digits."""
    start = left[np.argmax(left @ (0.6, 1 if left_sign in "123" else -1))]
    end = right[np.argmin(right @ (0.3, 1))]
    middle = (start + end) / 2 + (0, random.uniform(-0.03, 0.14))
    return along(spline(3) @ np.array([start, middle, end]))
