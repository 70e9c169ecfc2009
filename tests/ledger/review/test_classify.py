import shutil

import numpy as np
import openpyxl
import pytest

from inkledger.budget.taxonomy import CLASSES
from inkledger.errors import InputError
from inkledger.ledger.shapes import Answer
from tests.ledger.ledgers import LEDGER, as_csv, labelled, rows_in

ADDED = [
    *(f"{label} ({part})" for label in CLASSES for part in ("predicted", "confidence", "answer")),
    "Review order",
    "Reviewed",
]


def predicted(result, label="Function"):
    return [CLASSES[label][index] for index in result.of_label(label).argmax(axis=1)]


def answered(text, name="", amount=100):
    return {"Account": text, "Amount": amount, "Function (answer)": name}


@pytest.fixture(scope="module")
def first_pass(cli, tmp_path_factory):
    output = tmp_path_factory.mktemp("classify") / "out.csv"
    result = cli("classify", LEDGER, "--review", 20, "-o", output)
    return result, output.read_text()


def test_every_line_is_written_with_its_own_columns_then_the_labels(first_pass):
    result, text = first_pass
    original, written = rows_in(LEDGER.read_text()), rows_in(text)
    assert list(written[0]) == [*original[0], *ADDED]
    assert [{header: row[header] for header in original[0]} for row in written] == original
    assert sorted(int(row["Review order"]) for row in written if row["Review order"]) == [
        *range(1, 21)
    ]
    assert not any(row[f"{label} (answer)"] for row in written for label in CLASSES)
    assert "131 lines read, adding up to 14,695,236.76" in result.stderr
    assert "Text: School, Fund, Department, Account, Position" in result.stderr


def test_predictions_that_come_back_are_neither_answers_nor_evidence(cli, first_pass, tmp_path):
    rows = [row | {"Function (predicted)": "Legal"} for row in rows_in(first_pass[1])]
    (tmp_path / "back.csv").write_text(as_csv(rows))
    cli("classify", tmp_path / "back.csv", "--review", 20, "-o", tmp_path / "again.csv")
    assert (tmp_path / "again.csv").read_text() == first_pass[1]


def test_a_reviewed_workbook_keeps_its_answers(cli, tmp_path):
    cli("classify", LEDGER, "-o", tmp_path / "work.xlsx")
    book = openpyxl.load_workbook(tmp_path / "work.xlsx")
    assert any(row[0] == "Teacher Compensation" for row in book["Summary"].values)
    sheet = book["Lines"]
    column = {cell.value: cell.column for cell in sheet[1]}
    accepted = sheet.cell(2, column["Use (predicted)"]).value
    sheet.cell(2, column["Function (answer)"], "legal")
    sheet.cell(2, column["Reviewed"], "x")
    book.save(tmp_path / "work.xlsx")

    result = cli("classify", tmp_path / "work.xlsx", "-o", tmp_path / "out.csv")
    first, *others = rows_in((tmp_path / "out.csv").read_text())
    assert (first["Function (answer)"], first["Function (predicted)"]) == ("Legal", "Legal")
    assert (first["Use (answer)"], float(first["Use (confidence)"])) == (accepted, 1)
    assert first["Review order"] == ""
    assert not any(row["Function (answer)"] for row in others)
    assert "Answered lines: 1." in result.stderr


def test_no_input_is_overwritten(cli, tmp_path):
    copy = shutil.copy(LEDGER, tmp_path / "copy.csv")
    for inputs in ([copy], [LEDGER, "--answers-from", copy]):
        assert "never overwritten" in cli("classify", *inputs, "-o", copy, fails=True).stderr
    assert copy.read_bytes() == LEDGER.read_bytes()


@pytest.mark.parametrize("answer", ["Legal", "Legl"])
def test_running_again_does_not_erase_a_review(cli, first_pass, tmp_path, answer):
    output = tmp_path / "out.csv"
    output.write_text(first_pass[1])
    cli("classify", LEDGER, "-o", output)
    first, *others = rows_in(first_pass[1])
    output.write_text(as_csv([first | {"Function (answer)": answer}, *others]))
    assert "would erase" in cli("classify", LEDGER, "-o", output, fails=True).stderr
    assert rows_in(output.read_text())[0]["Function (answer)"] == answer


def test_labels_are_those_of_the_prediction_route(budget_model):
    row = {"Job_Title_Description": "Bus driver", "FTE": 1.0, "Total": 31000.0}
    assert labelled(budget_model, [row]).probabilities == pytest.approx(
        budget_model.predict_proba([row])
    )


def test_answers_teach_lines_with_other_wordings(budget_model):
    rows = [answered(f"Zorblat {text}", "Legal") for text in ("north", "south", "east", "west")]
    rows += [answered("Zorblat central"), answered("Electricity", "Utilities")]
    assert predicted(labelled(budget_model, rows))[4] == "Legal"
    assert predicted(labelled(budget_model, rows[4:]))[0] != "Legal"


def test_an_answer_is_certain_on_its_line_and_likely_for_its_wording(budget_model):
    rows = [answered("Textbooks", "Legal"), answered("TEXTBOOKS")]
    result = labelled(budget_model, rows)
    assert predicted(result) == ["Legal", "Legal"]
    own, alike = result.of_label("Function").max(axis=1)
    assert own == 1 > alike
    assert list(result.answers) == [0]


def test_contrary_answers_for_one_wording_are_both_kept(budget_model):
    result = labelled(budget_model, [answered("Fees", "Legal"), answered("Fees", "Insurance")])
    assert predicted(result) == ["Legal", "Insurance"]
    assert np.all(result.of_label("Function").max(axis=1) == 1)


def test_last_years_answers_carry_over_by_wording(budget_model):
    earlier = [
        answered("Fees", "Legal"),
        answered("Dues", "Legal"),
        answered("Dues", "Governance"),
        answered("Levy", "Legal"),
    ]
    rows = [answered("FEES"), answered("Fees", "", 900), answered("Dues")]
    rows += [answered("Levy", "Insurance"), answered("Levy", "", 900)]
    result = labelled(budget_model, rows, earlier=earlier)
    assert result.answers == {1: {"Function": "Legal"}, 3: {"Function": "Insurance"}}
    assert result.carried == 1
    assert [predicted(result)[line] for line in (0, 4)] == ["Legal", "Insurance"]


def test_an_earlier_file_without_answers_is_refused(budget_model):
    with pytest.raises(InputError, match="holds no answers"):
        labelled(budget_model, LEDGER, earlier=LEDGER)


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (Answer(1, {"Function": "Utilites"}), "closest is 'Utilities'"),
        (Answer(1, {"Funtion": "Legal"}), "closest is 'Function'"),
        (Answer(0, {"Function": "Legal"}), "lines 1 to 131"),
        (Answer(132, {"Function": "Legal"}), "lines 1 to 131"),
    ],
)
def test_a_faulty_answer_is_refused(budget_model, answer, message):
    with pytest.raises(InputError, match=message):
        labelled(budget_model, LEDGER, answers=[answer])


def test_a_model_with_labels_of_its_own_classifies_and_compares(cli, tmp_path):
    rows = [
        {"Item": f"{item} {number}", "Cost": 10, "Kind": kind}
        for number in range(15)
        for item, kind in (("Apples crate", "Food"), ("Diesel tank", "Fuel"))
    ]
    (tmp_path / "own.csv").write_text(as_csv(rows))
    (tmp_path / "new.csv").write_text("Item,Cost\nDiesel,70.50\nApples,30.25\n")
    folder = ("--models", tmp_path / "models")
    cli("train", "budget", tmp_path / "own.csv", "--labels", "Kind", *folder)
    cli("classify", tmp_path / "new.csv", "-o", tmp_path / "out.csv", *folder)
    written = rows_in((tmp_path / "out.csv").read_text())
    assert [row["Kind (predicted)"] for row in written] == ["Fuel", "Food"]
    printed = cli("compare", tmp_path / "new.csv", "--label", "Kind", "--format", "csv", *folder)
    assert [row["class"] for row in rows_in(printed.stdout)] == ["Fuel", "Food"]
