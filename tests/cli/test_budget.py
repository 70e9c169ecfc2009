import csv
import io
import re

import numpy as np
import pytest

import inkledger
from inkledger.budget.starter.generate import generate_rows
from inkledger.budget.taxonomy import CLASSES, STANDARD
from tests.budget.districts import SHOP, shop_lines, write_csv
from tests.servers import running_server

OWN_COLUMNS = ("--labels", "Subject,Size", "--text", "Title", "--numeric", "Price")


@pytest.fixture(scope="module")
def labelled(tmp_path_factory):
    rows, answers = generate_rows(90, seed=4)
    rows = [row | {"id": f"r{at}", "District": "XYZ"[at % 3]} for at, row in enumerate(rows)]
    rows[0]["text"] = "<script>alert(1)</script>"
    fields = ["id", *STANDARD.text, *STANDARD.numeric, *CLASSES, "District"]
    return write_csv(tmp_path_factory.mktemp("budget") / "labelled.csv", rows, answers, fields)


@pytest.fixture
def shop(tmp_path):
    return write_csv(tmp_path / "shop.csv", *shop_lines())


def test_train_then_predict_evaluate_and_load(cli, labelled, tmp_path):
    trained = cli("train", "budget", labelled, "--models", tmp_path)
    assert re.search(r"Log loss +\d\.\d{4}", trained.stdout)
    assert "90 of 90 lines have answers" in trained.stderr

    printed = cli("predict", "budget", labelled, "--models", tmp_path).stdout
    header, *lines = csv.reader(io.StringIO(printed))
    assert header == ["id", *STANDARD.columns]
    assert [line[0] for line in lines] == [f"r{at}" for at in range(90)]
    estimator = inkledger.load_model(trained.stdout.split("Saved ")[1].strip())
    with labelled.open(encoding="utf-8") as file:
        expected = estimator.predict_proba(list(csv.DictReader(file)))
    np.testing.assert_allclose(np.array(lines)[:, 1:].astype(float), expected, atol=1e-8)

    scored = cli("evaluate", "budget", labelled, "--recipe", "current", "--models", tmp_path)
    assert "trained on these very lines" in scored.stderr


def test_the_current_model_is_also_scored_without_the_lines_that_it_learnt(cli, tmp_path):
    rows, answers = shop_lines()
    seen, unseen, both = (
        write_csv(tmp_path / f"{at}.csv", rows[part], answers[part])
        for at, part in enumerate([slice(0, 70), slice(70, 90), slice(40, 90)])
    )
    models = ("--models", tmp_path / "own")
    cli("train", "budget", seen, *OWN_COLUMNS, *models)
    fair, mixed = (
        cli("evaluate", "budget", f, "--recipe", "current", *models) for f in (unseen, both)
    )
    loss = re.search(r"Log loss +(\S+)", fair.stdout)[1]
    assert "flatter" not in fair.stderr
    assert re.search(f"on 30 of these lines.* other 20, its log loss is {loss} ", mixed.stderr)


def test_own_labels_from_two_files_are_served(cli, tmp_path):
    rows, answers = shop_lines()
    first = write_csv(tmp_path / "a.csv", rows[:40], answers[:40])
    shouted = [answer | {"Subject": answer["Subject"].upper()} for answer in answers[40:]]
    second = write_csv(tmp_path / "b.csv", rows[40:], shouted)
    cli("train", "budget", first, second, *OWN_COLUMNS, "--models", tmp_path / "own")
    with running_server(tmp_path, models=tmp_path / "own") as server, server.client() as http:
        response = http.post(
            "/budget/predict_proba", json={"rows": [{"Title": "足球", "Price": 6}]}
        )
    (prediction,) = response.json()["predictions"]
    assert list(prediction) == list(SHOP.classes)
    assert set(prediction["Subject"]) == {"Science", "Music", "SPORT"}
    assert prediction["Subject"]["SPORT"] > 0.5


def test_evaluate_leaves_groups_out_and_reports(cli, labelled, tmp_path):
    report = tmp_path / "report.html"
    options = ("--group", "district", "--recipe", "starter", "--recipe", "classic")
    printed = cli("evaluate", "budget", labelled, *options, "--report", report).stdout
    starter, classic = map(float, re.search(r"Log loss +(\S+) +(\S+)", printed).groups())
    assert starter < classic
    assert re.findall(r"^([XYZ]) +30 ", printed, re.MULTILINE) == ["X", "Y", "Z"]
    page = report.read_text(encoding="utf-8")
    for heading in ("Reliability", "Most confused classes", "Costliest mistakes"):
        assert heading in page
    assert "<script>" not in page


def test_evaluate_cross_validates_own_labels(cli, shop):
    printed = cli("evaluate", "budget", shop, *OWN_COLUMNS, "--folds", "3").stdout
    assert "90 lines, 3 random folds" in printed
    assert float(re.search(r"Accuracy +(\S+)%", printed)[1]) > 95


def test_explore(cli, tmp_path):
    path, report = tmp_path / "few.csv", tmp_path / "few.html"
    path.write_text(
        "Description,Kind,FTE,Total,Budget\nBus fuel,Goods,,$50.00,9.50\n"
        "Bus driver,Pay,1,(20.00),#REF!\n"
        'Bus aide,PAY,0.5,"$3,000.00",7.25\n教师,Pay,,$70.00,8.00\n',
        encoding="utf-8",
    )
    printed = cli("explore", path, "--labels", "Kind", "--report", report)
    for line in (
        r"FTE +number +50.0% +0.50 to 1.00",
        r"Total +number +0.0% +-20.00 to 3,000.00; median 60.00; mean 775.00",
        r"Budget +number .*cell E3.*not a number",
        r"negative +1 ",
        r"10 to under 100 +2 ",
        r"Kind +2 +Pay +75% +Goods",
        r"bus +3 ",
    ):
        assert re.search(line, printed.stdout), line
    assert report.read_text(encoding="utf-8").count("data:image/svg") == 4
    assert "Warning" not in printed.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("train", "budget", "--recipe", "forest"), "needs a FILE"),
        (("train", "budget", "SHOP"), "has no column for the labels Function"),
        (("train", "budget", "SHOP", "--labels", "Subjct"), "the closest is 'Subject'"),
        (
            ("evaluate", "budget", "SHOP", "--labels", "Size", "--recipe", "starter"),
            "nine standard",
        ),
        (("evaluate", "budget", "SHOP", "--labels", "Size", "--folds", "99"), "99 labelled rows"),
        (("explore", "SHOP", "--report", "SHOP"), "never overwritten"),
    ],
)
def test_refusals(cli, shop, arguments, message):
    arguments = [shop if each == "SHOP" else each for each in arguments]
    assert message in cli(*arguments, fails=True).stderr


def test_a_label_may_not_be_called_id(cli, tmp_path):
    path = write_csv(tmp_path / "ids.csv", [{"Title": "violin"}], [{"id": "a"}])
    assert (
        "cannot be called 'id'" in cli("train", "budget", path, "--labels", "id", fails=True).stderr
    )
