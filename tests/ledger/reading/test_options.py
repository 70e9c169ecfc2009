"""Options override the plan; questions come together; a saved plan needs none."""

import pytest

from inkledger.errors import InputError
from inkledger.ledger.plan import Kind, Role
from inkledger.ledger.reading.opening import read_ledgers
from inkledger.ledger.reading.summary import describe
from inkledger.ledger.years import year_of
from inkledger.limits import Limits
from tests.ledger.reading.helpers import (
    CASES,
    amounts,
    asked,
    column,
    opened,
    options,
    read,
    source,
)

LEDGER = """
    Date,School,Object,Description,Amount
    2024-08-01,Alder High,9410,Books,10
    2024-09-15,ALDER  HIGH,9420.0,Fuel,20
    2025-01-20,Birch High,9500,Pay,40
    2025-02-01,,9600,Audit,80
"""
OPEN = """
    Year;Scenario;Item;Salary;Fringe
    2023;Budget;Aide;1.200;300
    2023;Actual;Aide;1.100;280
    2024;Budget;Aide;1.300;310
"""


@pytest.mark.parametrize(
    ("where", "kept"),
    [
        ("school=alder high", [10, 20]),
        ("School!=Alder High", [40, 80]),
        ("School=", [80]),
        ("Description!=Fuel|audit", [10, 40]),
        ("Object=9420", [20]),
        ("Object=9420..9500", [20, 40]),
        ("Amount=..20", [10, 20]),
        ("Date=2024-09-01..1/31/2025", [20, 40]),
        ("Row!=2,4..5", [20]),
        (["Object=9420..", "School!=Birch High"], [20, 80]),
    ],
)
def test_where_keeps_rows(where, kept):
    ledger = read(LEDGER, where=where)
    assert (ledger.lines["cents"] / 100).to_list() == kept
    assert ledger.reconciliation.column_sum == 150


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"where": "School=Alder Hihg"}, "the closest is"),
        ({"where": "School!=Alder Hihg"}, "the closest is"),
        ({"where": "Shcool=Alder"}, "the closest is 'School'"),
        ({"where": "School"}, "COLUMN=A"),
        ({"where": "Amount=900.."}, "no line of spending left"),
        ({"role": "School=building"}, "The roles are"),
        ({"fill": "Campus"}, "no column 'Campus'"),
        ({"amount": ["Amont", "Cost"]}, "no column 'Amont'.*\n.*no column 'Cost'"),
        ({"year": "2019"}, "no year '2019'"),
        ({"amount": "Description"}, "'Books' is not a number"),
    ],
)
def test_an_option_that_cannot_be_meant_is_refused(given, message):
    with pytest.raises(InputError, match=message):
        read(LEDGER, **given)


def test_any_column_can_be_given_any_role():
    assert amounts(LEDGER, amount="Object") == [9410, 9420, 9500, 9600]
    lines = read(LEDGER, role=["School=vendor", "Description=job"]).lines
    assert lines.select("vendor", "job").row(0) == ("Alder High", "Books")
    assert "place" not in read(LEDGER, text="Description").lines
    assert amounts("Item,In,Out\nBooks,5,20", amount="Out", subtract="In") == [15]
    assert amounts("Item,Amount\nBooks,-5\nPay,2", subtract="Amount") == [5, -2]
    assert amounts("Item,Amount\nRefund,-5", role="Amount=amount") == [-5]


def test_a_filter_that_keeps_only_refunds_turns_no_sign():
    assert amounts("Item,Amount\nPay,900\nRefund,-5", where="Item=Refund") == [-5]


def test_a_file_is_read_again_with_other_options_as_if_it_were_new():
    first = opened(OPEN)
    first.preview()
    for given in (
        {"amount": "Fringe", "year": "2024"},
        {"amount": "Salary", "decimal": ",", "year": "2024"},
    ):
        assert first.with_options(options(**given)).read().lines.equals(read(OPEN, **given).lines)


def test_the_first_choice_leaves_out_the_budgets_journals_and_keeps_the_rest():
    text = "Account,Src,Amount\nBooks,BUC,900\nBooks,POE,50\nBooks,API,100\nPay,PRJ,400"
    assert amounts(text, where=asked(text)["--where"][0]) == [100, 400]


def test_every_open_question_comes_at_once():
    assert asked(OPEN) == {
        "--amount": ["Salary", "Fringe"],
        "--decimal": [".", ","],
        "--year": ["2023", "2024", "all"],
        "--where": ["Scenario=Actual", "Scenario=Budget"],
    }
    assert amounts(OPEN, amount="Salary", decimal=",", year="2024") == [1300]
    assert amounts(OPEN, amount="Fringe", year="all", where="Scenario=Budget") == [300, 310]


def test_a_preview_has_the_plan_so_far_and_each_rows_kind():
    preview = opened(OPEN).preview()
    assert (len(preview.questions), preview.reconciliation) == (4, None)
    assert preview.plan.named(Role.YEAR, Role.SCENARIO) == ["Year", "Scenario"]
    preview = opened(CASES / "revenue_heading_only.csv").preview()
    assert [row.kind for row in preview.rows[1:5]] == [
        Kind.HEADING,
        *[Kind.REVENUE] * 2,
        Kind.TOTAL,
    ]
    assert preview.reconciliation.spending == 1_235_000.30


def test_periods_are_those_that_the_file_has_in_time_order():
    file = opened(OPEN, amount="Fringe")
    assert [period.name for period in file.periods()] == [
        "2023 Budget",
        "2023 Actual",
        "2024 Budget",
    ]
    assert file.read(file.period("FY23 actuals")).reconciliation.spending == 280
    assert file.period("2030") is None
    with pytest.raises(InputError, match="could be '2023 Budget', '2023 Actual'"):
        file.period("2023")


@pytest.mark.parametrize(
    "text", ["2024", "24", "FY24", "fy 2024", "2023-24", "2023/2024", "2324", "6/30/2024"]
)
def test_a_year_is_known_by_its_end(text):
    assert year_of(text) == 2024


def test_each_file_takes_the_options_that_are_for_it():
    sources = [
        source("Item,Budget,Actual\nBooks,1,2", "a.csv"),
        source("Item,Plan,Actual\nPay,3,4", "b.csv"),
    ]

    def totals(**given):
        return [
            each.reconciliation.spending
            for each in read_ledgers(sources, options(**given), Limits())
        ]

    assert totals(amount=["Budget", "Plan"]) == [1, 3]
    assert totals(amount=["a.csv:Actual", "Plan"]) == [2, 3]
    with pytest.raises(InputError) as caught:
        totals()
    assert [question.file for question in caught.value.questions] == ["a.csv", "b.csv"]


def test_the_summary_goes_from_the_columns_sum_to_spending():
    assert [" ".join(line.split()) for line in describe(read(CASES / "assets_liabs.csv"))[-4:]] == [
        "All rows add up to 5,845,000.00",
        "less revenue (1 row) 900,000.00",
        "less cash, payables and other balances (3 rows) 4,210,000.00",
        "Spending (2 lines) 735,000.00",
    ]


def test_a_printed_total_that_disagrees_is_reported_with_both_figures():
    (note,) = read("Code,Item,Amount\n410,Books,10\n420,Fuel,20\n,Total,99").reconciliation.notes
    assert all(part in note for part in ("row 4", "99.00", "30.00"))


@pytest.mark.parametrize(
    ("rows", "schools"),
    [
        ("Alder,Pay,1\n,Books,5\nAlder Total,,6\nBirch,Pay,3\n,Fuel,1\nBirch Total,,4", "AABB"),
        ("Alder,Pay,1\n,Books,5\n,Fuel,2\nBirch,Pay,3\n,Books,9\n,Fuel,4", "AAABBB"),
        ("Alder,Pay,1\n,Audit,5\nBirch,Pay,3\n,Legal,1\n,Total,10", "A-B-"),
    ],
)
def test_blanks_are_filled_where_totals_or_repeats_prove_it(rows, schools):
    assert (
        "".join((name or "-")[0] for name in column(f"School,Item,Amount\n{rows}", "School"))
        == schools
    )


def test_blanks_that_decide_which_rows_count_are_asked_about():
    text = "Type,Item,Amount\nRevenue,Levy,900\n,Fees,5\nExpense,Pay,400\n,Books,20"
    assert asked(text) == {"--fill": ["Type"]}
    assert amounts(text, fill="Type") == [400, 20]


def test_work_that_is_not_about_spending_keeps_revenue_and_every_year():
    assert len(opened(CASES / "assets_liabs.csv").read_all()) == 6
    assert len(opened(CASES / "two_years.csv").read_all()) == 8


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
@pytest.mark.parametrize(
    ("name", "given"),
    [
        ("debit_credit_marker.csv", {"role": "School=ignore"}),
        ("two_years.csv", {"year": "all"}),
        ("wide_schools.csv", {}),
        ("codes_only.csv", {}),
        ("sheet_discovery.xlsx", {"text": "Description"}),
    ],
)
def test_an_output_comes_back_the_same_with_no_options(cli, tmp_path, suffix, name, given):
    output = tmp_path / f"out.{suffix}"
    cli("classify", CASES / name, "-o", output, *(f"--{k}={v}" for k, v in given.items()))
    first, again = read(CASES / name, **given).lines, read(output).lines
    assert again.drop("sheet", "row").equals(first.drop("sheet", "row"))


def test_a_classified_file_gives_another_years_column_when_asked(cli, tmp_path):
    (ledger := tmp_path / "a.csv").write_text("Item,FY24,FY25\nBooks,1010,1200\nPay,500,700")
    cli("classify", ledger, "--year", "2024", "-o", output := tmp_path / "out.csv")
    assert (amounts(output), amounts(output, year="2025")) == ([1010, 500], [1200, 700])
    file = opened(output)
    assert file.read(file.period("2025")).reconciliation.spending == 1900


def test_a_saved_plan_outlives_a_change_of_case(cli, tmp_path):
    output = tmp_path / "out.csv"
    cli("classify", CASES / "codes_only.csv", "-o", output)
    header, rest = output.read_text(encoding="utf-8-sig").split("\n", 1)
    assert read(f"{header.upper()}\n{rest}").lines.equals(read(output).lines)
