"""The rows that a model gets, to predict or to train on."""

import pytest

from inkledger.budget.taxonomy import CLASSES, STANDARD
from inkledger.errors import InputError, LimitError
from inkledger.ledger.reading.columns import choose_columns
from inkledger.ledger.reading.reader import read_table
from inkledger.ledger.reading.rows import ledger_rows, prediction_rows
from inkledger.ledger.review.lessons import training_rows
from inkledger.limits import Limits
from tests.ledger.tables import as_csv, read

FIRST_CLASSES = {label: names[0] for label, names in CLASSES.items()}


def to_predict(text):
    return prediction_rows(read(text, every_row=True), STANDARD, Limits(max_field_characters=50))


def test_text_stays_text_and_labels_are_ignored():
    ids, rows = to_predict(",Use,text_1,Text 2,FTE,Total\n01,O&M,007,NA,,1.234\n02,,None,,1,(5)")
    assert ids == ["01", "02"]
    assert rows == [
        {"Text_1": "007", "Text_2": "NA", "FTE": None, "Total": 1.234},
        {"Text_1": "None", "Text_2": None, "FTE": 1, "Total": -5},
    ]


def test_every_row_gets_a_prediction():
    ids, rows = to_predict("text,Total\nBooks,1\n,2\n,\ntext,\nTotal,3\n\n,\n")
    assert ids is None
    assert [row["text"] for row in rows] == ["Books", None, None, "text", "Total"]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("text\nBooks\nTEACHER;MATH\n007", 3),
        ("Object_Description,Text_1\nTotal,Amount\nSalary,Budget", 2),
        ("Text_1,Total\nSalaries,\nBudget,\nBooks,5", 3),
        ("Text_1,FTE,Total\nSalaries,,2024\nBooks,1,5", 2),
        ("Object_Description\na|b|c\nd|e|f", 2),
        ("Total\n5\n6", 2),
        ("id\n5\n6", 2),
        ("A title,\n\nid,text\n1,Books", 1),
        ("text,Total", 0),
    ],
)
def test_a_first_row_is_never_taken_for_the_header(text, count):
    assert len(to_predict(text)[1]) == count


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Object_Descripton\nBooks", "Did you mean Object_Description"),
        ("Colour,Totl\nred,5", "'Colour' is not a field"),
        ("text;Total\nBooks;1,234", "may be 1234 or 1.234; write it with two decimal places"),
        ("text,TEXT\na,b", "given twice"),
        ("text,Total\nBooks,NaN", r"row 2, column 'Total' \(cell B2\)"),
        ("text\nTEACHER,MATH", "row 2 has more cells than the header"),
    ],
)
def test_a_bad_prediction_file_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        to_predict(text)


def test_a_full_training_file_may_have_other_columns_but_no_misspelt_field():
    fields = ",".join(STANDARD.text[:14])
    assert to_predict(f"District,Total,{fields}\nNorth,5")[1][0]["Total"] == 5
    with pytest.raises(InputError, match="Did you mean Total"):
        to_predict(f"District,Totl,{fields}\nNorth,5")


def test_a_long_field_is_refused():
    with pytest.raises(LimitError, match="INKLEDGER_MAX_FIELD_CHARACTERS"):
        to_predict("text\n" + "a" * 51)


def test_a_ledgers_columns_go_to_the_fields_that_they_resemble():
    table = read("Job Title,Memo,Vendor,FTE,Salary,Benefits\nAide,Late,Acme,0.5,10,2\nCook,,,,,")
    rows = ledger_rows(table, choose_columns(table, amount=["Salary", "Benefits"]))
    assert rows[:] == [
        {"Job_Title_Description": "Aide", "text": "Late | Acme", "FTE": 0.5, "Total": 12},
        {"Job_Title_Description": "Cook", "text": None, "FTE": None, "Total": None},
    ]


def test_daytons_report_gives_the_model_what_its_export_does(data):
    def rows(name):
        table = read_table(data / "districts" / name)
        return ledger_rows(table, choose_columns(table, amount=["2024-2025 Proposed"]))[:]

    # The export cuts the names of some funds short.
    for printed, exported in zip(
        rows("dayton_2024_report.xlsx"), rows("dayton_2024.csv"), strict=True
    ):
        assert printed.pop("Fund_Description")[:3] == exported.pop("Fund_Description")[:3]
        assert printed == exported


def test_a_training_file_brings_its_own_columns():
    rows = [["Item", "Cost", *CLASSES], ["Books", 5, *FIRST_CLASSES.values()], ["Fuel", 6]]
    training = training_rows(read_table(as_csv(rows)))
    assert (training.rows, training.answers) == ([{"Item": "Books", "Cost": 5}], [FIRST_CLASSES])
    other = read("Memo,Amount\nPens,7")
    assert ledger_rows(other, choose_columns(other), training.schema)[0] == {
        "text": "Pens",
        "Cost": 7,
    }


def test_a_training_file_may_have_labels_of_its_own():
    training = training_rows(read("text,Kind\nPens,Goods\nAide,Staff\nInk,goods"), labels=["kind"])
    assert training.schema.classes == {"Kind": ("Goods", "Staff")}
    assert training.rows == [{"text": "Pens"}, {"text": "Aide"}, {"text": "Ink"}]
    assert [answer["Kind"] for answer in training.answers] == ["Goods", "Staff", "Goods"]


def test_a_file_without_labels_cannot_train():
    with pytest.raises(InputError, match="no column for the labels Object_Type"):
        training_rows(read("Item,Function\nBooks,Legal"))


def test_every_row_of_the_competitions_file_trains(data):
    training = training_rows(read_table(data / "budget" / "labelled_4050.csv"))
    assert (len(training.rows), training.schema) == (4050, STANDARD)
    assert {len(answer) for answer in training.answers} == {9}
