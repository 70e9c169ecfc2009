"""A board's questions of real districts' files, against sums made with `csv` and `Decimal`."""

import csv
import re
from collections import Counter
from decimal import Decimal

import openpyxl
import pytest

from tests.ledger.ledgers import books, changed, compared

ENROLMENT = "Total AAFTE* Enrollment (ENROLLMENT)"


@pytest.fixture
def districts(data):
    return data / "districts"


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def sums(rows, key, amount):
    found = Counter()
    for row in rows:
        found[" ".join(row[key].split())] += Decimal(re.sub(r"[$, ]", "", row[amount]) or 0)
    return found


def as_floats(found):
    return {name: float(amount) for name, amount in found.items()}


def petersburg(path):
    return [row for row in rows_of(path) if 300 <= int(row["Object_Code"]) <= 599]


def test_which_accounts_drove_petersburgs_change(budget_model, districts):
    paths = [districts / f"petersburg_{year}.csv" for year in (2019, 2020)]
    before, moves = (sums(petersburg(path), "Account_Name", "Amount") for path in paths)
    moves.subtract(before)
    largest = sorted(as_floats(moves).items(), key=lambda move: -abs(move[1]))[:5]
    total = changed(budget_model, *paths).total
    assert (total.before, total.after) == (11_111_864.71, 10_655_601.37)
    assert [(" ".join(one.account.split()), one.change) for one in total.drivers] == largest


def test_new_yorks_two_years_by_school(budget_model, districts):
    path = districts / "new_york_district_5.csv"
    rows, years = rows_of(path), [str(year) for year in range(2018, 2023)]
    spent = [
        sums((row for row in rows if row["fiscal_year"] == year), "location_code", "amount")
        for year in years
    ]
    changes = changed(budget_model, path, before="2021", after="2022", by=["location_code"])
    assert changes.periods == years
    assert {group.name: group.trend for group in changes.groups} == {
        school: [float(year[school]) for year in spent] for school in set().union(*spent)
    }
    assert all([group.before, group.after] == group.trend[-2:] for group in changes.groups)
    assert changes.total.change == 158_244_481 - 146_158_668


@pytest.mark.parametrize("name", ["dayton_2024.csv", "dayton_2024_report.xlsx"])
def test_daytons_budget_against_an_earlier_actual(budget_model, districts, name):
    ends = {"before": "2022-2023 Actual", "after": "2024-2025 Proposed"}
    rows = rows_of(districts / "dayton_2024.csv")
    before, moves = (sums(rows, "Account Title", column) for column in ends.values())
    moves.subtract(before)
    total = changed(budget_model, districts / name, **ends).total
    assert (total.before, total.after) == (float(before.total()), 24_989_942.26)
    assert [abs(one.change) for one in total.drivers] == sorted(
        map(abs, as_floats(moves).values()), reverse=True
    )[:5]


def test_lunenburgs_budget_against_an_earlier_actual(budget_model, districts):
    path = districts / "lunenburg_2027.xlsx"
    rows = openpyxl.load_workbook(path, data_only=True).active.values
    printed = next(row for row in rows if row[1] == "TOTAL ACTUALS & BUDGET:")
    total = changed(budget_model, path, before="FY25", after="FY27").total
    assert (total.before, total.after) == (printed[4], printed[6])


def test_troys_largest_transport_vendors(budget_model, districts):
    path = districts / "troy_checks_2025.csv"
    transport = [row for row in rows_of(path) if row["Function Code"] == "271"]
    largest = list(as_floats(dict(sums(transport, "Vendor Name", "Amount").most_common(4))).items())
    by_code, by_class = (
        compared(budget_model, path, by=["Vendor Name"], **asked).ranking.groups[:4]
        for asked in ({"where": ["Function Code=271"]}, {"subject": "Student Transportation"})
    )
    assert [(rank.group, rank.amount) for rank in by_code] == largest
    # The class also takes in transport that is booked under no function, such as refunds.
    assert {rank.group: rank.amount for rank in by_class} == pytest.approx(dict(largest), rel=0.05)


def test_seattles_special_education_per_pupil_ranked(budget_model, districts):
    path = districts / "seattle_schools.csv"
    each = {
        row["School"]: round(float(row["Special Education (BUDGET)"]) / float(row[ENROLMENT]), 2)
        for row in rows_of(path)
        if row["Year"] == "2023-24"
    }
    options = {"year": "2023-24", "amount": ["Special Education (BUDGET)"], "pupils": ENROLMENT}
    ranking = compared(budget_model, path, by=["School"], **options).ranking
    assert {rank.group: rank.per_pupil for rank in ranking.groups} == each
    assert [rank.per_pupil for rank in ranking.groups] == sorted(each.values(), reverse=True)
    assert ranking.median == sorted(each.values())[len(each) // 2]


def test_petersburg_or_san_francisco_on_textbooks_per_pupil(budget_model, districts):
    paths = [districts / "petersburg_2020.csv", districts / "san_francisco_2022.csv"]
    counts = "District,Pupils\nPetersburg,450\nSan Francisco,50000\n"
    comparison = compared(budget_model, *paths, matching="textbooks", counts=counts)
    assert [group.total for group in comparison.groups] == [74_280.63, 1_200_487.53]
    assert comparison.verdict.startswith(
        "Petersburg 2020 spends $141.06 a pupil more than San Francisco 2022 on lines matching "
        "“textbooks” ($165.07 against $24.01)."
    )


def test_a_class_says_how_much_of_it_the_codes_do_not_settle(budget_model, districts):
    path = districts / "troy_checks_2025.csv"
    found = compared(budget_model, path, subject="Student Transportation")
    assert found.settled.code
    assert (
        f"{abs(found.settled.model):,.2f} is on lines put there by their words" in found.notes[-1]
    )


def test_a_column_of_pupils_is_offered_only_where_its_name_speaks_of_them(budget_model, districts):
    names = ("seattle_schools.csv", "new_york_district_5.csv")
    seattle, new_york = books(budget_model, *(districts / name for name in names)).previews().files
    assert ENROLMENT in seattle.pupil_columns
    assert new_york.pupil_columns == []
