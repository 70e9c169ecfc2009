"""Teach the built-in reader a user's own cells, and describe the result for the store."""

import hashlib
import math
from importlib.util import find_spec

import numpy as np

from inkledger.errors import InputError, ModelError
from inkledger.images.writing import find_writing
from inkledger.numbers.builtin import DESCRIPTION, builtin
from inkledger.numbers.model.decoding import candidates
from inkledger.numbers.model.expected import ANY_NUMBER
from inkledger.numbers.model.reader import RECIPE, TEMPERATURE, Reader, builtin_reader
from inkledger.numbers.reading import line_of, views_of
from inkledger.numbers.training.datasets import Dataset
from inkledger.numbers.training.evaluation import evaluate, same_number
from inkledger.progress import Progress, silent
from inkledger.store.trained import Trained, TrainingData

# This share sits out the main fit, to score and calibrate it.
HELD_OUT = 0.1
# Each picture is cut out this many ways.
CUTS = 8
# Composed numbers for each of the user's. They keep the reader from forgetting other hands.
COMPOSED = 0.5
LEAST_COMPOSED, MOST_COMPOSED = 1000, 20_000
RATE = 4e-4
# How far the log of the temperature usually strays. A few held-out cells move it little.
LEEWAY = 0.15


def is_number(label: str) -> bool:
    return ANY_NUMBER.shapes[0].matches(label.replace(",", "."))


def train(
    numbers: Dataset | None, steps: int | None = None, seed: int = 0, progress: Progress = silent
) -> Trained:
    """With no `numbers`, the built-in model as it is. Labels that are no number are passed over."""
    if numbers is None:
        return builtin()
    if find_spec("torch") is None:
        raise ModelError("Training on numbers needs PyTorch: pip install '.[train]'.")
    from inkledger.handwriting.learning import seeded
    from inkledger.numbers.training.fitting import composed_examples, fit_reader, loosely_cut

    random = seeded(seed)
    rows = [row for row, label in enumerate(numbers.labels) if is_number(label)]
    if not any(numbers.labels[row] for row in rows):
        raise InputError(f"No label in {numbers.source} is a number, such as 12.5.")
    own = {}
    for done, row in enumerate(rows, 1):
        picture = numbers.images[row].open()
        box, dark = line_of(picture, find_writing(picture))
        label = numbers.labels[row]
        own[row] = [loosely_cut(picture, box, label, random, dark_ink=dark) for _ in range(CUTS)]
        progress("Cutting out the numbers", done, len(rows))

    steps = steps or min(200 + len(rows), 5000)
    count = min(max(round(COMPOSED * CUTS * len(rows)), LEAST_COMPOSED), MOST_COMPOSED, 50 * steps)
    composed = composed_examples(count, random, progress)
    repeats = math.ceil(count / (COMPOSED * CUTS * len(rows)) - 0.01)
    held = set(random.permutation(rows)[: int(len(rows) * HELD_OUT)].tolist())
    seen = [example for row in rows if row not in held for example in own[row]] * repeats
    weights = fit_reader(seen + composed, builtin_reader().weights, steps, RATE, random, progress)

    temperature, scores = TEMPERATURE, {}
    if held:
        images = [numbers.images[row] for row in sorted(held)]
        trial = Dataset("", images, [numbers.labels[row] for row in sorted(held)])
        temperature = _calibrate(Reader(weights), trial)
        scores = {
            "held_out_numbers": len(held),
            "held_out_accuracy": evaluate(Reader(weights, temperature), trial).accuracy,
            "built-in_model's_accuracy": evaluate(builtin_reader(), trial).accuracy,
        }
        unseen = [example for row in sorted(held) for example in own[row]] * 2 * repeats
        weights = fit_reader(
            seen + unseen + composed, weights, steps // 5 + 1, RATE / 3, random, progress
        )

    fingerprint = hashlib.sha256(
        b"".join(each[0].strip.tobytes() + each[0].text.encode() for each in own.values())
    )
    data = TrainingData(f"{numbers.source}; {DESCRIPTION}", len(rows), fingerprint.hexdigest())
    state = Reader(weights, temperature).state()
    return Trained(RECIPE, {"steps": steps, "random_state": seed}, state, data, scores)


def _calibrate(model: Reader, numbers: Dataset) -> float:
    """The temperature under which the confidence best foretells which answers are right."""
    pictures = (image.open() for image in numbers.images)
    views = [[view.values for view in views_of(each, find_writing(each))] for each in pictures]

    def surprise(change: float) -> float:
        model.temperature, total = TEMPERATURE * math.exp(change), (change / LEEWAY) ** 2 / 2
        for strips, label in zip(views, numbers.labels, strict=True):
            for best in candidates(model.chances(strips))[:1]:
                foretold = best.chance if same_number(best.text, label) else 1 - best.chance
                total -= math.log(0.005 + foretold)  # The floor allows for a wrong label.
        return total

    return TEMPERATURE * math.exp(min(np.linspace(-0.4, 0.8, 13).tolist(), key=surprise))
