"""Make the weights that ship: `python -m scripts.fit_weights PART... [--seed N] [--into DIR]`.

They are fitted on the digits inside installed packages and on generated writing, and nothing else.
The two networks need the `train` extra.
"""

import argparse
import time
from pathlib import Path

from inkledger.digits import builtin
from inkledger.images import finder
from inkledger.images.network import load_weights, save_weights
from inkledger.numbers.builtin import COMPOSED
from inkledger.numbers.model import reader

SEED = 0


def fit_finder(path, seed):
    from inkledger.handwriting.finder_fitting import fit_finder

    save_weights(path, fit_finder(70_000, 7_000, seed, report))


def fit_reader(path, seed):
    from inkledger.handwriting.learning import seeded
    from inkledger.numbers.training.fitting import composed_examples, fit_reader

    random = seeded(seed)
    examples = composed_examples(COMPOSED[0], random, report, parted=0)
    save_weights(path, fit_reader(examples, None, 15_000, 2.5e-3, random, report))
    refine_reader(path, seed)


def refine_reader(path, seed):
    """It learns plain numbers first, and then that a date or a score is not one."""
    from inkledger.handwriting.learning import seeded
    from inkledger.numbers.training.fitting import composed_examples, fit_reader

    random = seeded(seed + 1)
    examples = composed_examples(COMPOSED[1], random, report)
    before = [each.astype("f4") for each in load_weights(path)]
    after = fit_reader(examples, before, 2_000, 4e-4, random, report)
    # Stopping part of the way keeps what was learned, and forgets less.
    save_weights(path, [0.15 * old + 0.85 * new for old, new in zip(before, after, strict=True)])


def fit_digits(path, seed):
    from inkledger.digits.estimators import NeighbourClassifier
    from inkledger.digits.training.train import train

    builtin.ship(train(NeighbourClassifier(random_state=seed, variants=720_000), None), path)


PARTS = {
    "digits": (fit_digits, builtin.FITTED),
    "finder": (fit_finder, finder.WEIGHTS),
    "reader": (fit_reader, reader.WEIGHTS),
}


def report(stage, done, total):
    if done % max(total // 10, 1) == 0:
        print(f"{stage}: {done:,} of {total:,}, {time.process_time():.0f} s of CPU", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=PARTS)
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--into", type=Path, help="a folder; by default, the package's own")
    options = parser.parse_args()
    for fit, shipped in map(PARTS.get, options.parts):
        fit(options.into / shipped.name if options.into else Path(str(shipped)), options.seed)


if __name__ == "__main__":
    main()
