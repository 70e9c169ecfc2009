"""Score the digit recipes: `python -m scripts.bench.digits_accuracy [PART...]`."""

import argparse
import os
from pathlib import Path

import numpy as np

from inkledger.catalog import builtin_model
from inkledger.digits.estimators import ClassicClassifier, NeighbourClassifier
from inkledger.digits.inks import Ink
from inkledger.digits.model.neighbours import NeighbourPredictor
from inkledger.digits.reading import read_digits, read_inks
from inkledger.digits.training.datasets import load_split
from inkledger.digits.training.evaluation import evaluate
from inkledger.digits.training.fitting import (
    Hyperparameters,
    LabelledTiles,
    builtin_examples,
    fit_neighbours,
)
from inkledger.images.tiles import as_tile
from inkledger.kinds import DIGITS
from inkledger.progress import silent
from inkledger.scoring import wilson_interval
from inkledger.settings import Settings
from scripts.bench.scenes import NOT_DIGITS, SCENES, encode, not_a_digit, photograph

SETS = {
    "`testDigits`": "digits.zip",
    "MNIST half": "mnist_test_first_half.npz",
    "Semeion": "semeion.npz",
    "Drawings": "drawings.zip",
    "Tight crops": "tight_crops.zip",
    "Photos": "photos",
}


def errors(model, sets, training):
    alone = NeighbourClassifier(alone=True).fit_inks(training.inks, training.labels)
    classic = ClassicClassifier().fit_inks(training.inks, training.labels)
    models = (model, alone.predictor_, classic.predictor_)
    head("Set", "Digits", "Built-in", "Default, alone", "Classic")
    for name, digits in sets.items():
        count = len(digits.labels)
        row(name, f"{count:,}", *(rate(evaluate(each, digits).wrong, count) for each in models))


def doubt(model, sets, training):
    head("Set", "Uncertain", "Errors among them", "Errors expected from the confidences")
    for name, digits in sets.items():
        result = evaluate(model, digits)
        uncertain = result.readings.uncertain
        caught = f"{uncertain[result.mistaken].sum()} of {result.wrong}"
        row(
            name, f"{uncertain.mean():.1%}", caught, f"{(1 - result.readings.confidence).sum():.1f}"
        )

    random = np.random.default_rng(11)
    tiles = np.stack([as_tile(ink.pixels) for ink in sets["MNIST half"].inks[:500]])
    head("Not one digit (250 each)", "Uncertain")
    for kind in NOT_DIGITS:
        images = [np.asarray(not_a_digit(kind, tiles, random)) for _ in range(250)]
        row(kind, f"{read_digits(model, images, limits=Settings()).uncertain.mean():.1%}")


def scenes(model, sets, training):
    random, drawings = np.random.default_rng(11), sets["Drawings"]
    head("Simulated photo (60 each)", "Wrong", "Wrong and not uncertain")
    for name, traits in SCENES.items():
        rows = random.choice(len(drawings.labels), 60, replace=False)
        photos = [
            encode(photograph(as_tile(drawings.inks[i].pixels), traits, random)) for i in rows
        ]
        readings = read_digits(model, photos, limits=Settings())
        wrong = readings.labels != drawings.labels[rows]
        row(name, wrong.sum(), np.sum(wrong & ~readings.uncertain))


def seeds(model, sets, training):
    head("Seed", *sets, "`testDigits`, alone")
    for seed in range(5):
        built = NeighbourClassifier(random_state=seed).fit([], []).predictor_
        alone = NeighbourClassifier(alone=True, random_state=seed)
        alone.fit_inks(training.inks, training.labels)
        wrong = [evaluate(built, digits).wrong for digits in sets.values()]
        row(seed, *wrong, evaluate(alone.predictor_, sets["`testDigits`"]).wrong)


def folds(model, sets, training):
    """Cross-validate on the built-in model's own real digits. Run it to weigh a change."""
    random = np.random.default_rng(0)
    examples = builtin_examples(random)
    fold_of = np.where(examples.real, random.integers(3, size=len(examples.real)), -1)
    usual = NeighbourClassifier().get_params()
    chosen = Hyperparameters(*(usual[name] for name in Hyperparameters._fields))
    head("Fold", "Digits", "Errors", "Log loss")
    for fold in range(3):
        held = fold_of == fold
        rest = LabelledTiles(*(column[~held] for column in vars(examples).values()))
        state, _ = fit_neighbours(rest, chosen, random, silent)
        readings = read_inks(NeighbourPredictor(state), list(map(Ink, examples.tiles[held])))
        labels = examples.labels[held]
        loss = -np.log(readings.probabilities[np.arange(len(labels)), labels]).mean()
        row(fold, len(labels), rate(np.sum(readings.labels != labels), len(labels)), f"{loss:.4f}")


def rate(wrong, count):
    low, high = wilson_interval(wrong, count)
    return f"{wrong:,} ({low:.1%} to {high:.1%})"


def head(*names):
    print()
    row(*names)
    print("|---" * len(names) + "|")


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def main():
    parts = {part.__name__: part for part in (errors, doubt, scenes, seeds, folds)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["errors", "doubt"], help=", ".join(parts))
    chosen = parser.parse_args().parts
    if not os.environ.get("INKLEDGER_DATA") or set(chosen) - set(parts):
        parser.error(f"set INKLEDGER_DATA, and choose among {', '.join(parts)}")

    folder, settings = Path(os.environ["INKLEDGER_DATA"]) / "digits", Settings()
    splits = {name: load_split(folder / file, settings) for name, file in SETS.items()}
    sets = {name: test or digits for name, (digits, test) in splits.items()}
    model = builtin_model(DIGITS, settings).predictor
    for name in chosen:
        parts[name](model, sets, splits["`testDigits`"][0])


if __name__ == "__main__":
    main()
