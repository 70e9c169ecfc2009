"""What each column holds, and which is the amount."""

import pytest

from inkledger.budget.taxonomy import TEXT_FIELDS
from inkledger.errors import InputError
from inkledger.ledger.plan import EVIDENCE, Role
from tests.ledger.reading.helpers import asked, opened, read
from tests.tables.files import as_csv


def beside_a_ledger(header, cells):
    rows = zip(cells.split("|"), ["Books", "Fuel", "Pay"], ["10.50", "2000", "35"], strict=True)
    return opened(as_csv([[header, "Description", "Amount"], *rows])).preview().plan


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("Employee Name", "Ana Cook|Bo Nurse|Cy Baker"),
        ("Name", "Cook, Ana|Baker, Bo|Li, Cy"),
        ("NAME", "ANA COOK|BO BAKER|CY LI"),
        ("LastName", "Cook|Driver|Coach"),
        ("Teacher", "Cook|Baker|Li"),
        ("Approved by", "Cook|Baker|Li"),
        ("Who", "Cook, Ana|Baker, Bo|Li, Cy"),
        ("Contact", "a@b.org|c@d.org|e@f.org"),
        ("Employee ID", "acook|bbaker|cli"),
        ("PO", "PO-1001|PO-1002|PO-1003"),
        ("Cost Center", "125|571|608"),
        ("Budget Code", "1100|1200|2550"),
        ("Account", "100.10|100.20|210.15"),
        ("Fiscal Year", "2024|2024|2025"),
        ("Budget Year", "2023-24|2023-24|2024-25"),
        ("Paid", "13-May-2024|14-May-2024|1-Jun-2024"),
        ("Pay Date", "45123|45124|45125"),
        ("Pay Grade", "5|12|7"),
        ("% of Budget", "1.5|20.25|78.25"),
        ("Hourly Rate", "$15.50|$20.00|$31.25"),
        ("Unit Price", "15.50|20.00|31.25"),
        ("Quantity", "3|400|12"),
        ("Total Students", "300|410|1200"),
    ],
)
def test_names_ids_dates_and_counts_are_neither_evidence_nor_amounts(header, cells):
    plan = beside_a_ledger(header, cells)
    assert (plan.named(*EVIDENCE), plan.named(Role.AMOUNT)) == (["Description"], ["Amount"])


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("Name", "Office Supplies|Bus Fuel|Teacher Salaries"),
        ("School Name", "John Adams|Rosa Parks|Mark Twain"),
        ("Employee Type", "Certified|Classified|Hourly"),
        ("Account", "100-1111-410 Supplies|100-2550-411 Fuel|100-1111-111 Pay"),
        ("Function", "Instruction|Transportation|Instruction"),
        ("Job Code", "101 Teacher|205 Bus Driver|300 Aide"),
        ("Budget Line", "Title 1|Grade 9|Room 12"),
        ("項目", "教科書|燃料|給与"),
    ],
)
def test_columns_of_words_are_evidence(header, cells):
    assert beside_a_ledger(header, cells).named(*EVIDENCE) == [header, "Description"]


YEARS = "Item,FY24 FTE,FY24 Actual,FY25 FTE,FY25 Salary,FY25 Benefits\nAide,1,10,2,20,5"


def test_several_possible_amounts_are_listed():
    assert asked(YEARS) == {"--amount": ["FY24 Actual", "FY25 Salary", "FY25 Benefits"]}
    assert asked("Title,Contract,Fringe\nAide,20000,3000\nCook,18500,2900") == {
        "--amount": ["Contract", "Fringe"]
    }


def test_the_fte_is_that_of_the_amounts_year():
    assert read(YEARS, amount="fy24  actual").lines["fte"].to_list() == [1]
    both = read(YEARS, amount=["FY25_Salary", "FY25 Benefits"])
    assert both.lines.select("fte", "cents").rows() == [(2, 2500)]


def test_a_number_of_positions_is_the_fte():
    assert read("Item,num_positions,Amount\nAide,1.5,10").lines["fte"].to_list() == [1.5]


def test_gross_pay_is_the_amount_and_its_deductions_are_no_lines():
    text = "Job,Gross Pay,Withheld,FICA,Net Pay\nAide,9000,900,600.5,7499.5\nCook,900,90,60,750"
    assert read(text).plan.named(Role.AMOUNT) == ["Gross Pay"]


def test_a_misspelt_column_names_the_closest():
    with pytest.raises(InputError, match="the closest is 'FY25 Salary'"):
        read(YEARS, amount="FY25 Salry")


def test_a_file_with_neither_words_nor_a_known_chart_is_refused():
    assert list(asked("Code,Amount\n77410,10\n77420,20")) == ["--text"]


def test_a_file_with_the_fourteen_fields_is_read_by_them_alone():
    fields = list(TEXT_FIELDS[:14])
    plan = read(
        as_csv([["District", "Budget", *fields, "Total"], ["North", 5, *["007"] * 14, 9]])
    ).plan
    assert (plan.named(*EVIDENCE), plan.named(Role.AMOUNT)) == (fields, ["Total"])
