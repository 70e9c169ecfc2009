"""The digit model by itself, and its commands."""

import numpy as np

from inkledger.catalog import current_model
from inkledger.digits.drawing import draw_digits
from inkledger.digits.model.recipes import restore
from inkledger.digits.reading import read_digits
from inkledger.kinds import DIGITS
from inkledger.settings import Settings
from inkledger.store.version import read_version
from scripts.bench.scenes import SCENES, as_text, encode, photograph

TWELVE_MEGAPIXELS = (4032, 3024)


def cases(bench):
    random = np.random.default_rng(7)
    tiles, labels = draw_digits(1000, random)
    bitmaps = (tiles > 0.5).astype(np.uint8)
    model, limits = current_model(DIGITS, Settings()), Settings()

    def read(name, images, predictor=model.predictor, **options):
        bench.call(
            f"Digits: {name}",
            lambda: read_digits(predictor, images, limits=limits, **options),
            items=len(images),
        )

    read("1 bitmap", [bitmaps[0]])
    read("1,000 bitmaps", bitmaps)
    read("1,000 text bitmaps", [as_text(tile) for tile in tiles])
    read("1,000 bitmaps with 3 neighbours", bitmaps, neighbors=3)
    read("1,000 bitmaps, ten times the stored digits", bitmaps, tenfold(model))
    own = np.ones(len(labels), np.bool_)
    classic = {"k": 3, "metric": "euclidean", "labels": labels, "tiles": bitmaps, "own": own}
    read("1,000 bitmaps, classic recipe of 1,000", bitmaps, restore("classic", classic))
    read("a 60-pixel JPEG", [encode(photograph(tiles[3], [], random, (45, 60)))])
    read("a 280-pixel PNG", [encode(photograph(tiles[3], [], random, (280, 280)), "PNG")])
    for scene in ("plain paper", "small, squared, shadow"):
        if bench.wants(f"Digits: a 12-megapixel JPEG, {scene}"):
            photo = photograph(tiles[3], SCENES[scene], random, TWELVE_MEGAPIXELS).convert("RGB")
            read(f"a 12-megapixel JPEG, {scene}", [encode(photo, quality=92)])

    folder = write_folder(bench.folder / "digits", tiles, labels)
    saved = ("--models", bench.folder / "digit-models")
    bench.command("predict digits, 1 bitmap", "predict", "digits", folder / "0_0.txt")
    photo = bench.folder / "photo.jpg"
    photograph(tiles[3], [], random).save(photo)
    bench.command("predict digits, 1 photo", "predict", "digits", photo)
    bench.command("predict digits, 1,000 files", "predict", "digits", folder, items=1000)
    report = ("--report", bench.folder / "digits.html")
    bench.command("evaluate digits, 1,000 files, report", "evaluate", "digits", folder, *report)
    tuned = ("--recipe", "classic", "--tune")
    bench.command("train digits, classic, tuned", "train", "digits", folder, *tuned, *saved)
    bench.command("train digits, built-in", "train", "digits", *saved, once=True)


def large_cases(bench):
    tiles, labels = draw_digits(20_000, np.random.default_rng(7))
    folder = write_folder(bench.folder / "many-digits", tiles, labels)
    saved = ("--models", bench.folder / "digit-models")
    for command, options in (("predict", ()), ("evaluate", ()), ("train", saved)):
        name = f"{command} digits, 20,000 files"
        bench.command(name, command, "digits", folder, *options, items=len(tiles), once=True)


def tenfold(model):
    """The same model with each stored example ten times over."""
    _, state = read_version(model.folder)
    repeated = {name: np.repeat(state[name], 10, axis=0) for name in ("labels", "tiles", "own")}
    return restore("default", state | repeated | {"points": state["points"].repeat(10, axis=1)})


def write_folder(folder, tiles, labels):
    folder.mkdir()
    for row, (tile, label) in enumerate(zip(tiles, labels, strict=True)):
        (folder / f"{label}_{row}.txt").write_text(as_text(tile))
    return folder
