"""Classified files, and what is read from them when they come back."""

import csv
import random
import shutil
import subprocess
from dataclasses import replace

import openpyxl
import pytest

from inkledger.budget.taxonomy import CLASSES
from inkledger.errors import InputError, LimitError
from inkledger.ledger.export.writing import check_output, write_classified
from inkledger.ledger.reading.answers import own_columns, read_answers
from inkledger.ledger.reading.columns import choose_columns
from inkledger.ledger.reading.reader import read_table
from inkledger.ledger.review.lessons import training_rows
from tests.ledger.tables import amounts_of, as_csv, classified, read

LEDGER = """
    Code,Function,Item,Amount
    007,Instruction,=1+1,"$1,234.50"
    010,@Transport,-Fuel,(500.00)
    020,+Café,Total Quality Training,
    ,,Total,734.50
"""
OWN = {
    "Code": ["007", "010", "020"],
    "Function": ["Instruction", "@Transport", "+Café"],
    "Item": ["=1+1", "-Fuel", "Total Quality Training"],
}
FIRST_CLASSES = {label: names[0] for label, names in CLASSES.items()}
formats = pytest.mark.parametrize("suffix", [".csv", ".xlsx"])


def written(path, table=None):
    write_classified(path, classified(table or read(LEDGER), review=[0]))
    return path


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def reviewed(path, edits):
    """The file after a person has typed in it, given as {(line, header): text}."""
    if path.suffix == ".csv":
        rows = csv_rows(path)
        for (line, header), text in edits.items():
            rows[line + 1][rows[0].index(header)] = text
        path.write_bytes(as_csv(rows))
    else:
        book = openpyxl.load_workbook(path)
        headers = [cell.value for cell in book["Lines"][1]]
        for (line, header), text in edits.items():
            book["Lines"].cell(line + 2, headers.index(header) + 1, text)
        book.save(path)
    return read_table(path)


def test_csv_has_the_files_columns_then_each_label(tmp_path):
    header, first, second, _ = csv_rows(written(tmp_path / "out.csv"))
    parts = ("predicted", "confidence", "answer")
    added = [f"{label} ({part})" for label in CLASSES for part in parts]
    assert header == [*OWN, "Amount", *added, "Review order", "Reviewed"]
    assert first[:7] == [
        "007",
        "Instruction",
        "'=1+1",
        "1234.50",
        "Aides Compensation",
        "0.250",
        "",
    ]
    assert second[:4] == ["010", "'@Transport", "'-Fuel", "-500.00"]
    assert (first[-2:], second[-2:]) == (["1", ""], ["", ""])
    assert csv_rows(tmp_path / "out.set-aside.csv")[1] == ["row 5", "total", "1", "Total | 734.50"]


def test_the_workbook_is_ready_to_work_in(tmp_path):
    book = openpyxl.load_workbook(written(tmp_path / "out.xlsx"))
    lines = book["Lines"]
    assert book.sheetnames == ["Lines", "Summary", "Set aside", "Classes"]
    assert (lines.freeze_panes, lines.auto_filter.ref) == ("A2", "A1:AG4")
    cells = [(lines[at].value, lines[at].data_type) for at in ("A2", "C2", "D3", "F2")]
    assert cells == [("007", "s"), ("=1+1", "s"), (-500, "n"), (0.25, "n")]
    lists = {str(rule.sqref): rule.formula1 for rule in lines.data_validations.dataValidation}
    choices = book["Classes"][lists["G2:G4"].removeprefix("Classes!")]
    assert tuple(cell.value for (cell,) in choices) == CLASSES["Function"]
    assert lines.conditional_formatting["E2:F4"][0].formula == ['AND($F2<0.6,$G2="")']
    assert book["Set aside"]["D2"].value == "Total | 734.50"


@formats
def test_a_file_that_comes_back_untouched_has_its_lines_and_no_answers(tmp_path, suffix):
    table = read_table(written(tmp_path / f"out{suffix}"))
    assert {header: table.columns[header] for header in OWN} == OWN
    assert amounts_of(table) == [1234.5, -500, 0]
    assert (choose_columns(table).text, table.set_aside) == (("Function", "Item"), [])
    assert read_answers(table) == {}
    with pytest.raises(InputError, match="no answers yet"):
        training_rows(table)


@formats
def test_answers_are_kept_through_any_number_of_rounds(tmp_path, suffix):
    edits = {(0, "Use (answer)"): " o & m", (1, "Reviewed"): "Yes", (2, "Reviewed"): "ask Pat"}
    table = reviewed(written(tmp_path / f"a{suffix}"), edits | {(1, "Pre_K (answer)"): "PreK"})
    answers = {0: {"Use": "O&M"}, 1: FIRST_CLASSES | {"Pre_K": "PreK"}}
    assert read_answers(table) == answers
    again = read_table(written(tmp_path / f"b{suffix}", table))
    assert (list(again.columns), read_answers(again)) == (list(table.columns), answers)
    assert again.columns["Reviewed"] == ["", "Yes", "ask Pat"]
    training = training_rows(again)
    assert (training.lines, training.answers) == ([0, 1], list(answers.values()))
    assert training.rows[1] == {
        "Function_Description": "@Transport",
        "text": "-Fuel",
        "Total": -500,
    }


@formats
def test_a_misspelt_class_names_its_cell_and_the_closest(tmp_path, suffix):
    table = reviewed(written(tmp_path / f"out{suffix}"), {(1, "Function (answer)"): "Utilites"})
    with pytest.raises(InputError, match=r"cell G3.*'Utilites'.*the closest is 'Utilities'"):
        read_answers(table)


def test_a_mark_never_accepts_a_prediction_that_nobody_saw(tmp_path):
    table = read("Item,Amount,Use (predicted),Reviewed\nBooks,5,Instruction,x")
    assert read_answers(read_table(written(tmp_path / "out.csv", table))) == {
        0: {"Use": "Instruction"}
    }


def test_a_districts_own_reviewed_column_accepts_nothing(tmp_path):
    table = read_table(written(tmp_path / "out.csv", read("Item,Amount,Reviewed\nBooks,5,yes")))
    assert (read_answers(table), table.columns["Reviewed (original)"]) == ({}, ["yes"])


def test_added_columns_cannot_be_made_evidence(tmp_path):
    with pytest.raises(InputError, match="holds predictions or answers"):
        choose_columns(read_table(written(tmp_path / "out.csv")), text=["Use (predicted)"])


def test_a_total_typed_under_the_lines_is_set_aside(tmp_path):
    table = reviewed(written(tmp_path / "out.xlsx"), {(3, "Amount"): "=SUM(D2:D4)"})
    assert (len(table), table.set_aside_counts()) == (3, {"total": 1})


@formats
def test_any_text_comes_back_as_it_was(tmp_path, suffix):
    rng = random.Random(0)
    pieces = [*"a=+-@'\",;\n\r\t<& \x01\ufffeé", "_x0001_", "_x005F_"]
    texts = ["".join(rng.choices(pieces, k=rng.randint(0, 6))) for _ in range(3000)]
    texts = [text.lstrip("'\n\r\t ").strip() for text in texts]
    table = read_table(as_csv([["Item", "Amount"], *[["Books", "5.00"]] * len(texts)]))
    labelled = classified(table)
    table.columns["Item"] = texts
    path = tmp_path / f"out{suffix}"
    write_classified(path, labelled)
    assert own_columns(read_table(path))["Item"] == texts


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
@pytest.mark.parametrize("kind", ["xlsx", "ods", "xls", "csv:Text - txt - csv (StarCalc):59,34,76"])
def test_answers_survive_libreoffice(tmp_path, kind):
    table = replace(classified(read(LEDGER)), answers={1: {"Use": "O&M"}})
    write_classified(tmp_path / "out.xlsx", table)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--convert-to", kind, "--outdir", "saved", "out.xlsx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    saved = read_table(next((tmp_path / "saved").iterdir()))
    assert {header: saved.columns[header] for header in OWN} == OWN
    assert (amounts_of(saved), read_answers(saved)) == ([1234.5, -500, 0], table.answers)


def test_outputs_that_are_refused_before_any_work(tmp_path):
    table, source = read(LEDGER), tmp_path / "in.csv"
    source.write_text("kept")
    (tmp_path / "link.csv").symlink_to(source)
    for name, message in [
        ("link.csv", "is the input"),
        ("a.xls", "must end"),
        ("x/a.csv", "folder"),
    ]:
        with pytest.raises(InputError, match=message):
            check_output(tmp_path / name, table, source)
    with pytest.raises(LimitError, match=r"write a \.csv"):
        check_output(tmp_path / "a.xlsx", replace(table, row_numbers=range(1_048_576)))


@formats
def test_an_interrupted_write_leaves_the_old_file(tmp_path, suffix):
    def interrupt(*_):
        raise KeyboardInterrupt

    path = tmp_path / f"out{suffix}"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_classified(path, classified(read(LEDGER)), interrupt)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")
