import csv
import re

import pytest

from inkledger import load_model
from tests.samples import written


@pytest.fixture(scope="module")
def cells(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cells")
    for name, text in {"a": "3,75", "b": "-40", "<c>": "305"}.items():
        written(text).save(folder / f"{name}.png")
    (folder / "labels.csv").write_text("file,label\na.png,3.75\nb.png,-40\n<c>.png,306\n")
    return folder


def test_predict(cli, cells):
    header, *rows = csv.reader(cli("predict", "numbers", cells, apart=True).stdout.splitlines())
    assert header == ["file", "text", "confidence", "uncertain", "reason"]
    assert [(row[1], row[3]) for row in rows] == [
        (text, "false") for text in ("305", "3,75", "-40")
    ]


def test_an_uncertain_row_gives_its_reason(cli, cells):
    output = cli("predict", "numbers", cells / "a.png", "--max", "3,5").stdout
    assert output.endswith(",true,does not fit the pattern or range\n")


def test_evaluate_and_report(cli, cells, tmp_path):
    output = cli("evaluate", "numbers", cells, "--report", tmp_path / "report.html").stdout
    assert re.search(r"Right +2\nWrong +1\n", output)
    assert re.search(r"306 read as 305 .*&lt;c&gt;", (tmp_path / "report.html").read_text())


def test_a_saved_model_is_served_and_loads_as_an_estimator(cli, cells, tmp_path):
    cli("train", "numbers", "--use", "--models", tmp_path)
    (manifest,) = tmp_path.glob("numbers/*/manifest.json")
    assert manifest.parent.name in cli("evaluate", "numbers", cells, "--models", tmp_path).stdout
    assert load_model(manifest.parent).predict([cells / "b.png"]).tolist() == ["-40"]
