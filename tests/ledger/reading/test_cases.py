"""Small files, each of a kind that is easy to misread, and real districts' exports."""

import polars as pl
import pytest

from inkledger.errors import InputError
from inkledger.ledger.reading.summary import describe
from tests.ledger.reading.exports import EXPORTS
from tests.ledger.reading.helpers import CASES, asked, dollars_by, opened, read, spending

FILES = CASES.parents[2] / "tables" / "cases"


@pytest.mark.parametrize(
    ("name", "dollars"),
    [
        ("assets_liabs.csv", 735_000),
        ("balance_sheet_rows.csv", 56_656.40),
        ("by_fund.csv", 274_567),
        ("chance_sum.csv", 3_999.98),
        ("codes_only.csv", 653_686.47),
        ("debit_credit.csv", 54_210.40),
        ("debit_credit_marker.csv", 87_000),
        ("ledger_beside_log.xlsx", 774_316.96),
        ("per_pupil_sheet.xlsx", 19_901_560),
        ("revenue_by_code.csv", 2_060_000),
        ("revenue_heading_only.csv", 1_235_000.30),
        ("round_parents.csv", 700_000),
        ("sheet_copy.xlsx", 735_921),
        ("sheet_discovery.xlsx", 1_277_172),
        ("type_R_X.csv", 1_160_000),
        ("wide_schools.csv", 1_315_335),
    ],
)
def test_a_file_that_settles_its_spending_is_not_asked_about(name, dollars):
    sums = read(CASES / name).reconciliation
    assert sums.spending == dollars
    assert sums.column_sum - sum(step.dollars for step in sums.steps) == pytest.approx(dollars)


@pytest.mark.parametrize(
    ("name", "option", "answer", "dollars"),
    [
        ("two_years.csv", "year", "2024", 730_000),
        ("sheet_years.xlsx", "year", "FY2024", 735_921),
        ("budget_actual_rows.csv", "where", "Scenario=Actual", 54_620),
        ("budget_and_staff.xlsx", "sheet", "Budget", 4_553_502.25),
    ],
)
def test_one_of_a_questions_choices_settles_it(name, option, answer, dollars):
    ((name_of_option, choices),) = asked(CASES / name).items()
    assert (name_of_option, answer in choices) == (f"--{option}", True)
    assert spending(CASES / name, **{option: answer}) == dollars


@pytest.mark.parametrize(
    ("name", "header", "group", "filled"),
    [
        ("blank_school.csv", "School", "Alder High", 293_000),
        ("blank_grant.csv", "Grant", "Title I", 793_000),
    ],
)
def test_blanks_are_filled_only_when_told(name, header, group, filled):
    ledger = read(CASES / name)
    assert dollars_by(ledger, header)[group] == 35_000
    assert f"--fill '{header}'" in ledger.reconciliation.notes[0]
    assert dollars_by(read(CASES / name, fill=header), header)[group] == filled


def test_a_line_with_no_amount_heads_nothing():
    cells = read(CASES / "unfunded_lines.csv").cells
    under = dict(cells.select("Description", "Category").rows())
    assert under["Elementary Special Ed Paraprofessionals"].startswith("2330 - Para")
    assert under["Middle School Long Term Subs"].startswith("2325 - Special")
    assert cells.columns == ["Category", "Description", "FY26 Budget"]


def test_wrapped_text_joins_its_line():
    lines = read(CASES / "wrapped.csv").lines
    words = "Grade 9 mathematics and science textbooks"
    assert lines.select("description", "cents").row(1) == (words, 3_500_000)


def test_each_cell_of_a_wide_table_is_a_line_that_its_header_describes():
    lines = read(CASES / "wide_schools.csv").lines
    books = lines.filter(
        pl.col("description").cast(str).str.contains("Textbooks"), place="Elm Elementary"
    )
    assert books["cents"].to_list() == [1_234_000]
    assert len(dollars_by(read(CASES / "by_fund.csv"), "Fund")) == 3


def test_a_sheet_of_rates_is_left_and_named():
    ledger = read(CASES / "per_pupil_sheet.xlsx", amount="Total Expenditures")
    assert ledger.reconciliation.spending == 19_901_560
    assert "Sheets left: Per Pupil Raw (it holds rates or counts)" in describe(ledger)


def test_codes_become_titles_and_a_constant_is_no_evidence():
    lines = read(CASES / "codes_only.csv").lines
    assert lines.filter(pl.col("object").cast(str).str.contains("Textbooks"))[
        "cents"
    ].to_list() == [1_204_077]
    assert "description" not in lines


def test_rows_hidden_by_a_filter_are_counted_and_named():
    sums = read(FILES / "filtered.xlsx").reconciliation
    assert sums.spending == 46_536.60
    assert "3 rows of sheet 'Sheet' are hidden by a filter" in sums.notes[-1]


def test_an_fte_that_is_no_number_is_named():
    sums = read(FILES / "fte_text.csv").reconciliation
    assert (sums.lines, sums.spending) == (131, 14_695_236.76)
    assert "column 'FTE'" in sums.notes[0]


def test_a_letter_is_not_a_table():
    with pytest.raises(InputError, match="not a table"):
        read(FILES / "notes.txt")


@pytest.mark.parametrize("name", ["error_cell.ods", "formula.ods", "formula_no_r.xlsx"])
def test_an_amount_that_cannot_be_read_is_named(name):
    with pytest.raises(InputError, match="cell C3"):
        read(FILES / name)


@pytest.mark.parametrize(
    ("name", "answer", "lines", "dollars"),
    [
        ("chicago_positions_2019.csv", {"amount": "FTE Annual Salary"}, 39_181, 2_504_773_201),
        ("dayton_2024.csv", {"amount": "2024-2025 Proposed"}, 2227, 24_989_942.26),
        ("lunenburg_2027.xlsx", {"amount": "FY27 Proposed"}, 304, 28_454_840.46),
        ("new_york_district_5.csv", {"year": "2022"}, 1477, 158_244_481),
        ("petersburg_2019.csv", {}, 5909, 11_111_864.71),
        ("petersburg_2020.csv", {}, 5878, 10_655_601.37),
        ("san_francisco_2022.csv", {}, 4604, 1_613_628_478.76),
        ("seattle_schools.csv", {"year": "2023-24"}, None, 350_060_751),
        ("troy_checks_2025.csv", {}, 5946, 116_385_491.46),
    ],
)
def test_a_district_gives_its_known_total(data, name, answer, lines, dollars):
    path = data / "districts" / name
    if answer:
        assert list(asked(path)) == [f"--{option}" for option in answer]
    ledger = read(path, **answer)
    assert ledger.reconciliation.spending == dollars
    assert lines in (None, len(ledger))


def test_a_printed_report_gives_the_lines_of_its_export(data):
    report = opened(data / "districts" / "dayton_2024_report.xlsx")
    assert [question.option for question in report.preview().questions] == ["--amount"]
    sums = report.read(report.period("2025")).reconciliation
    assert (sums.lines, sums.spending, sums.notes) == (2227, 24_989_942.26, ())
    actual = report.read(report.period("2021-2022 Actual"))
    books = actual.cells.with_columns(actual.lines["cents"]).filter(
        pl.col("Account Title") == "TEXTBOOKS", pl.col("cents") != 0
    )
    by_centre = dict(books.group_by("Cost Center").agg(pl.sum("cents")).rows())
    assert by_centre == {"125": 91_670, "571": 849_059, "608": 1_273_589}


def test_a_wide_table_keeps_its_counts_and_reports_its_own_total(data):
    ledger = read(data / "districts" / "seattle_schools.csv", year="2023-24")
    assert dollars_by(ledger, "Category")["Special Education (BUDGET)"] == 69_363_646
    assert "Total AAFTE* Enrollment (ENROLLMENT)" in ledger.cells
    (note,) = ledger.reconciliation.notes
    assert "351,758,352.00" in note
    assert "350,060,751.00" in note


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_gives_its_spending_or_the_one_question_that_it_leaves_open(name):
    text, expected, *given = EXPORTS[name]
    if isinstance(expected, str):
        assert list(asked(text)) == [expected]
    else:
        assert spending(text, **dict(*given)) == expected
