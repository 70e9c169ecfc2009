import csv
import json
import re

import numpy as np
import pytest
from sklearn.metrics import precision_recall_fscore_support

from inkledger import load_model
from inkledger.digits.drawing import draw_digits
from scripts.bench.scenes import as_text


@pytest.fixture(scope="module")
def drawn():
    tiles, labels = draw_digits(200, np.random.default_rng(3))
    return tiles > 0.5, labels


@pytest.fixture(scope="module")
def folder(tmp_path_factory, drawn):
    parent = tmp_path_factory.mktemp("digits")
    for row, (tile, label) in enumerate(zip(*drawn, strict=True)):
        path = parent / ("trainingDigits" if row < 100 else "testDigits") / f"{label}_<b>{row}.txt"
        path.parent.mkdir(exist_ok=True)
        path.write_text(as_text(tile))
    return parent


@pytest.fixture(scope="module")
def classic(cli, folder, tmp_path_factory):
    models = tmp_path_factory.mktemp("classic")
    result = cli("train", "digits", folder, "--recipe", "classic", "--tune", "--models", models)
    return models, result.stdout


def only_version(models):
    (manifest,) = models.glob("digits/*/manifest.json")
    return manifest.parent, json.loads(manifest.read_text())


def test_predict_reads_on_past_bad_files(cli, digits_model, tiles, tmp_path):
    (tmp_path / "a.png").write_bytes(b"\x89PNG\r\n\x1a\n")
    (tmp_path / "b, c.txt").write_text(as_text(tiles[6]))
    (tmp_path / "d.txt").write_text("00\n00")
    (tmp_path / "e.pdf").write_text("%PDF-1.7")
    (tmp_path / "a.AAE").write_text("<plist/>")
    result = cli("predict", "digits", tmp_path / "missing", tmp_path, fails=True)
    header, six, blank = csv.reader(result.stdout.splitlines())
    assert header == ["file", "label", "confidence"]
    assert six[:2] == [str(tmp_path / "b, c.txt"), "6"]
    assert float(six[2]) > 0.9
    assert blank[1:] == ["", "0.0000"]
    assert "a.png is " in result.stderr
    assert "e.pdf. Save any scans as pictures" in result.stderr
    assert "AAE" not in result.stderr
    assert "no file or folder" in result.stderr


def test_tuning_shows_its_table_and_saves_the_best(classic):
    models, output = classic
    rows = re.findall(r"(?m)^ *(\d+) +(\d+) +[\d.]+%", output)
    assert len(rows) == 9
    assert "rank bitmaps alike" in output
    k, _ = min(rows, key=lambda row: int(row[1]))
    _, manifest = only_version(models)
    assert manifest["parameters"] == {"k": int(k), "metric": "euclidean"}
    assert manifest["training_data"]["size"] == manifest["scores"]["test_digits"] == 100


def test_evaluate_agrees_with_scikit_learn_and_reports(cli, classic, folder, drawn, tmp_path):
    models, _ = classic
    truth = drawn[1][100:]
    answers = load_model(only_version(models)[0]).predict(drawn[0][100:])
    wrong = np.sum(answers != truth)
    report = tmp_path / "report.html"
    output = cli("evaluate", "digits", folder, "--models", models, "--report", report).stdout

    assert wrong > 0
    assert re.search(rf"Wrong +{wrong}\s", output)
    scores = np.array(precision_recall_fscore_support(truth, answers)[:3]).T
    for digit, row in enumerate(scores):
        assert re.search(f"{digit} +10 +" + " +".join(f"{score:.3f}" for score in row), output)
    page = report.read_text()
    assert page.count("data:image/svg+xml") == 3
    assert page.count("data:image/png") == 4 * wrong
    assert page.count("&lt;b&gt;") == wrong
    assert not re.search(r"(src|href)=\"(?!data:)", page)


def test_training_alone_on_a_few_digits(cli, tiles, tmp_path):
    np.savez(tmp_path / "few.npz", images=tiles[[2, 5]], labels=[2, 5])
    cli("train", "digits", tmp_path / "few.npz", "--alone", "--models", tmp_path)
    version, manifest = only_version(tmp_path)
    assert manifest["training_data"]["size"] == 2
    model = load_model(version)
    assert model.get_params()["alone"] is True
    assert model.predict(tiles[[5, 2]]).tolist() == [5, 2]
    assert set(model.predict(tiles)) <= {2, 5}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["--tune"], "belong to --recipe classic"), (["--alone"], "need a PATH")],
)
def test_options_that_do_not_fit(cli, arguments, cause):
    assert cause in cli("train", "digits", *arguments, fails=True).stderr


def test_every_blank_training_digit_is_named(cli, tmp_path):
    for name in ("3_a.txt", "4_a.txt"):
        (tmp_path / name).write_text("00\n00")
    refusal = cli("train", "digits", tmp_path, fails=True).stderr
    assert re.findall(r"(\d_a.txt) is blank", refusal) == ["3_a.txt", "4_a.txt"]
