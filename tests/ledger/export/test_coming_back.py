"""A classified file gives the same totals when it comes back, with no options repeated."""

from collections import Counter

import pytest

from inkledger.errors import InputError, LimitError
from inkledger.ledger.question import CompareQuestion
from inkledger.limits import Limits
from tests.ledger.export.outputs import (
    books_of,
    formats,
    lines_in,
    rewritten,
    rows_in,
    typed_in,
    written,
)
from tests.tables.files import needs_libreoffice, saved_by_libreoffice

# Each ledger, its options, and its spending.
LEDGERS = {
    "debit and credit": (
        "School,Item,Debit,Credit\nAlder,Textbooks,900.50,\nAlder,Textbooks,,100\nBirch,Fuel,70,",
        {},
        870.5,
    ),
    "negative": ("School,Item,Amount\nAlder,Textbooks,-900.50\nBirch,Bus fuel,-70", {}, 970.5),
    "one of two amounts": (
        "School;Item;Budget;Actual\nAlder;Textbooks;1.000;1.234\nBirch;Bus fuel;80;70",
        {"amount": ("Actual",), "decimal": ","},
        1304,
    ),
    "parts of a cent": ("School,Item,Amount\nAlder,Textbooks,1.2349\nAlder,Books,2.0049", {}, 3.23),
    "wide": ("School,Textbooks,Salaries,Total\nAlder,900,5000,5900\nBirch,70,4000,4070", {}, 9970),
    "chosen words and rows": (
        "Year,School,Item,Hint,Reviewed,Amount\n2023,Alder,Textbooks,Nurse salary,yes,5\n"
        "2024,Alder,Textbooks,Bus driver,yes,70\n2024,Birch,Electricity,Teacher salary,no,900",
        {"year": "2024", "role": ("Hint=ignore", "Item=object")},
        970,
    ),
}


def totals_of(books):
    groups = books.compare(CompareQuestion(by=("School",), label="Function")).groups
    return {(g.name, c.name): c.amount for g in groups for c in g.classes if c.amount}


@pytest.mark.parametrize(
    ("name", "suffix"),
    [*((name, ".csv") for name in LEDGERS), ("parts of a cent", ".xlsx"), ("wide", ".xlsx")],
)
def test_a_pivot_and_the_sorted_file_give_the_figures_of_compare(tmp_path, name, suffix):
    ledger, options, spending = LEDGERS[name]
    expected = totals_of(books_of(ledger, **options))
    assert sum(expected.values()) == pytest.approx(spending)
    path = written(tmp_path / f"out{suffix}", ledger, **options)

    pivot = Counter()
    for line in lines_in(path):
        dollars = line.get("Amount (counted)") or line["Amount"]
        pivot[line["School"], line["Function (predicted)"]] += float(dollars)
    assert pivot == pytest.approx(expected)

    header, *rows = (row[::-1] for row in rows_in(path))
    header = [name.upper() for name in header]
    assert totals_of(books_of(rewritten(path, [header, *rows[::-1]]))) == expected
    assert totals_of(books_of(written(tmp_path / "again.csv", path))) == expected


@needs_libreoffice
@pytest.mark.parametrize("kind", ["xlsx", "ods", "xls", "csv:Text - txt - csv (StarCalc):59,34,76"])
def test_the_plan_and_answers_survive_libreoffice(tmp_path, kind):
    ledger, options, _ = LEDGERS["chosen words and rows"]
    path = written(tmp_path / "out.xlsx", ledger, **options)
    before = books_of(typed_in(path, {(1, "Function (answer)"): "Legal"}))
    after = books_of(saved_by_libreoffice(path, kind))
    assert after.ledgers[0].flat_plan.columns == before.ledgers[0].flat_plan.columns
    assert totals_of(after) == totals_of(before)
    assert totals_of(after)["Birch", "Legal"] == 900


@formats
def test_answers_are_kept_through_any_number_of_rounds(tmp_path, suffix):
    edits = {(0, "Use (answer)"): " o & m", (1, "Reviewed"): "ok", (2, "Reviewed"): "ask Pat"}
    first = typed_in(written(tmp_path / f"a{suffix}"), edits | {(2, "Pre_K (predicted)"): "PreK"})
    seen = lines_in(first)
    lines = lines_in(written(tmp_path / f"c{suffix}", written(tmp_path / f"b{suffix}", first)))
    assert list(lines[0]) == list(seen[0])
    assert (lines[0]["Use (answer)"], lines[2]["Pre_K (answer)"]) == ("O&M", "PreK")
    assert lines[1]["Function (answer)"] == seen[1]["Function (predicted)"]
    assert [line["Reviewed"] or "" for line in lines] == ["", "ok", "ask Pat"]


def test_a_districts_own_reviewed_column_accepts_nothing(tmp_path):
    path = written(tmp_path / "out.csv", "Item,Amount,Reviewed\nBooks,5,yes")
    assert lines_in(path)[0]["Reviewed (original)"] == "yes"
    assert not len(books_of(path).labelled().answers[0])


def test_a_total_typed_under_the_lines_is_set_aside(tmp_path):
    path = typed_in(written(tmp_path / "out.xlsx"), {(3, "Amount"): "=SUM(D2:D4)"})
    found = books_of(path).ledgers[0].reconciliation
    assert (found.lines, found.spending) == (3, 734.5)


@formats
def test_what_classify_adds_does_not_count_against_the_limits(tmp_path, suffix):
    ledger = "Item,Amount\n" + "".join(f"Textbooks,{10_000 + n}\n" for n in range(100))
    limits = Limits(max_ledger_bytes=12_000, max_unpacked_bytes=120_000, max_ledger_lines=150)
    path = written(tmp_path / f"out{suffix}", ledger, limits=limits)
    limits.max_ledger_bytes = 12_000 if suffix == ".csv" else 30_000
    assert books_of(path, limits).ledgers[0].reconciliation.spending == 1_004_950
    with pytest.raises(LimitError, match="MAX_LEDGER_BYTES"):
        len(books_of(ledger * 20, limits).ledgers)


@formats
def test_an_amount_corrected_in_one_of_its_two_columns_is_asked_about(tmp_path, suffix):
    path = written(tmp_path / f"out{suffix}", LEDGERS["debit and credit"][0])
    typed_in(path, {(2, "Debit"): "170"})
    with pytest.raises(InputError, match=r"row 4.* is 70\.00, but .*Debit.* gives 170\.00"):
        totals_of(books_of(path))
    typed_in(path, {(2, "Amount (counted)"): "170"})
    assert sum(totals_of(books_of(path)).values()) == pytest.approx(970.5)
