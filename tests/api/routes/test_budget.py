import csv
import io

import pytest

from inkledger.budget.taxonomy import CLASSES, STANDARD
from tests.samples import likeliest

ROUTE = "/budget/predict_proba"
SEND_CSV = {"Content-Type": "text/csv"}
WANT_CSV = {"Accept": "text/csv"}


def predict(http, *rows, **params):
    response = http.post(ROUTE, json={"rows": rows}, params=params)
    assert response.status_code == 200, response.text
    return response.json()["predictions"]


@pytest.mark.parametrize(
    "row",
    [{}, {"text": None, "FTE": None}, {"text": "Textbooks", "Total": 1e308, "FTE": -(10**30)}],
)
def test_every_class_is_present_above_zero_and_sums_to_one(http, row):
    (prediction,) = predict(http, row)
    assert {label: tuple(classes) for label, classes in prediction.items()} == CLASSES
    for probabilities in prediction.values():
        assert min(probabilities.values()) > 0
        assert sum(probabilities.values()) == pytest.approx(1, abs=1e-6)


def test_starter_labels_as_an_accountant_would(http):
    rows = [{"text": words} for words in ("Textbooks", "Bus driver", "Substitute teacher")]
    answer = http.post(ROUTE, json={"rows": rows}).json()
    assert answer["model"]["name"] == "starter"
    assert [likeliest(prediction["Function"]) for prediction in answer["predictions"]] == [
        "Instructional Materials & Supplies",
        "Student Transportation",
        "Substitute Compensation",
    ]


def test_id_is_echoed_and_labels_are_ignored(http):
    row = {"text": "Textbooks"}
    plain, zero, named = predict(http, row, row | {"id": 0}, row | {"id": "007", "Use": "O&M"})
    assert "id" not in plain
    assert (zero.pop("id"), named.pop("id")) == (0, "007")
    assert named["Use"] == pytest.approx(plain["Use"], abs=1e-6)


def test_a_row_reads_alike_beside_nulls_other_scripts_and_rows_that_need_checking(http):
    row = {"Text_1": "Bus driver | Salaries", "Total": 31000}
    others = [{"text": None}, {"text": "Français"}, {"text": "a\x1fb"}, {"TEXT": "x", "Use": "O&M"}]
    for other in others:
        assert predict(http, other, row)[1:] == predict(http, row)


def test_large_batch_keeps_its_order(http):
    rows = [{"id": n, "text": "Bus driver" if n % 7 else "Textbooks"} for n in range(3000)]
    predictions = predict(http, *rows, top=1)
    assert [prediction["id"] for prediction in predictions] == list(range(3000))
    buses = ["Student Transportation" in prediction["Function"] for prediction in predictions]
    assert buses == [bool(n % 7) for n in range(3000)]


def test_empty_batch(http):
    assert predict(http) == []


def test_top_keeps_the_likeliest_in_order(http):
    (whole,) = predict(http, {"text": "Nurse"})
    (top,) = predict(http, {"text": "Nurse"}, top=4)
    for label, probabilities in whole.items():
        ranked = sorted(probabilities.items(), key=lambda pair: -pair[1])
        assert list(top[label].items()) == ranked[:4]


def test_explain_names_the_deciding_word(http):
    (prediction,) = predict(http, {"text": "Textbooks", "Text_1": "zzqx"}, explain="true")
    assert prediction["explanation"]["Function"][0]["word"] == "textbooks"


def test_csv_and_json_agree_and_text_stays_text(http):
    rows = [
        {"id": "a", "Text_1": "007", "Text_2": "NA", "Text_3": "None", "Total": 1200.5},
        {"id": "b", "Text_1": "Bus, driver"},
    ]
    body = 'id,Text_1,Text_2,Text_3,Total\na,007,NA,None,1200.5\nb,"Bus, driver",,,\n'
    from_csv = http.post(ROUTE, content=body, headers=SEND_CSV).json()["predictions"]
    assert from_csv == predict(http, *rows)
    assert from_csv[0]["Function"] != predict(http, {"Total": 1200.5})[0]["Function"]


def test_csv_answer_has_the_submission_columns(http):
    body = ",text\n17,Textbooks\n=SUM(A1),Bus driver\n"
    response = http.post(ROUTE, content=body, headers=SEND_CSV | WANT_CSV)
    header, first, second = csv.reader(io.StringIO(response.text))
    assert header == ["id", *STANDARD.columns]
    assert (first[0], second[0]) == ("17", "'=SUM(A1)")
    (prediction,) = predict(http, {"text": "Textbooks"})
    expected = [value for classes in prediction.values() for value in classes.values()]
    assert list(map(float, first[1:])) == pytest.approx(expected, abs=1e-6)
    assert response.headers["X-Model-Name"] == "starter"


def test_columns_are_in_the_competitions_order(data):
    assert list(STANDARD.columns) == (data / "budget/classes.txt").read_text().splitlines()


@pytest.mark.parametrize(
    ("accept", "kind"),
    [
        ("text/csv, */*", "text/csv"),
        ("application/json, text/csv", "application/json"),
        ("application/json;q=0.25, text/csv;q=0.5", "text/csv"),
        ("text/csv;q=0", "application/json"),
    ],
)
def test_accept_is_weighed(http, accept, kind):
    response = http.post(ROUTE, json={"rows": [{}]}, headers={"Accept": accept})
    assert response.headers["Content-Type"].startswith(kind)


@pytest.mark.parametrize(
    ("one", "other"),
    [("Title I", "Title V"), ("Grade 1", "Grade 9"), ("TEACHER,MATH", "TEACHER"), ("a bus", "a")],
)
def test_every_word_counts(http, one, other):
    first, second = predict(http, {"text": one}, {"text": other})
    assert first["Function"] != pytest.approx(second["Function"], rel=1e-3)
