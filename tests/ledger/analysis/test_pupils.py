import openpyxl
import pytest

from inkledger.errors import InputError
from tests.ledger.ledgers import changed, compared

LEDGER = "Site,Account,Amount\nAlder High,Textbooks,900\n007,Textbooks,300\n"


def counted(model, pupils):
    return compared(model, LEDGER, by=["Site"], counts=pupils)


@pytest.mark.parametrize(
    "pupils",
    [
        "School,Pupils\nAlder High,1820\n007,45\n",
        "Alder High,1820\n007,45\n",
        "007,45\nAlder High,1820\n",
        'ALDER  HIGH,"1,820"\n7,45\nElsewhere,12\n',
        "Enrollment;Name\n1820;Alder High\n45;007\n",
        "Id,School,Students\n1,Alder High,1820\n2,007,45\n",
        "Fall count\n\nSchool,Pupils\nAlder High,1820\n007,45\nTotal,1865\n",
    ],
)
def test_counts_are_found_however_the_file_is_laid_out(budget_model, pupils):
    comparison = counted(budget_model, pupils)
    assert [group.pupils for group in comparison.groups] == [1820, 45]
    assert comparison.notes == []


@pytest.mark.parametrize("rest", ["", "007,\n", "007,0\n"])
def test_a_group_without_a_count_is_named_and_the_verdict_is_in_dollars(budget_model, rest):
    comparison = counted(budget_model, f"School,Pupils\nAlder High,1820\n{rest}")
    assert comparison.notes == ["No pupil count, or a count of 0, for 007."]
    assert comparison.groups[1].classes[0].per_pupil is None
    assert "a pupil" not in comparison.verdict


def test_a_file_is_matched_with_or_without_its_suffix(budget_model):
    comparison = compared(budget_model, LEDGER, LEDGER, counts="File,Pupils\na.csv,10\nb,20\n")
    assert [group.pupils for group in comparison.groups] == [10, 20]


@pytest.mark.parametrize(
    ("pupils", "message"),
    [
        ("School,Pupils\nAlder High,10\nalder high,20\n", "row 3.*second, different"),
        ("School,Pupils\nAlder High,-10\n", "row 2.*negative"),
        ("School,Pupils\n007,45\nAlder High,many\n", "row 3.*'many'"),
        ("School;Pupils\nAlder High;1.820\n", "may be 1.82 or 1820"),
        ("School,Fall,Spring\nAlder High,10,11\n", "'Fall' or 'Spring'"),
        ("School\nAlder High\n", "name and its pupil count"),
    ],
)
def test_a_faulty_file_is_refused(budget_model, pupils, message):
    with pytest.raises(InputError, match=message):
        counted(budget_model, pupils)


YEARS = """Year,Site,Account,Amount,Enrollment
2023,Alder High,Textbooks,900,10
2023,Birch High,Textbooks,600,20
2024,Alder High,Textbooks,990,30
2024,Birch High,Textbooks,800,40
"""


@pytest.mark.parametrize(
    "given",
    [
        {"pupils": "enrollment"},
        {"counts": YEARS},
        {"counts": "School,2023,2024\nAlder High,10,30\nBirch High,20,40\n"},
        {"counts": "School,Pupils 2022-23,Pupils 2023-24\nAlder High,10,30\nBirch High,20,40\n"},
        {
            "counts": "School,Fiscal year,Pupils\nAlder High,FY23,10\nAlder High,FY24,30\n"
            "Birch High,FY23,20\nBirch High,FY24,40\nBirch High,FY25,50\n"
        },
    ],
)
def test_each_year_has_its_own_counts(budget_model, given):
    one_year = compared(budget_model, YEARS, by=["Site"], year="2024", **given)
    assert [group.pupils for group in one_year.groups] == [30, 40]
    changes = changed(budget_model, YEARS, by=["Site"], **given)
    counts = {group.name: (group.pupils_before, group.pupils_after) for group in changes.groups}
    assert counts == {"Alder High": (10, 30), "Birch High": (20, 40)}
    each = changes.total.per_pupil
    assert (each.before, each.after, each.change) == (50, 25.57, -24.43)


@pytest.mark.parametrize(
    "counts", ["Year,Pupils\n2023,10\n2024,20\n", "2023,10\n2024,20\n", "a,2023,10\na,2024,20\n"]
)
def test_a_whole_districts_counts_need_only_their_years(budget_model, counts):
    total = changed(budget_model, YEARS, counts=counts).total
    assert (total.pupils_before, total.pupils_after) == (10, 20)


def test_another_years_count_is_never_borrowed(budget_model):
    counts = "School,Year,Pupils\nAlder High,2023,10\nBirch High,2024,40\n"
    comparison = compared(budget_model, YEARS, by=["Site"], year="2024", counts=counts)
    assert [group.pupils for group in comparison.groups] == [None, 40]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"pupils": "Enrollment"}, "row [35].*second, different pupil count"),
        ({"pupils": "counts.csv"}, "neither a file nor a column"),
        ({"pupils": "Account"}, "'Textbooks' is not a number"),
    ],
)
def test_a_faulty_column_is_refused(budget_model, options, message):
    with pytest.raises(InputError, match=message):
        compared(budget_model, YEARS, year="2024", **options)


def test_part_of_a_columns_name_is_answered_with_the_whole(budget_model):
    with pytest.raises(InputError, match="those words: 'Fall Enrollment'"):
        compared(budget_model, YEARS.replace("Enr", "Fall Enr"), year="2024", pupils="Enrollment")


def test_of_several_sheets_the_one_that_speaks_of_pupils_is_read(budget_model, tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "book.xlsx"
    for sheet, header, figure in ((book.active, "Total", 9000.5), (book.create_sheet(), "FTE", 45)):
        sheet.append(["School", header])
        sheet.append(["Alder High", figure])
    book.save(path)
    with pytest.raises(InputError, match="could be on 'Sheet', 'Sheet1'"):
        counted(budget_model, path)
    sheet["B1"] = "Enrollment"
    book.save(path)
    assert counted(budget_model, path).groups[0].pupils == 45
