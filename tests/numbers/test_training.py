from importlib.util import find_spec

import numpy as np
import pytest
from PIL import ImageOps

from inkledger.errors import InputError
from inkledger.limits import Limits
from inkledger.numbers.estimator import NumberReader
from inkledger.numbers.training.datasets import load_numbers
from tests.samples import written

needs_torch = pytest.mark.skipif(not find_spec("torch"), reason="the train extra is not installed")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "scans").mkdir()
    for name in ("é.png", "scans/b.png"):
        written("1").save(tmp_path / name)
    return tmp_path


@pytest.mark.parametrize(
    "table",
    [
        'file,label\né.png,"0,5"\nscans/b.png,\n'.encode(),
        "Label;File;Note\r\n0,5;é.png;\r\n;scans\\b.png;empty\r\n;;\r\n".encode("utf-8-sig"),
        "file\tlabel\né.png\t0,5 \nb.png\n".encode("utf-16"),
    ],
    ids=["plain", "European Excel", "Unicode text"],
)
def test_labels_as_spreadsheets_save_them(folder, table):
    (folder / "labels.csv").write_bytes(table)
    assert load_numbers(folder, Limits()).labels == ["0,5", ""]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("file,label\n", "needs a labels.csv"),
        ("b.png,1\n", "no column 'file'"),
        ("file,label\nb.png,12,5\n", "row 2 has more cells"),
        ("file,label\nx.png,1\ny.png,2\n", r"'x.png' is not there.*\n.*'y.png' is not there"),
        ("file,label\nb.png,1\nb.png,2\n", "already has another label"),
        ("file,label\nlabels.csv,1\n", "neither a whole picture"),
    ],
)
def test_unclear_labels_are_refused(folder, table, cause):
    (folder / "labels.csv").write_text(table)
    with pytest.raises(InputError, match=cause):
        load_numbers(folder, Limits())


@needs_torch
def test_a_few_cells_teach_an_odd_hand_and_spoil_no_other():
    def mirrored(texts):
        return [ImageOps.mirror(written(text[::-1], 30)) for text in texts]

    texts = list(map("".join, np.random.default_rng(0).choice(list("2347"), (60, 2))))
    model = NumberReader(steps=80).fit(mirrored(texts[:40]), texts[:40])
    assert model.score(mirrored(texts[40:]), texts[40:]) >= 0.9
    assert model.predict([written("12.5"), written("908")]).tolist() == ["12.5", "908"]
