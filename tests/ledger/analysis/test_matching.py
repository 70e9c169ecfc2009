import polars as pl
import pytest

from inkledger.errors import InputError
from inkledger.ledger.analysis.matching import matching_lines, search
from inkledger.text import words
from tests.ledger.review.labelling import CASES, labelled, line


def matches(sought, *cells):
    columns = [pl.Series(f"column {at}", [cell]) for at, cell in enumerate(cells)]
    return search(words(sought), columns).item() is not None


def matched(result, sought, at=0):
    return matching_lines(result, at, sought).mask.nonzero()[0].tolist()


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("textbook", "TEXTBOOKS"),
        ("textbook", "Text Books"),
        ("textbooks", "text-book"),
        ("textbook", "TXTBKS"),
        ("text books", "txtbk"),
        ("textbook", "txt bks"),
        ("supply", "Supplies"),
        ("bus", "Buses"),
        ("bus", "Busses"),
        ("coach", "COACHES"),
        ("class", "Classes"),
        ("menu", "Menus"),
        ("pre-k", "PreK"),
        ("special education", "SPED"),
        ("administration", "Admin."),
        ("assistant principal", "Principal, Asst"),
        ("café", "CAFE\N{COMBINING ACUTE ACCENT}"),
    ],
)
def test_spellings_match_both_ways(one, other):
    assert matches(one, f"Grade 3 {other} (new)")
    assert matches(other, f"Grade 3 {one} (new)")


@pytest.mark.parametrize(
    ("sought", "text"),
    [
        ("textbook", "Library books"),
        ("art", "Department"),
        ("bus", "Business office"),
        ("aid", "Aides"),
        ("title I", "Title II"),
        ("grade 12", "Grade 1-2"),
        ("math textbook", "Textbooks"),
        ("administration", "Administrator"),
    ],
)
def test_other_words_do_not_match(sought, text):
    assert not matches(sought, text)


def test_words_may_be_in_different_cells_but_one_word_may_not():
    assert matches("math textbook", "Textbooks", "Mathematics")
    assert not matches("textbook", "Text", "Books")


def test_the_words_of_a_known_term_must_share_a_cell():
    assert not matches("health insurance", "Health Services", "Unemployment Insurance")
    assert not matches("special education", "Special Revenue Fund", "Physical Education")
    assert not matches("staff development", "Office Staff Salaries", "Child Development Fund")
    assert matches("special education aides", "Aides", "Education, Special")
    for title in ("INSURANCE-HEALTH/LIFE", "Health & Welfare Benefits", "MED-DEN-VIS"):
        assert matches("health insurance", title)


@pytest.mark.parametrize("sought", ["?!", "word " * 13, "x" * 201])
def test_no_words_or_too_many_are_refused(budget_model, sought):
    with pytest.raises(InputError, match="1 to 12 words"):
        matched(labelled(budget_model, [line("Textbooks")]), sought)


def test_textbooks_are_found_by_their_account_and_not_by_a_vendors_name(budget_model):
    result = labelled(budget_model, CASES / "north.csv", CASES / "south.csv")
    north, south = (matching_lines(result, at, "textbook") for at in (0, 1))
    assert result.ledgers[0].lines["cents"].filter(north.mask).to_list() == [125_010]
    assert result.ledgers[1].lines["cents"].filter(south.mask).to_list() == [3_012_040]
    assert north.why[1] == "description: ALGEBRA TEXTBOOKS"
    assert "'vendor: textbook'" in south.notes[0]
    assert matched(result, "Vendor: textbook", at=1) == [2]


def test_a_code_with_no_words_is_found_by_its_title(budget_model):
    found = matching_lines(labelled(budget_model, CASES / "codes_only.csv"), 0, "textbooks")
    assert found.mask.tolist() == [False, False, True, False]
    assert "Approved Textbooks" in found.why[2]


def test_a_curriculum_adoption_is_textbooks(budget_model):
    rows = [line("Curriculum Adoptions"), line("Curriculum writing"), line("Adoption leave")]
    assert matched(labelled(budget_model, rows), "text books") == [0]


def test_a_directors_salary_in_a_teaching_department_is_no_teachers(budget_model):
    rows = [
        line("Salaries", Job=job, Department="Teacher Support") for job in ("Director", "Teacher")
    ]
    assert matched(labelled(budget_model, rows), "teacher salaries") == [1]


def test_a_schools_name_matches_only_when_asked(budget_model):
    result = labelled(budget_model, CASES / "school_names.csv")
    assert matched(result, "teacher") == [0, 1, 2]
    assert matched(result, "school: teachers") == [3]


def test_a_department_is_no_proper_name(budget_model):
    rows = [line("Fuel", Location=place) for place in ("Transportation Office", "Oak High")]
    assert matched(labelled(budget_model, rows), "transportation") == [0]


@pytest.mark.parametrize("sought", ["teacher salaries", "teachers' pay", "Teacher wages"])
def test_teacher_salaries_are_teachers_pay(budget_model, sought):
    jobs = ("Regular Teacher", "Teacher Assistant", "Custodian")
    roster = [{"Job Title": job, "Amount": 50_000 + at} for at, job in enumerate(jobs)]
    accounts = [line(text) for text in ("TEACHERS", "Teacher supplies", "Tchr Sal", "Teacher FICA")]
    result = labelled(budget_model, roster, accounts)
    assert (matched(result, sought), matched(result, sought, at=1)) == ([0], [0, 2])
