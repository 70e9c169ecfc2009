"""Simulated scans and phone photos of a digit, for tests and benchmarks."""

from io import BytesIO

import numpy as np
from PIL import Image, ImageDraw, ImageFilter
from scipy import ndimage

NOT_DIGITS = ("scribble", "noise", "filled box", "two digits")
SCENES = {
    "plain paper": [],
    "pencil": ["pencil"],
    "shadow": ["shadow"],
    "ruled paper": ["ruled"],
    "squared paper": ["squared"],
    "form box": ["box"],
    "row of boxes": ["comb"],
    "line to write on": ["underline"],
    "small in a big frame": ["small"],
    "sheet on a table": ["table"],
    "specks": ["specks"],
    "chalk": ["chalk"],
    "pencil, ruled, shadow": ["pencil", "ruled", "shadow"],
    "small, squared, shadow": ["small", "squared", "shadow"],
    "pencil, ruled, table": ["pencil", "ruled", "table"],
}


def photograph(tile, traits, random, size=(1000, 750)) -> Image.Image:
    """A tile of bright ink, written on paper with these traits. An empty tile leaves it blank."""
    width, height = size
    share = random.uniform(0.07, 0.14) if "small" in traits else random.uniform(0.3, 0.6)
    side = round(height * share * (0.7 if "table" in traits else 1) * 4 / 3)
    roam = 0.35 if "small" in traits else 0.06
    centre = np.array(size) * (0.5 + random.uniform(-roam, roam, 2))

    ink = Image.new("L", size)
    ink.paste(_stroke(tile, side, random), tuple(np.rint(centre - side / 2).astype(int).tolist()))
    strength = random.uniform(0.55, 0.9)
    if "pencil" in traits:
        grain = random.uniform(0.4, 1.3, (height, width)).astype(np.float32)
        strength = random.uniform(0.25, 0.45) * grain
    tones = 1 - strength * np.asarray(ink, np.float32) / 255
    tones *= np.asarray(_printing(traits, size, centre, side, random), np.float32) / 255

    if "table" in traits:
        sheet = Image.new("1", size)
        inset = random.uniform(0.02, 0.22, (4, 1)) + random.uniform(-0.02, 0.02, (4, 2))
        corners = np.abs(np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) - inset.mean() / 2 - inset / 2)
        ImageDraw.Draw(sheet).polygon((corners * size).ravel().tolist(), fill=1)
        wood = random.uniform(0.15, 0.55) * (1 + 0.12 * _clouds((6, 90), size, random))
        tones = np.where(np.asarray(sheet), tones, wood)
    if "chalk" in traits:
        tones = 1.2 - tones
    tones = tones * (1 + 0.05 * _clouds((3, 3), size, random))
    if "shadow" in traits:
        softness = random.uniform(0.03, 0.3)
        shade = 1 / (1 + np.exp(np.clip(_clouds((4, 3), size, random) / softness, -20, 20)))
        tones *= 1 - random.uniform(0.25, 0.55) * shade
    tones = ndimage.gaussian_filter(tones * random.uniform(150, 225), random.uniform(0.5, 1.1))
    tones += random.uniform(1, 4) * random.standard_normal(tones.shape, np.float32)
    return Image.fromarray(tones.clip(0, 255).astype(np.uint8))


def as_text(tile) -> str:
    return "\n".join("".join("01"[bool(ink > 0.5)] for ink in row) for row in tile)


def encode(picture: Image.Image, kind: str = "JPEG", **options) -> bytes:
    content = BytesIO()
    picture.save(content, kind, **options)
    return content.getvalue()


def _stroke(tile, side, random) -> Image.Image:
    """The digit enlarged and thinned, as a pen leaves it."""
    large = np.asarray(Image.fromarray(tile).resize((160, 160), Image.Resampling.BICUBIC)) > 0.4
    depth = ndimage.distance_transform_edt(large)
    core = large & (depth >= ndimage.maximum_filter(depth, 7) * random.uniform(0.45, 0.7))
    picture = Image.fromarray(core * np.uint8(255)).filter(ImageFilter.GaussianBlur(1))
    return picture.resize((side, side), Image.Resampling.BICUBIC)


def _printing(traits, size, centre, side, random) -> Image.Image:
    page = Image.new("L", size, 255)
    draw = ImageDraw.Draw(page)
    turn, far = random.normal(0, 0.05), 2 * max(size)
    rotation = np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]])
    pen = int(random.integers(2, 5))

    def line(*points, tone):
        draw.line((np.array(points) @ rotation + centre).ravel().tolist(), fill=tone, width=pen)

    if "ruled" in traits or "squared" in traits:
        gap = max(side * random.uniform(0.25, 0.8), 36)
        tone = int(random.uniform(150, 220))
        for place in np.arange(-far, far, gap) + random.uniform(0, gap):
            line((-far, place), (far, place * 1.04), tone=tone)
            if "squared" in traits:
                line((place, -far), (place, far), tone=tone)
    tone = int(random.uniform(20, 120))
    half = side * random.uniform(0.42, 0.56)
    x, y = random.normal(0, 0.04 * side, 2)
    left, top, right, bottom = x - 0.9 * half, y - half, x + 0.9 * half, y + half
    if "box" in traits:
        line((left, top), (right, top), (right, bottom), (left, bottom), (left, top), tone=tone)
    if "comb" in traits:
        line((-far, top), (far, top), tone=tone)
        line((-far, bottom), (far, bottom), tone=tone)
        for wall in left + (right - left) * np.arange(-5, 6):
            line((wall, top), (wall, bottom), tone=tone)
    if "underline" in traits:
        line((-0.75 * side, 0.4 * side + y), (0.75 * side, 0.4 * side + y), tone=tone)
    if "specks" in traits:
        for spot in random.random((40, 2)) * size:
            draw.circle(spot.tolist(), random.uniform(1, 5), fill=tone)
    return page


def _clouds(cells, size, random):
    coarse = Image.fromarray(random.standard_normal(cells[::-1], np.float32))
    return np.asarray(coarse.resize(size, Image.Resampling.BICUBIC))


def not_a_digit(kind: str, digits, random) -> Image.Image:
    """Something that is not one digit, made otherwise than the examples that the model stores."""
    side = int(random.choice([32, 64, 200]))
    canvas = Image.new("L", (400, 400))
    draw = ImageDraw.Draw(canvas)
    if kind == "scribble":
        turns = ndimage.gaussian_filter1d(random.normal(0, 1.1, random.integers(150, 400)), 3)
        heading = turns.cumsum()
        path = np.stack([np.cos(heading), np.sin(heading)], axis=1).cumsum(axis=0)
        path = 40 + 320 * (path - path.min(axis=0)) / np.ptp(path, axis=0)
        draw.line(path.ravel().tolist(), fill=255, width=int(random.integers(8, 24)), joint="curve")
    elif kind == "noise":
        grain = ndimage.gaussian_filter(random.random((side, side)), random.uniform(0, 1))
        return Image.fromarray(
            (grain > np.quantile(grain, random.uniform(0.5, 0.9))) * np.uint8(255)
        )
    elif kind == "filled box":
        height = random.uniform(100, 340)
        draw.rectangle((30, 30, 30 + min(height * random.uniform(0.7, 1.6), 340), 30 + height), 255)
    else:
        for left in (10, random.integers(140, 200)):
            digit = Image.fromarray((random.choice(digits) * 255).astype(np.uint8))
            digit = digit.resize((200, 200), Image.Resampling.BICUBIC)
            canvas.paste(255, (left, int(random.integers(85, 115))), digit)
    return canvas.resize((side, side), Image.Resampling.LANCZOS)
