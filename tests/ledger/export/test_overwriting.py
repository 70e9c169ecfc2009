"""An output that holds a person's work is never overwritten."""

import shutil
from pathlib import Path

import openpyxl
import pytest

from inkledger.errors import InputError
from tests.ledger.export.outputs import formats, lines_in, typed_in, written
from tests.tables.files import CASES


def assert_kept(path, message):
    before = path.read_bytes()
    with pytest.raises(InputError, match=message):
        written(path)
    assert path.read_bytes() == before
    assert not list(path.parent.glob(".partial*"))


@formats
@pytest.mark.parametrize(
    ("header", "text"),
    [
        ("Use (answer)", "O&M"),
        ("Use (answer)", "misspelt"),
        ("Reviewed", "ok"),
        ("Reviewed", "✓"),
        ("Reviewed", "ask Pat"),
        ("Function (predicted)", "Legal"),
        ("My notes", "check the invoice"),
    ],
)
def test_anything_typed_in_the_output_is_kept(tmp_path, suffix, header, text):
    path = typed_in(written(tmp_path / f"out{suffix}"), {(1, header): text})
    assert_kept(path, "that this would erase")


def test_a_sheet_of_a_persons_own_is_kept(tmp_path):
    book = openpyxl.load_workbook(path := written(tmp_path / "out.xlsx"))
    book.create_sheet("Pivot").append(["For the board"])
    book.save(path)
    assert_kept(path, "has a sheet 'Pivot'")


@pytest.mark.parametrize(
    "file", [CASES / "password.xlsx", Path(__file__).parents[2] / "saved/format-1/reviewed.xlsx"]
)
def test_an_output_in_which_work_would_not_show_is_kept(tmp_path, file):
    assert_kept(shutil.copy(file, tmp_path / "out.xlsx"), "may hold answers")


@formats
def test_an_output_that_would_lose_nothing_is_replaced(tmp_path, suffix):
    path = written(tmp_path / f"out{suffix}", "Job,Memo,Debit,Credit\nNurse,Late,5,1")
    assert len(lines_in(written(path))) == 3
    reviewed = typed_in(written(tmp_path / "reviewed.csv"), {(0, "Reviewed"): "x"})
    written(path, reviewed)
    written(path, typed_in(reviewed, {(1, "Use (answer)"): "O&M"}))
    assert lines_in(path)[1]["Use (answer)"] == "O&M"
