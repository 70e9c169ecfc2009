import pytest

from inkledger.budget.taxonomy import CLASSES, STANDARD
from inkledger.datasets.prediction import as_rows, fields_to_predict
from inkledger.datasets.training import gather
from inkledger.errors import InputError
from inkledger.ledger.options import ReadOptions
from inkledger.ledger.reading.opening import open_files
from inkledger.limits import Limits
from inkledger.tables.source import Source
from tests.ledger.export.outputs import formats, typed_in, written
from tests.tables.files import as_csv, as_xlsx

FIRST_CLASSES = {label: names[0] for label, names in CLASSES.items()}


def training_of(content, options=None, **choice):
    source = Source("a", content.encode() if isinstance(content, str) else content)
    return gather(open_files([source], options or ReadOptions(), Limits()), **choice)


def test_a_training_file_brings_its_own_columns():
    rows = [["Item", "Cost", *CLASSES], ["Books", 5, *FIRST_CLASSES.values()], ["Fuel", 6]]
    training = training_of(as_csv(rows))
    assert (training.rows, training.answers) == ([{"Item": "Books", "Cost": 5}], [FIRST_CLASSES])
    other = [["Memo", "Amount", *CLASSES], ["Pens", 7, *FIRST_CLASSES.values()]]
    assert training_of(as_csv(other), schema=training.schema).rows == [{"text": "Pens", "Cost": 7}]


def test_a_training_file_may_have_labels_of_its_own():
    training = training_of("text,Kind\nPens,Goods\nAide,Staff\nInk,goods", labels=["kind"])
    assert training.schema.classes == {"Kind": ("Goods", "Staff")}
    assert training.rows == [{"text": "Pens"}, {"text": "Aide"}, {"text": "Ink"}]
    assert [answer["Kind"] for answer in training.answers] == ["Goods", "Staff", "Goods"]


def test_a_label_cannot_be_the_group():
    with pytest.raises(InputError, match="'Kind' is a label"):
        training_of("text,Kind\nPens,Goods\nAide,Staff", labels=["kind"], group="KIND")


def test_every_labelled_row_trains_and_no_label_is_filled_down():
    training = training_of(
        "Wording,Sort,Amount\nState aid,Revenue,900\nPens,Goods,5\nInk,,6\nToner,,11\n"
        "Vacant post,Staff,\nTotal cost of ownership study,Services,70\nAide,,8\nCook,,9",
        labels=["Sort"],
    )
    assert [answer["Sort"] for answer in training.answers] == [
        "Revenue",
        "Goods",
        "Staff",
        "Services",
    ]
    assert [row["Amount"] for row in training.rows] == [900, 5, None, 70]


def test_a_column_of_groups_is_never_evidence():
    sheets = {name: [["Item", "Kind"], [f"{name} pens", "Goods"]] for name in ("Alder", "Birch")}
    training = training_of(as_xlsx(sheets), labels=["Kind"], group="sheet")
    assert training.rows == [{"Item": "Alder pens"}, {"Item": "Birch pens"}]
    assert training.groups == ["Alder", "Birch"]


@formats
def test_a_reviewed_ledger_teaches_the_standard_fields(tmp_path, suffix):
    path = written(tmp_path / f"out{suffix}")
    with pytest.raises(InputError, match="no answers yet"):
        training_of(path)
    training = training_of(typed_in(path, {(1, "Use (answer)"): "O&M"}))
    assert (training.schema, training.answers) == (STANDARD, [{"Use": "O&M"}])
    assert {field: cell for field, cell in training.rows[0].items() if cell} == {
        "Function_Description": "@Transport",
        "text": "-Fuel",
        "Total": -500,
    }


def test_a_file_without_labels_cannot_train():
    with pytest.raises(InputError, match="no column for the labels Object_Type"):
        training_of("Item,Function\nBooks,Legal")


def test_the_competitions_rows_train_as_they_are_predicted(data):
    path = data / "budget" / "labelled_4050.csv"
    training = training_of(path)
    assert (len(training.rows), training.schema) == (4050, STANDARD)
    assert {len(answer) for answer in training.answers} == {9}
    rows = as_rows(fields_to_predict(Source("a", path), STANDARD, Limits()).drop("id"))
    # Only a count, so that a failure prints no district's rows.
    assert sum(ours != theirs for ours, theirs in zip(training.rows, rows, strict=True)) == 0
