"""Fit the network that reads numbers, on composed ones and on a user's own."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image
from torch.nn import functional

from inkledger.handwriting.glyphs import Glyphs
from inkledger.handwriting.learning import Learner, batches, descend
from inkledger.handwriting.scenes import compose
from inkledger.images.arrays import Box
from inkledger.images.network import Weights
from inkledger.numbers.model.layers import HEIGHT, LAYERS, SIGNS
from inkledger.numbers.model.strips import OUTSIDE, cut_strip
from inkledger.progress import Progress

# Cells, cheques, tight crops and pages.
SHARES = np.array([0.52, 0.26, 0.13, 0.09])
BLANKS, PARTED = 0.025, 0.08
MOST_PIXELS = 12_000
BATCH = 48
# Strips are padded to a multiple of this width, and batched by it.
WIDTHS = 16


class Example(NamedTuple):
    strip: NDArray[np.float16]
    text: str


def composed_examples(
    count: int, random: Generator, progress: Progress, parted: float = PARTED
) -> list[Example]:
    glyphs, examples = Glyphs(), []
    for done in range(1, count + 1):
        scene = compose(glyphs, random, SHARES, MOST_PIXELS, BLANKS, parted)
        picture = Image.fromarray(scene.tones)
        box = Image.fromarray(scene.ink > 0.3).getbbox() or (0, 0, *picture.size)
        examples.append(loosely_cut(picture, box, scene.text, random))
        progress("Composing numbers", done, count)
    return examples


def loosely_cut(
    picture: Image.Image, box: Box, text: str, random: Generator, *, dark_ink: bool = True
) -> Example:
    """Cut as the finder might, which at times takes in a stray mark or misses a faint tail."""
    slack = random.normal(0, 0.04, 4) + random.exponential(0.25, 4) * (random.random(4) < 0.15)
    moved = box + slack * (box[3] - box[1]) * (-1, -1, 1, 1)
    left, top = np.clip(moved[:2], 0, np.array(picture.size) - 1).tolist()
    right, bottom = np.clip(moved[2:], (left + 1, top + 1), picture.size).tolist()
    strip = cut_strip(picture, (left, top, right, bottom), dark_ink=dark_ink)
    return Example(strip.values.astype(np.float16), text)


def fit_reader(
    examples: Sequence[Example],
    start: Weights | None,
    steps: int,
    rate: float,
    random: Generator,
    progress: Progress,
) -> Weights:
    learner = Learner(LAYERS, 1, start)
    widths = [width + -width % WIDTHS for width in (each.strip.shape[1] for each in examples)]
    chosen = batches(widths, BATCH, random)

    def loss() -> torch.Tensor:
        places = next(chosen)
        strips = np.full((BATCH, HEIGHT, widths[places[0]]), OUTSIDE, np.float32)
        for strip, place in zip(strips, places, strict=True):
            values = examples[place].strip
            left = random.integers(strip.shape[1] - values.shape[1] + 1)
            strip[:, left : left + values.shape[1]] = values
        odds = learner(_vary(torch.from_numpy(strips)))[:, 0].log_softmax(-1).swapaxes(0, 1)
        texts = [examples[place].text for place in places]
        signs = torch.tensor([SIGNS.index(sign) for sign in "".join(texts)], dtype=torch.long)
        lengths = torch.tensor(list(map(len, texts)))
        columns = torch.full((BATCH,), len(odds))
        total = functional.ctc_loss(odds, signs, columns, lengths, 0, "sum", zero_infinity=True)
        return total / BATCH

    return descend(learner, loss, steps, rate, partial(progress, "Learning to read"))


def _vary(strips: torch.Tensor) -> torch.Tensor:
    """Bend each strip a little and change its contrast, so that none is seen twice."""
    count, height, width = strips.shape
    knots = (4, width // 12 + 2)
    shifts = torch.randn(count, 2, *knots) * 0.8
    shifts[:, 0] += torch.randn(count, 1, 1) * 1.5 * torch.linspace(-1, 1, knots[0])[:, None]
    shifts[:, 1] += torch.randn(count, 1, 1) * 0.7
    shifts *= 2 / torch.tensor([width, height])[:, None, None]
    shifts[:, 0] += torch.linspace(-1, 1, knots[1])
    shifts[:, 1] += torch.linspace(-1, 1, knots[0])[:, None]
    grid = functional.interpolate(shifts, (height, width), mode="bilinear", align_corners=True)
    bent = functional.grid_sample(
        strips[:, None], grid.permute(0, 2, 3, 1), padding_mode="border", align_corners=True
    )
    # Half stay as sharp as they were.
    bent[::2, 0] = strips[::2]
    gain, curve = torch.randn(2, count, 1, 1, 1)
    return torch.as_tensor(
        (bent * (1 + 0.12 * gain) + 0.2 * curve * bent * (1 - bent.abs())).permute(0, 2, 3, 1)
    )
