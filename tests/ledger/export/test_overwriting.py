"""An output that holds a person's work is never overwritten."""

import shutil
import zipfile
from pathlib import Path

import openpyxl
import pytest
from openpyxl.comments import Comment

from inkledger.errors import InputError
from tests.ledger.export.outputs import (
    books_of,
    formats,
    lines_in,
    rewritten,
    rows_in,
    typed_in,
    written,
)
from tests.tables.files import CASES

SAVED = Path(__file__).parents[2] / "saved"


def assert_kept(path, message):
    before = path.read_bytes()
    with pytest.raises(InputError, match=message):
        written(path)
    assert path.read_bytes() == before
    assert not list(path.parent.glob(".partial*"))


@formats
@pytest.mark.parametrize(
    ("header", "text"),
    [("Use (answer)", "O&M"), ("Amount", "-600"), ("My notes", "check the invoice")],
)
def test_anything_typed_in_the_output_is_kept(tmp_path, suffix, header, text):
    path = typed_in(written(tmp_path / f"out{suffix}"), {(1, header): text})
    assert_kept(path, "that this would erase")


def test_a_comment_is_kept(tmp_path):
    book = openpyxl.load_workbook(path := written(tmp_path / "out.xlsx"))
    book["Summary"]["B1"].comment = Comment("For the board", "Pat")
    book.save(path)
    assert_kept(path, "is not as classify wrote it")


def test_an_edit_that_leaves_the_seal_in_place_is_kept(tmp_path):
    path = written(tmp_path / "out.csv")
    path.write_bytes(path.read_bytes().replace(b"1234.50", b"1243.50"))
    assert_kept(path, "is not as classify wrote it")
    path.write_text(path.read_text("utf-8-sig"), "utf-16")
    assert_kept(path, "is not as classify wrote it")

    with zipfile.ZipFile(path := written(tmp_path / "out.xlsx")) as archive:
        parts = {part: archive.read(part) for part in archive.infolist()}
    with zipfile.ZipFile(path, "w") as archive:
        for part, xml in parts.items():
            archive.writestr(part, xml.replace(b"1234.5", b"1243.5"))
    assert_kept(path, "is not as classify wrote it")


def test_a_note_on_a_row_set_aside_is_kept(tmp_path):
    path = written(tmp_path / "out.csv")
    typed_in(tmp_path / "out.set-aside.csv", {(0, "Why"): "ask Pat"})
    assert_kept(path, r"out\.set-aside\.csv is not as classify wrote it")


@formats
def test_answers_that_were_written_into_an_output_are_kept(tmp_path, suffix):
    reviewed = typed_in(written(tmp_path / "reviewed.csv"), {(0, "Use (answer)"): "O&M"})
    path = written(tmp_path / f"out{suffix}", reviewed)
    assert_kept(path, "holds answers")
    header, *rows = rows_in(typed_in(reviewed, {(1, "Reviewed"): "x"}))
    written(path, rewritten(reviewed, [header, *rows[::-1]]))
    assert [line["Reviewed"] or "" for line in lines_in(path)] == ["", "x", ""]


@pytest.mark.parametrize("file", [CASES / "password.xlsx", SAVED / "format-1/reviewed.xlsx"])
def test_an_output_in_which_work_would_not_show_is_kept(tmp_path, file):
    assert_kept(shutil.copy(file, tmp_path / "out.xlsx"), "may hold answers")


@formats
def test_an_output_that_would_lose_nothing_is_replaced(tmp_path, suffix):
    path = shutil.copytree(SAVED / "classified-3", tmp_path / "a") / f"untouched{suffix}"
    assert books_of(path).ledgers[0].reconciliation.spending == 734.5
    assert len(lines_in(written(path, "Job,Amount\nNurse,5\nAide,7"))) == 2
    copy = shutil.copy(typed_in(path, {(1, "Use (answer)"): "O&M"}), tmp_path / f"copy{suffix}")
    assert lines_in(written(path, copy))[1]["Use (answer)"] == "O&M"
