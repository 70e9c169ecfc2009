"""Small inputs that many tests share."""

import base64
import io

import numpy as np
from PIL import Image, ImageDraw

STROKES = {
    0: [(0.5, 0.1), (0.3, 0.25), (0.28, 0.7), (0.5, 0.9), (0.72, 0.7), (0.7, 0.25), (0.5, 0.1)],
    1: [(0.5, 0.1), (0.5, 0.9)],
    2: [(0.25, 0.3), (0.4, 0.12), (0.65, 0.15), (0.72, 0.35), (0.25, 0.88), (0.8, 0.88)],
    3: [(0.3, 0.15), (0.6, 0.1), (0.7, 0.3), (0.45, 0.48), (0.75, 0.65), (0.6, 0.9), (0.25, 0.85)],
    4: [(0.35, 0.1), (0.22, 0.58), (0.8, 0.58), (0.65, 0.58), (0.65, 0.15), (0.65, 0.9)],
    5: [
        (0.75, 0.12),
        (0.33, 0.12),
        (0.3, 0.45),
        (0.6, 0.45),
        (0.73, 0.7),
        (0.55, 0.9),
        (0.25, 0.85),
    ],
    6: [(0.62, 0.1), (0.35, 0.35), (0.28, 0.75), (0.5, 0.9), (0.73, 0.72), (0.6, 0.5), (0.3, 0.6)],
    7: [(0.2, 0.15), (0.78, 0.15), (0.42, 0.9)],
    8: [(0.5, 0.1), (0.3, 0.27), (0.72, 0.72), (0.5, 0.9), (0.28, 0.72), (0.7, 0.27), (0.5, 0.1)],
    9: [(0.7, 0.35), (0.45, 0.5), (0.27, 0.33), (0.45, 0.1), (0.7, 0.17), (0.7, 0.35), (0.62, 0.9)],
}


def drawing(digit, side=32):
    """Dark on light."""
    picture = Image.new("L", (side, side), 255)
    points = [(x * side, y * side) for x, y in STROKES[digit]]
    ImageDraw.Draw(picture).line(points, fill=0, width=max(side // 8, 1), joint="curve")
    return picture


def pixels(digit):
    return (np.asarray(drawing(digit)) < 128).astype(np.uint8)


def bitmap(digit):
    return "".join("".join(map(str, row)) + "\n" for row in pixels(digit))


def written(text, height=48, gap=0.0):
    """A number in the strokes above, dark on light. Each sign takes `0.75 + gap` heights."""
    pitch = (0.75 + gap) * height
    picture = Image.new("L", (round(pitch * len(text) + height), 2 * height), 235)
    marks = {".": [(0.48, 0.86), (0.54, 0.88)], ",": [(0.55, 0.8), (0.42, 1.1)]}
    marks |= {"-": [(0.3, 0.5), (0.7, 0.5)], "/": [(0.75, 0), (0.25, 1.05)]}
    for place, sign in enumerate(text):
        strokes = marks.get(sign) or STROKES[int(sign)]
        points = [(place * pitch + (x + 0.35) * height, (y + 0.5) * height) for x, y in strokes]
        ImageDraw.Draw(picture).line(points, fill=40, width=max(height // 12, 1), joint="curve")
    return picture


def number_png(text, **style):
    content = io.BytesIO()
    written(text, **style).save(content, "PNG")
    return content.getvalue()


def png(digit, side=120):
    content = io.BytesIO()
    drawing(digit, side).save(content, "PNG")
    return content.getvalue()


def data_url(content):
    return "data:image/png;base64," + base64.b64encode(content).decode()


def likeliest(probabilities):
    return max(probabilities, key=probabilities.get)
