"""Put a made-up number on paper, and photograph it."""

from dataclasses import dataclass
from io import BytesIO

import numpy as np
from numba import njit
from numpy.random import Generator
from PIL import Image
from scipy.ndimage import gaussian_filter

from inkledger.handwriting.glyphs import Glyphs, along
from inkledger.handwriting.writer import as_read, choose, make_up, part, write
from inkledger.images.arrays import Bytes, Doubles, Floats

SETTINGS = ("cell", "cheque", "crop", "page")


@dataclass(frozen=True)
class Scene:
    tones: Bytes
    # 1 where the pen went, in strokes of at least a pixel's width.
    ink: Floats
    text: str


def compose(
    glyphs: Glyphs,
    random: Generator,
    shares: Doubles,
    most_pixels: int,
    blanks: float,
    parted: float = 0,
) -> Scene:
    """How often: `shares` each of SETTINGS, `blanks` nothing, and `parted` such as 12/05."""
    setting = SETTINGS[choose(shares, random)]
    length = None
    if setting == "cheque":
        length = int(random.integers(3, 7)) if random.random() < 0.7 else None
    elif setting != "cell" and random.random() < 0.5:
        length = 1
    text = make_up(random, length)
    if length == 1 and random.random() < 0.06:
        text = "1"  # The hardest to tell from a printed line.
    if parted and random.random() < parted:
        text = part(text, random)
    signs = write(text, glyphs, random, guarded=setting == "cheque")
    points = np.vstack(signs)
    low, extent = points.min(axis=0), np.ptp(points, axis=0)
    before, after = _margins(setting, extent, random)
    frame = np.maximum(before + extent + after, 0.2)
    heights = {"cell": (11, 26), "cheque": (16, 34), "crop": (14, 72), "page": (20, 70)}[setting]
    height = min(random.uniform(*heights), (most_pixels / frame.prod()) ** 0.5)
    sheet = Sheet(np.maximum(np.rint(frame * height), 6), height, random)
    points = (points - low + before) * height
    box = np.array([before, before + extent]) * height

    bold = len(text) < 3 and random.random() < {"crop": 0.3, "page": 0.12}.get(setting, 0)
    boldness = (
        random.uniform(0.06, 0.2 if text == "1" else 0.14)
        if bold
        else np.exp(random.normal(-3.25, 0.36))
    )
    if setting == "page" and not bold:
        boldness *= random.uniform(0.3, 1.3)
    radius = min(boldness, 0.2 if len(text) == 1 else 0.085) * height
    strength = random.uniform(0.1, 0.55) if random.random() < 0.5 else random.uniform(0.5, 0.95)
    strength = min(max(strength, 0.06 / radius), 0.95)  # A fine line shows only if it is dark.
    ink = np.zeros_like(sheet.light)
    if random.random() < blanks:
        text = ""
    else:
        sheet.pen(points, radius, strength)
        _stamp(ink, points, np.full(len(points), max(radius, 0.65)), np.ones(len(points)))
    clean = random.random() < (0.3 if setting == "crop" or bold else 0.08)
    if random.random() < (0.3 if setting == "crop" else 0.12):
        sheet.neighbour(glyphs, box, radius, strength)
    sheet.furnish(setting, box, strength)
    if not clean:
        if random.random() < 0.08:
            ghost = np.vstack(write(make_up(random), glyphs, random)) * height
            ghost += random.uniform(-0.2, 0.7, 2) * sheet.size
            sheet.pen(ghost, 1.5 * radius, strength * random.uniform(0.05, 0.22))
        sheet.weather(setting, box, strength)
    return Scene(_photograph(sheet.light, height, strength, clean, random), ink, as_read(text))


def _margins(setting: str, extent: Doubles, random: Generator) -> Doubles:
    """Left and top, then right and bottom, in digit heights. Less than none cuts the writing."""
    if setting == "crop":
        margins = random.uniform(-0.03, 0.06 if random.random() < 0.6 else 0.3, (2, 2))
        if random.random() < 0.4:
            margins[:, 0] += max(0, 0.8 - extent[0]) / 2
        elif extent[0] < 0.3:
            margins[:, 0] += random.uniform(0.06, 0.14)
        return margins
    most = {"cell": (2.2, 1.7), "cheque": (2.5, 1.1), "page": (4, 4)}[setting]
    spare = random.uniform(0.08, 1, 2) * most
    if setting == "page":
        side = extent.max() * 1.05 + np.exp(random.uniform(-2, 2))
        spare = np.maximum(side * random.uniform(0.7, 1.3, 2) - extent, 0.1)
    cut = 0.17 if setting == "cell" and extent[0] > 0.9 else 0.04
    before = (spare + 2 * cut) * random.beta(1.4, 1.4, 2) - cut
    return np.array([before, spare - before])


class Sheet:
    """The share of light that each pixel gives back, as marks and shadows are added."""

    def __init__(self, size: Doubles, height: float, random: Generator) -> None:
        self.size, self.height, self.random = size, height, random
        self.light = np.ones((int(size[1]), int(size[0])), np.float32)
        self.xs = np.arange(size[0], dtype=np.float32)
        self.ys = np.arange(size[1], dtype=np.float32)[:, None]

    def pen(self, points: Doubles, radius: float, strength: float) -> None:
        random = self.random
        waves = np.sin(points @ random.normal(0, 4 / self.height, (2, 3)) + random.random(3) * 6)
        waves *= random.random() < 0.8  # A mouse or a felt pen leaves an even line.
        pressure = 1 - random.uniform(0, 0.3) * (1 + waves[:, :2].mean(axis=1))
        self._mark(points, radius * (1 + 0.18 * waves[:, 2]), pressure, strength)

    def line(self, corners: Doubles, radius: float, strength: float, dash: float = 0) -> None:
        points = along(corners, 0.7)
        if dash:
            points = points[np.arange(len(points)) % dash < dash / 2]
        self._mark(points, np.full(len(points), radius), np.ones(len(points)), strength)

    def neighbour(self, glyphs: Glyphs, box: Doubles, radius: float, strength: float) -> None:
        """The edge of a digit that belongs to the next cell."""
        random = self.random
        axis, far = int(random.random() < 0.4), random.random() < 0.5
        room = self.size[axis] - box[1, axis] if far else box[0, axis]
        points = write(str(random.integers(10)), glyphs, random)[0] * self.height
        points += box[0] - points.min(axis=0) + random.normal(0, 0.15 * self.height, 2)
        shown = min(random.uniform(0.05, 0.22) * np.ptp(points[:, axis]), room + 0.08 * self.height)
        edge = points[:, axis].min() if far else points[:, axis].max()
        points[:, axis] += (self.size[axis] - shown if far else shown) - edge
        self.pen(points, radius, strength)

    def furnish(self, setting: str, box: Doubles, strength: float) -> None:
        """What was printed on the paper."""
        random, height = self.random, self.height
        radius = random.uniform(0.2, 0.9)
        dark = min(strength * np.exp(random.normal(0, 0.6)), 0.9)
        tilt = random.normal(0, 0.05 if setting == "page" else 0.025)
        if setting in ("cell", "cheque") or (setting == "crop" and random.random() < 0.1):
            for axis, far in np.ndindex(2, 2):
                if random.random() < (0.6 if setting == "cell" else 0.22):
                    inset = random.exponential(0.09 * height) - 0.5
                    place = self.size[axis] - 1 - inset if far else inset
                    self._rule(axis, float(place), tilt, radius, dark * random.uniform(0.3, 1.1))
        if random.random() < (0.3 if setting == "cheque" else 0.08):
            ends = np.array([[-1, 0], [1, 2 * tilt]]) * random.uniform(0.3, 3) * height
            below = random.normal(0, 0.12) * height
            ends += np.array([[box[0, 0], box[1, 1]], box[1]]) + np.array([0, below])
            self.line(ends, radius, dark, dash=random.choice([0, 0, 4, 9]))
        if random.random() < (0.4 if setting == "page" else 0.1):
            gap = max(height * random.uniform(0.3, 1.6), 3)
            faint = min(dark, strength) * random.uniform(0.15, 0.7)
            for axis in (1, 0)[: random.integers(1, 3)]:
                self._ruling(axis, gap, tilt, radius * random.uniform(0.5, 1), faint)
        elif setting == "page" and random.random() < 0.35:
            (left, top), (right, bottom) = box + random.uniform(0, 0.4, (2, 2)) * [
                [-height],
                [height],
            ]
            spare = max(0, 0.8 * (bottom - top) - (right - left)) / 2
            left, right = left - spare, right + spare
            across = np.array([-1, 0, 1, 2]) if random.random() < 0.35 else np.array([0, 1])
            walls = left + (right - left) * across
            skew = np.array([[1, tilt], [-tilt, 1]])
            edges = [[[wall, top], [wall, bottom]] for wall in walls]
            reach = (len(across) > 2) * self.size[0]
            edges += [[[left - reach, y], [right + reach, y]] for y in (top, bottom)]
            for edge in np.array(edges):
                self.line((edge - box[0]) @ skew + box[0], radius * max(1, height / 35), dark)
        if random.random() < (0.6 if setting == "cheque" else 0.12 * (setting == "crop")):
            self._pattern(strength * random.uniform(0.05, 0.38))
        if random.random() < 0.2:
            specks = random.random((random.integers(1, 10), 2)) * self.size
            radii = random.uniform(0.15, 0.3 + 0.02 * height, len(specks))
            self._mark(specks, radii, random.uniform(0.2, 0.8, len(specks)), strength)

    def weather(self, setting: str, box: Doubles, strength: float) -> None:
        """Uneven light, stains, creases, shadows, and the table under the sheet."""
        random = self.random
        self.light *= 1 + random.uniform(0, 0.05) * self._clouds(3, 3)
        grain = random.integers(2, 14, 2)
        self.light *= 1 + strength * random.uniform(0, 0.07) * self._clouds(*grain)
        often = 0.3 if setting == "page" else 0.06
        if random.random() < often:
            bend = random.uniform(0, 0.8) ** 2 * self.size.max()
            edge = (self._across() + bend * self._clouds(4, 4)) / (1 + 3 * bend / self.size.max())
            self.light *= 1 - random.uniform(0.05, 0.28) * (
                1 + np.tanh(edge / random.uniform(0.6, 9))
            )
        for _ in range(random.integers(1, 3) * (random.random() < often)):
            fold = (self._across() + random.random() * self._clouds(4, 4)) / random.uniform(0.4, 3)
            profile = (random.uniform(0.2, 1) + random.normal(0, 1) * fold) / (1 + fold**2) ** 2
            self.light *= 1 - min(strength, 0.3) * random.uniform(0.1, 0.7) * profile
        if setting == "page" and random.random() < 0.25:
            table = np.zeros_like(self.light)
            for axis, far in np.ndindex(2, 2):
                room = self.size[axis] - box[1, axis] if far else box[0, axis]
                inset = (room - 2) * random.uniform(-0.15, 0.85)
                past = self._past(
                    axis, self.size[axis] - inset if far else inset, random.normal(0, 0.04)
                )
                table = np.maximum(table, np.clip(past if far else -past, 0, 1))
            wood = random.uniform(0.1, 0.7) * (1 + 0.1 * self._clouds(*random.integers(3, 40, 2)))
            self.light += table * (wood - self.light)

    def _mark(self, points: Doubles, radii: Doubles, pressure: Doubles, strength: float) -> None:
        cover = np.zeros_like(self.light)
        _stamp(cover, points, radii, pressure)
        self.light *= 1 - np.float32(strength) * cover

    def _past(self, axis: int, place: float, tilt: float) -> Floats:
        """How far each pixel is beyond a nearly upright (axis 0) or nearly level line."""
        if axis:
            return np.asarray(
                self.ys - np.float32(place) - np.float32(tilt) * (self.xs - self.xs.mean())
            )
        return np.asarray(
            self.xs - np.float32(place) + np.float32(tilt) * (self.ys - self.ys.mean())
        )

    def _rule(self, axis: int, place: float, tilt: float, radius: float, strength: float) -> None:
        cover = np.clip(radius + 0.5 - np.abs(self._past(axis, place, tilt)), 0, min(1, 2 * radius))
        if self.random.random() < 0.4:
            cover *= np.clip(0.7 + 0.5 * self._clouds(3, 3), 0, 1)
        self.light *= 1 - np.float32(min(strength, 0.95)) * cover

    def _ruling(self, axis: int, gap: float, tilt: float, radius: float, strength: float) -> None:
        off = np.abs(self._past(axis, self.random.random() * gap, tilt) % gap - gap / 2)
        self.light *= 1 - strength * np.clip(radius + 0.5 - off, 0, min(1, 2 * radius))

    def _pattern(self, strength: float) -> None:
        """The wavy lines, hatching and dots that cheques are printed with."""
        random = self.random
        for _ in range(random.integers(1, 3)):
            sway = random.uniform(0, 6) * np.sin(self._across() / random.uniform(2, 14))
            waves = np.sin((self._across() + sway) * random.uniform(0.4, 2.4))
            cover = np.clip(waves * random.uniform(1, 2) - random.uniform(-0.5, 0.9), 0, 1)
            if random.random() < 0.4:
                cover *= np.clip(0.6 + self._clouds(*random.integers(2, 30, 2)), 0, 1)
            self.light *= 1 - strength * cover

    def _across(self) -> Floats:
        """The distance from a random line through the sheet, which is often upright or level."""
        random = self.random
        angle = random.integers(4) * np.pi / 2 + random.normal(0, random.choice([0.04, 1]))
        x, y = (random.random(2) * self.size).tolist()
        return np.asarray(
            (self.xs - x) * float(np.cos(angle)) + (self.ys - y) * float(np.sin(angle))
        )

    def _clouds(self, rows: int, columns: int) -> Floats:
        coarse = Image.fromarray(self.random.standard_normal((rows, columns), np.float32))
        return np.asarray(coarse.resize(self.light.shape[::-1], Image.Resampling.BICUBIC))


def _photograph(
    light: Floats, height: float, strength: float, clean: bool, random: Generator
) -> Bytes:
    if clean:
        if random.random() < 0.4 and np.mean(light < 1 - 0.7 * strength) > 0.02:
            light = (light > 1 - 0.35 * strength).astype(np.float32)
        return np.asarray((255 * light.clip(0, 1)).astype(np.uint8))
    light = gaussian_filter(
        light, random.uniform(0.2, min(0.4 + 0.035 * height, 1.1)), mode="nearest"
    )
    noise = min(strength, 0.5) * 0.08 * random.random() ** 2
    light += noise * random.standard_normal(light.shape, np.float32)
    if random.random() < 0.3:
        light += random.uniform(0.3, 1.2) * (light - gaussian_filter(light, 1.5, mode="nearest"))
    tones = (light * random.uniform(90, 255)).clip(0, 255).astype(np.uint8)
    if random.random() < 0.5:
        saved = BytesIO()
        Image.fromarray(tones).save(saved, "JPEG", quality=int(random.integers(55, 96)))
        return np.asarray(Image.open(saved, formats=["JPEG"]))
    return np.asarray(tones)


@njit(cache=True, fastmath=True)
def _stamp(cover: Floats, points: Doubles, radii: Doubles, pressure: Doubles) -> None:
    """Raise `cover` to a smooth-edged disc at each point."""
    for i in range(len(points)):
        x, y, reach = points[i, 0] - 0.5, points[i, 1] - 0.5, max(radii[i], 0.5) + 0.5
        most = pressure[i] * min(1.0, 2 * radii[i])
        for row in range(max(0, int(y - reach)), min(cover.shape[0], int(y + reach) + 1)):
            for column in range(max(0, int(x - reach)), min(cover.shape[1], int(x + reach) + 1)):
                inside = reach - ((row - y) ** 2 + (column - x) ** 2) ** 0.5
                cover[row, column] = max(cover[row, column], most * min(inside, 1.0))
