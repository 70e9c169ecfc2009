import pytest

from inkledger.budget.taxonomy import STANDARD
from inkledger.datasets.prediction import as_rows, fields_to_predict
from inkledger.errors import InputError, LimitError
from inkledger.limits import Limits
from inkledger.tables.source import Source
from tests.tables.files import as_xlsx


def to_predict(content, **options):
    source = Source("a", content.encode() if isinstance(content, str) else content)
    limits = Limits(max_field_characters=50, max_batch=3)
    return as_rows(fields_to_predict(source, STANDARD, limits, **options))


def test_text_stays_text_and_labels_are_ignored():
    rows = to_predict(",Use,text_1,Text 2,FTE,Total\n01,O&M,007,NA,,1.234\n02,,None,,1,(5)")
    assert [row.pop("id") for row in rows] == ["01", "02"]
    assert rows == [
        {"Text_1": "007", "Text_2": "NA", "FTE": None, "Total": 1.234},
        {"Text_1": "None", "Text_2": None, "FTE": 1, "Total": -5},
    ]


def test_every_row_gets_a_prediction():
    rows = to_predict("text,Total\nBooks,1\n,2\n,\ntext,\nTotal,3\n\n,\n")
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
    assert len(to_predict(text)) == count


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
    assert to_predict(f"District,Total,{fields}\nNorth,5")[0]["Total"] == 5
    with pytest.raises(InputError, match="Did you mean Total"):
        to_predict(f"District,Totl,{fields}\nNorth,5")


def test_a_long_field_is_refused():
    with pytest.raises(LimitError, match="INKLEDGER_MAX_FIELD_CHARACTERS"):
        to_predict("text\n" + "a" * 51)


def test_a_row_of_empty_cells_needs_no_result_where_rows_have_ids():
    assert [row["id"] for row in to_predict("id,text\na,Books\n,\n,Fuel")] == ["a", ""]


def test_one_column_of_figures_settles_the_decimal_mark_of_another():
    assert to_predict("text;FTE;Total\nAide;0,5;1.234")[0]["Total"] == 1234


def test_sheets_with_the_fields_are_read_in_order():
    sheets = {"Cover": [["Adopted in June"]], "A": [["text"], ["Books"]], "B": [["Text"], ["Fuel"]]}
    assert to_predict(as_xlsx(sheets)) == [{"text": "Books"}, {"text": "Fuel"}]
    assert to_predict(as_xlsx(sheets), sheets=["b"]) == [{"text": "Fuel"}]
    with pytest.raises(InputError, match="the closest is 'Cover'"):
        to_predict(as_xlsx(sheets), sheets=["Covr"])


def test_a_request_is_counted_against_its_own_limit():
    assert len(to_predict("text" + "\nBooks" * 3, line_limit="max_batch")) == 3
    with pytest.raises(LimitError, match="INKLEDGER_MAX_BATCH"):
        to_predict("text" + "\nBooks" * 4, line_limit="max_batch")
