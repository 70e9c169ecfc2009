"""What `classify` writes."""

import codecs
import os
import random
from dataclasses import replace

import openpyxl
import pytest

from inkledger.budget.taxonomy import CLASSES
from inkledger.errors import InputError, LimitError
from inkledger.ledger.export import workbook
from inkledger.ledger.export.writing import check_output
from inkledger.limits import Limits
from tests.ledger.export.outputs import LEDGER, books_of, formats, lines_in, rows_in, written
from tests.tables.files import as_csv


def test_csv_has_the_files_columns_then_each_label(tmp_path):
    header, first, second, _ = rows_in(written(tmp_path / "out.csv"))
    parts = ("predicted", "confidence", "answer")
    added = [f"{label} ({part})" for label in CLASSES for part in parts]
    assert header[:33] == ["Code", "Function", "Item", "Amount", *added, "Review order", "Reviewed"]
    assert first[:4] == ["007", "Instruction", "'=1+1", "1234.50"]
    assert second[:4] == ["010", "'@Transport", "'-Fuel", "-500.00"]
    assert (first[4] in CLASSES["Function"], len(first[5]), first[6]) == (True, 5, "")
    (total,) = lines_in(tmp_path / "out.set-aside.csv")
    assert [total[name] for name in ("Place", "Reason", "Cells", "Amount")] == [
        *("row 5", "total", "Total | 734.50", "734.50")
    ]


def test_the_workbook_is_ready_to_work_in(tmp_path):
    book = openpyxl.load_workbook(written(tmp_path / "out.xlsx"))
    lines = book["Lines"]
    assert book.sheetnames == ["Lines", "Summary", "Set aside", "Classes"]
    assert (lines.freeze_panes, lines.auto_filter.ref) == ("A2", "A1:AJ4")
    cells = [(lines[at].value, lines[at].data_type) for at in ("A2", "C2", "D3")]
    assert cells == [("007", "s"), ("=1+1", "s"), (-500, "n")]
    lists = {str(rule.sqref): rule.formula1 for rule in lines.data_validations.dataValidation}
    choices = book["Classes"][lists["G2:G4"].removeprefix("Classes!")]
    assert tuple(cell.value for (cell,) in choices) == CLASSES["Function"]
    assert lines.conditional_formatting["E2:F4"][0].formula == ['AND($F2<0.6,$G2="")']
    assert book["Set aside"]["D2"].value == "Total | 734.50"
    assert book["Summary"]["B1"].value == "=SUM(Lines!D2:D4)"
    assert (
        openpyxl.load_workbook(tmp_path / "out.xlsx", data_only=True)["Summary"]["B1"].value
        == 734.5
    )


def test_both_csv_files_have_a_byte_order_mark_or_neither_has(tmp_path):
    def marks(ledger):
        written(tmp_path / "out.csv", ledger)
        return [path.read_bytes().startswith(codecs.BOM_UTF8) for path in tmp_path.iterdir()]

    assert marks(LEDGER) == [True, True]
    assert marks(LEDGER.replace("é", "e")) == [False, False]
    assert marks("Café budget\n" + LEDGER.replace("é", "e").replace("    ", "")) == [True, True]


def test_no_set_aside_file_outlives_a_rerun(tmp_path):
    written(tmp_path / "out.csv")
    written(tmp_path / "out.csv", "Item,Amount\nBooks,5")
    assert [path.name for path in tmp_path.iterdir()] == ["out.csv"]


def test_rows_of_other_years_are_counted_and_not_listed(tmp_path):
    ledger = "Year,Item,Amount\n2023,Books,5\n2023,Fuel,6\n2024,Books,7"
    written(tmp_path / "out.csv", ledger, year="2024")
    (left,) = lines_in(tmp_path / "out.set-aside.csv")
    assert (left["Reason"], left["Rows"], left["Amount"]) == ("not selected", "2", "11.00")


@formats
def test_any_text_comes_back_as_it_was(tmp_path, suffix):
    rng = random.Random(0)
    pieces = [*"a=+-@'\",;\n\t<& \x01é", "_x0001_", "_x005F_"]
    texts = ["".join(rng.choices(pieces, k=rng.randint(0, 6))) for _ in range(500)]
    texts = [text.lstrip("'\n\t ").strip() or None for text in texts]
    content = as_csv(
        [["Item", "Memo", "Amount"], *(["Books", t, 10_000 + n] for n, t in enumerate(texts))]
    )
    path = written(tmp_path / f"out{suffix}", content)
    assert books_of(path).ledgers[0].cells["Memo"].to_list() == texts
    if suffix == ".csv":
        assert not any(line["Memo"].startswith(("=", "+", "-", "@")) for line in lines_in(path))
        assert "a;" not in "".join(path.read_text("utf-8").split('"')[::2])


def test_outputs_that_are_refused_before_any_work(tmp_path):
    source = tmp_path / "in.set-aside.csv"
    source.write_text("kept")
    (tmp_path / "link.csv").symlink_to(source)
    for name, message in [
        ("link.csv", "is an input"),
        ("in.csv", "is an input"),
        ("a.xls", "must end"),
        ("x/a.csv", "folder"),
    ]:
        with pytest.raises(InputError, match=message):
            check_output(tmp_path / name, [source])


def test_a_link_is_written_through_and_a_device_is_left_alone(tmp_path):
    (tmp_path / "link.csv").symlink_to(tmp_path / "real.csv")
    assert written(tmp_path / "link.csv").is_symlink()
    assert len(lines_in(tmp_path / "real.csv")) == 3
    os.mkfifo(tmp_path / "pipe.csv")
    with pytest.raises(InputError, match="a folder or a device"):
        written(tmp_path / "pipe.csv")


def test_a_workbook_too_large_to_come_back_is_not_written(tmp_path):
    books = books_of(limits=Limits(max_workbook_cells=100))
    with pytest.raises(LimitError, match=r"MAX_WORKBOOK_CELLS.*114: write a \.csv"):
        books.classify(tmp_path / "a.xlsx", review=0)
    with pytest.raises(LimitError, match=r"write a \.csv"):
        books.classified(".xlsx", 0, ())
    assert not list(tmp_path.iterdir())


def test_a_long_workbook_is_streamed_with_the_same_cells(tmp_path, monkeypatch):
    held = rows_in(written(tmp_path / "held.xlsx"))
    monkeypatch.setattr(workbook, "MOST_CELLS_HELD", 0)
    assert rows_in(written(tmp_path / "streamed.xlsx")) == held


@formats
def test_an_interrupted_write_leaves_the_old_file(tmp_path, suffix):
    def interrupt(stage, *_):
        if stage == "Writing":
            raise KeyboardInterrupt

    path = tmp_path / f"out{suffix}"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt):
        replace(books_of(), progress=interrupt).classify(path, review=0)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")
