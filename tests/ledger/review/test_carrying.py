import pytest

from inkledger.errors import InputError
from tests.ledger.review.labelling import answers_of, labelled, line, predicted, written

ACCOUNTS = ("Dues", "Teacher salaries", "Textbooks")


def year(answers=("", "", ""), accounts=ACCOUNTS, **cells):
    rows = [line(text, name, **cells) for text, name in zip(accounts, answers, strict=True)]
    # A column with one value would be no evidence.
    return [*rows, line("Insurance", **dict.fromkeys(cells, "Other"))]


OLD = year(("Legal", "Enrichment", ""), Fund="100 - GENERAL FUND", Program="Regular programs")
CARRIED = {0: {"Function": "Legal"}, 1: {"Function": "Enrichment"}}


@pytest.mark.parametrize(
    "new",
    [
        year(Fund="GENERAL FUND", Program="Regular programs"),
        year(Fund="Gen. Fund (0100)", Program="Regular Program"),
        year(Program="Regular programs"),
        year(),
        year(Fund="100 - GENERAL FUND", Program="Regular programs", Vendor="Example Inc"),
        year(**{"Paid from": "General fund", "School": "Oak High"}),
        year(accounts=("810 Dues", "111 Salaries, Tchr", "641 Textbooks"), Fund="General Fund"),
    ],
)
def test_answers_carry_when_a_column_is_added_dropped_or_respelt(budget_model, new):
    result = labelled(budget_model, new, earlier=OLD)
    assert answers_of(result) == CARRIED
    assert result.carried == [2]
    assert result.notes[0][0] == "Answers carried from old.csv: 2 of 2."


@pytest.mark.parametrize(
    "new",
    [
        year(Fund="Food service fund", Program="Regular programs"),
        year(accounts=("Robots", "Teacher stipends", "Postage"), Fund="GENERAL FUND"),
    ],
)
def test_answers_do_not_carry_to_other_accounts(budget_model, new):
    result = labelled(budget_model, new, earlier=OLD)
    assert answers_of(result) == {}
    assert "0 of 2. Not carried: 2 with no line here" in result.notes[0][0]


def test_an_answer_does_not_carry_to_the_same_title_under_another_code(budget_model):
    def lines(answer="", **cells):
        return [
            line("Supplies", answer, 900, Function="1000", Object="4300", **cells),
            line("Supplies", "", 20, Function="8100", Object="4300"),
        ]

    options = {"chart": ("california",)}
    result = labelled(budget_model, lines("Legal"), lines(Memo="Spring order"), **options)
    assert predicted(result, at=1) == ["Legal", "Facilities & Maintenance"]


def test_each_answer_that_does_not_carry_has_its_reason(budget_model):
    old = [
        line("Postage", "Legal", Program="Art"),
        line("Dues", "Legal", Program="Art"),
        line("Dues", "Governance", Program="Music"),
        line("Permits", "Legal", Program="Art"),
        line("Gone", "Legal", Program="Art"),
        line("Supplies", "Legal", 5, Program="Art"),
        line("Supplies", "", 9000, Program="Music"),
    ]
    new = [line("POSTAGE"), line("Postage", "", 900), line("Dues"), line("Supplies")]
    new += [line("Permits", "Insurance"), line("Permits", "", 900)]
    result = labelled(budget_model, new, earlier=old)
    assert answers_of(result) == {1: {"Function": "Legal"}, 4: {"Function": "Insurance"}}
    assert [predicted(result)[at] for at in (0, 5)] == ["Legal", "Insurance"]
    assert result.notes[0][0] == (
        "Answers carried from old.csv: 1 of 6. Not carried: 1 with no line here that says the "
        "same; 1 already answered here; 2 that disagree about lines that say the same; 1 that "
        "only a column missing here tells from other lines."
    )


def test_a_reviewed_file_and_its_unreviewed_twin_get_the_same_classes(budget_model):
    result = labelled(budget_model, OLD, year(Fund="General Fund"))
    assert predicted(result, at=0) == predicted(result, at=1)
    assert len(result.answers[1]) == 0


def test_an_earlier_file_without_answers_is_refused(budget_model):
    with pytest.raises(InputError, match="holds no answers"):
        labelled(budget_model, year(), earlier=year())


def test_a_classified_file_gets_the_same_classes_without_the_earlier_one(budget_model):
    old = [line(f"Zorblat {side}", "Legal") for side in ("north", "south", "east")]
    old += [line("Dues and fees", "Governance"), line("Fees for buses", Memo="Spring")]
    new = [line(text) for text in ("Zorblat west", "Dues and fees", "Bank fees", "Textbooks")]
    first = labelled(budget_model, new, earlier=old)
    again = labelled(budget_model, written(first))
    assert first.carried == [1]
    assert again.classes.tolist() == first.classes.tolist()
    assert again.probabilities.tolist() == first.probabilities.tolist()
