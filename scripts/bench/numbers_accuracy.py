"""Score the number reader on real cells: `python -m scripts.bench.numbers_accuracy [PART...]`.

The cells are sorted by name and dealt into two halves. The first was in view while the reader was
made. Scores are on the second, without any picture that is a copy of one in the first.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unicodedata import normalize

import numpy as np

from inkledger.catalog import builtin_model
from inkledger.digits.reading import read_digits
from inkledger.kinds import DIGITS
from inkledger.numbers.model.expected import Expected
from inkledger.numbers.model.reader import builtin_reader, restore
from inkledger.numbers.training.datasets import Dataset, load_numbers
from inkledger.numbers.training.evaluation import evaluate, same_number
from inkledger.numbers.training.train import train
from inkledger.settings import Settings
from scripts.bench.digits_accuracy import head, row

RAPIDOCR = """
import json, sys, time
from rapidocr import RapidOCR
one = {f"EngineConfig.onnxruntime.{kind}_op_num_threads": 1 for kind in ("intra", "inter")}
engine, pictures = RapidOCR(params=one), list(map(bytes.fromhex, json.load(sys.stdin)))
start = time.process_time()
found = [engine(each, use_det=False, use_cls=False, use_rec=True) for each in pictures]
seconds = time.process_time() - start
print(json.dumps([[(each.txts[0], float(each.scores[0])) for each in found], seconds]))
"""


def halves(data, limits):
    cells = load_numbers(data / "numbers" / "cells.zip", limits)
    pairs = sorted(zip(cells.images, cells.labels, strict=True), key=lambda pair: pair[0].name)
    seen = {image.content for image, _ in pairs[::2]}
    unseen = [pair for pair in pairs[1::2] if pair[0].content not in seen]
    return [Dataset("cells", *map(list, zip(*half, strict=True))) for half in (pairs[::2], unseen)]


def builtin(development, test):
    score("Built-in", builtin_reader(), test)
    score("Built-in, with a pattern", builtin_reader(), test, Expected(r"\d{1,5}([.,]\d{1,3})?"))


def trained(development, test):
    start = time.process_time()
    model = train(development)
    name = f"Trained on the first half, in {time.process_time() - start:.0f} s of CPU"
    score(name, restore(model.recipe, model.state), test)


def rapidocr(development, test):
    """Its recogniser alone, in an environment of its own."""
    folder = Path(tempfile.gettempdir()) / "inkledger-rapidocr"
    python, uv = folder / "bin" / "python", [sys.executable, "-m", "uv", "--quiet"]
    if not python.exists():
        subprocess.run([*uv, "venv", "--python", sys.executable, folder], check=True)
    subprocess.run(
        [*uv, "pip", "install", "--python", python, "rapidocr", "onnxruntime"], check=True
    )
    pictures = json.dumps([image.content.hex() for image in test.images])
    output = subprocess.check_output([python, "-c", RAPIDOCR], input=pictures, text=True)
    answers, seconds = json.loads(output.splitlines()[-1])
    texts, confidence = zip(*answers, strict=True)
    # It is a general reader, so other signs and trailing marks are not held against it.
    kept = (re.sub(r"[^0-9.,-]", "", normalize("NFKC", text)) for text in texts)
    kept = (text.rstrip(".,-").lstrip(".,") for text in kept)
    wrong = ~np.array(list(map(same_number, kept, test.labels)))
    report("RapidOCR", wrong, np.array(confidence), seconds)


def digits(development, test):
    """What the digit route makes of whole numbers."""
    pairs = zip(test.images, test.labels, strict=True)
    whole = [image.content for image, label in pairs if sum(map(str.isdigit, label)) > 1]
    found = read_digits(builtin_model(DIGITS, Settings()).predictor, whole, limits=Settings())
    print(f"\nAnswered as one sure digit: {np.sum(~found.uncertain)} of {len(whole):,} numbers.")


def score(name, model, cells, *expected):
    start = time.process_time()
    result = evaluate(model, cells, *expected)
    report(name, result.mistaken, result.confidence, time.process_time() - start)


def report(name, wrong, confidence, seconds):
    sure, surest = confidence >= 0.9, np.argsort(-confidence)[: len(wrong) * 6 // 10]
    shares = (~wrong, confidence, sure, wrong[sure], wrong[surest])
    row(name, *(f"{each.mean():.1%}" for each in shares), f"{1000 * seconds / len(wrong):.1f}")


def main():
    parts = {part.__name__: part for part in (builtin, trained, rapidocr, digits)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["builtin"], help=", ".join(parts))
    chosen = parser.parse_args().parts
    if not os.environ.get("INKLEDGER_DATA") or set(chosen) - set(parts):
        parser.error(f"set INKLEDGER_DATA, and choose among {', '.join(parts)}")
    development, test = halves(Path(os.environ["INKLEDGER_DATA"]), Settings())
    print(f"{len(test.labels):,} cells")
    head(
        "Reader",
        "Right",
        "Mean confidence",
        "Sure",
        "Wrong if sure",
        "Wrong in surest 60%",
        "CPU ms",
    )
    for name in chosen:
        parts[name](development, test)


if __name__ == "__main__":
    main()
