import pytest

from inkledger.errors import InputError
from tests.ledger.ledgers import compared

LEDGER = "Site,Account,Amount\nAlder High,Textbooks,900\n007,Textbooks,300\n"


def counted(model, pupils):
    return compared(model, LEDGER, by=["Site"], pupils=pupils)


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
    assert comparison.notes == ["No pupil count for 007."]
    assert comparison.groups[1].classes[0].per_pupil is None
    assert "a pupil" not in comparison.verdict


def test_a_file_is_matched_with_or_without_its_suffix(budget_model):
    comparison = compared(budget_model, LEDGER, LEDGER, pupils="File,Pupils\na.csv,10\nb,20\n")
    assert [group.pupils for group in comparison.groups] == [10, 20]


@pytest.mark.parametrize(
    ("pupils", "message"),
    [
        ("School,Pupils\nAlder High,10\nalder high,20\n", "row 3.*second, different"),
        ("School,Pupils\nAlder High,-10\n", "row 2.*negative"),
        ("School,Pupils\n007,45\nAlder High,many\n", "row 3.*'many'"),
        ("School,Fall,Spring\nAlder High,10,11\n", "'Fall' or 'Spring'"),
        ("School\nAlder High\n", "name and its pupil count"),
    ],
)
def test_a_faulty_file_is_refused(budget_model, pupils, message):
    with pytest.raises(InputError, match=message):
        counted(budget_model, pupils)
