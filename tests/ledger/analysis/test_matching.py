import pytest

from inkledger.errors import InputError
from inkledger.ledger.analysis.matching import matching_lines
from inkledger.ledger.reading.wordings import Wordings


def matches(sought, *cells):
    return matching_lines(Wordings([[cell] for cell in cells]), sought).item()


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


@pytest.mark.parametrize("sought", ["?!", "word " * 13, "x" * 201])
def test_no_words_or_too_many_are_refused(sought):
    with pytest.raises(InputError, match="1 to 12 words"):
        matches(sought, "Textbooks")
