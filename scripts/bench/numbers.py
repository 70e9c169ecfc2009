"""The number reader through its route and its commands."""

from scripts.bench.scenes import encode
from tests.samples import data_url, written


def cases(bench):
    cell = encode(written("12.5", 16))
    raw = {"content": cell, "headers": {"Content-Type": "image/jpeg"}}
    bench.post("Numbers: 1 cell", "/numbers/predict", **raw)
    known = {"pattern": r"\d{1,3}\.\d", "max": 200}
    bench.post(
        "Numbers: 1 cell, with a pattern and a range", "/numbers/predict", params=known, **raw
    )
    body = {"images": [data_url(cell)] * 256}
    bench.post("Numbers: 256 cells", "/numbers/predict", json=body, items=256)

    folder = bench.folder / "cells"
    folder.mkdir()
    for value in range(1000):
        written(str(value), 16).save(folder / f"{value}.jpg")
    rows = (f"{value}.jpg,{value}\n" for value in range(1000))
    (folder / "labels.csv").write_text("file,label\n" + "".join(rows))
    bench.command("predict numbers, 1 cell", "predict", "numbers", folder / "7.jpg")
    for command in ("predict", "evaluate"):
        bench.command(f"{command} numbers, 1,000 cells", command, "numbers", folder, items=1000)


def large_cases(bench):
    body = {"images": [data_url(encode(written("12.5", 16)))] * 10_000}
    bench.post("Numbers: 10,000 cells", "/numbers/predict", json=body, items=10_000, once=True)
