"""Fit the network that finds handwriting in a picture."""

from functools import partial

import numpy as np
import torch
from torch.nn import functional

from inkledger.handwriting.glyphs import Glyphs
from inkledger.handwriting.learning import Learner, batches, descend, seeded
from inkledger.handwriting.scenes import compose
from inkledger.images.finder import LAYERS, PIXELS, contrasts
from inkledger.images.network import Weights
from inkledger.progress import Progress

# Cells, cheques, tight crops and pages.
SHARES = np.array([0.17, 0.1, 0.28, 0.45])
BLANKS = 0.12
CHALK = 0.15
BATCH = 32


def fit_finder(scenes: int, steps: int, seed: int, progress: Progress) -> Weights:
    random, glyphs = seeded(seed), Glyphs()
    examples = []
    for done in range(1, scenes + 1):
        scene = compose(glyphs, random, SHARES, PIXELS, BLANKS)
        tones = scene.tones.astype(np.float32)
        seen = contrasts(tones.max() + tones.min() - tones if random.random() < CHALK else tones)
        example = np.zeros((*seen.shape[:2], 3), np.float16)
        example[..., :2] = seen
        example[: len(scene.ink), : scene.ink.shape[1], 2] = scene.ink
        examples.append(example)
        progress("Composing pictures", done, scenes)

    learner = Learner(LAYERS, channels=2)
    chosen = batches([example.shape for example in examples], BATCH, random)

    def loss() -> torch.Tensor:
        batch = torch.from_numpy(np.stack([examples[place] for place in next(chosen)])).float()
        odds, ink = learner(batch[..., :2].contiguous())[..., 0], batch[..., 2]
        # The overlap makes a small digit count for as much as a large one.
        found = odds.sigmoid()
        missed = ((found - ink) ** 2).sum((1, 2)) / ((found**2 + ink**2).sum((1, 2)) + 10)
        return torch.as_tensor(
            4 * functional.binary_cross_entropy_with_logits(odds, ink) + missed.mean()
        )

    learner.biases[-1].data -= 3
    return descend(learner, loss, steps, 4e-3, partial(progress, "Learning to find ink"))
