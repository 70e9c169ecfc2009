import pytest

from inkledger.budget.taxonomy import CLASSES
from inkledger.errors import InputError
from inkledger.ledger.added_columns import FINGERPRINT
from inkledger.ledger.review.answers import sign_of
from tests.ledger.review.labelling import (
    answers_of,
    confidence,
    labelled,
    line,
    predicted,
    written,
)


@pytest.fixture(scope="module")
def classified(budget_model):
    rows = [line("Textbooks"), line("Electricity", amount=75), line("Bus fuel", amount=30)]
    return written(labelled(budget_model, rows))


def edited(rows, **cells):
    return [rows[0] | cells, *rows[1:]]


def test_predictions_that_come_back_are_neither_answers_nor_evidence(budget_model, classified):
    result = labelled(budget_model, classified[::-1])
    assert (answers_of(result), result.notes) == ({}, [[]])
    assert predicted(result)[::-1] == [row["Function (predicted)"] for row in classified]


@pytest.mark.parametrize("mark", ["x", "OK", "Yes.", "✓", "✔️", "TRUE", "done"])
def test_a_mark_accepts_the_predictions_that_have_no_answer(budget_model, classified, mark):
    rows = edited(classified, **{"Reviewed": mark, "Sharing (answer)": "shared services"})
    expected = {label: rows[0][f"{label} (predicted)"] for label in CLASSES}
    result = labelled(budget_model, rows)
    assert answers_of(result) == {0: expected | {"Sharing": "Shared Services"}}
    assert written(result)[0]["Reviewed"] == mark


def test_an_unclear_mark_is_named_and_kept(budget_model, classified):
    result = labelled(budget_model, edited(classified, Reviewed="ask Pat"))
    assert answers_of(result) == {}
    assert "'ask Pat'" in result.notes[0][0]
    assert "row 2" in result.notes[0][0]
    assert written(result)[0]["Reviewed"] == "ask Pat"


def test_a_correction_typed_over_a_prediction_is_an_answer(budget_model, classified):
    result = labelled(budget_model, edited(classified, **{"Function (predicted)": "legal"})[::-1])
    assert answers_of(result) == {2: {"Function": "Legal"}}
    assert written(result)[2]["Function (answer)"] == "Legal"


def test_a_correction_beside_another_answer_is_refused(budget_model, classified):
    rows = edited(classified, **{"Function (predicted)": "Legal", "Function (answer)": "Insurance"})
    with pytest.raises(InputError, match=r"row 2.*'Legal'.*'Insurance'"):
        labelled(budget_model, rows)


def test_no_two_standard_classes_share_a_sign():
    signs = [sign_of(label, name) for label, names in CLASSES.items() for name in names]
    assert len(set(signs)) == len(signs)


@pytest.mark.parametrize(
    "lose", [lambda row: row.pop(FINGERPRINT), lambda row: row.update({FINGERPRINT: ""})]
)
def test_without_a_fingerprint_a_changed_prediction_is_named(budget_model, classified, lose):
    rows = edited([dict(row) for row in classified], **{"Function (predicted)": "Legal"})
    for row in rows:
        lose(row)
    result = labelled(budget_model, rows)
    assert answers_of(result) == {}
    assert "differ from today's classes: 1" in result.notes[0][0]


@pytest.mark.parametrize("part", ["answer", "predicted"])
def test_a_misspelt_class_names_its_cell_and_the_closest(budget_model, classified, part):
    with pytest.raises(InputError, match=r"row 2.*closest is 'Utilities'"):
        labelled(budget_model, edited(classified, **{f"Function ({part})": "Utilites"}))


def test_answers_under_a_label_that_the_model_lacks_are_named(budget_model, classified):
    rows = edited(classified, **{"Kind (predicted)": "", "Kind (answer)": "Food"})
    assert "'Kind (answer)' were not used" in labelled(budget_model, rows).notes[0][0]


def test_an_answer_settles_its_wording_in_every_file(budget_model):
    one = [line("Textbooks", "Legal", School="Oak High"), line("TEXTBOOKS", School="Elm High")]
    result = labelled(budget_model, one, [line("textbooks", amount=-4, School="Ash Academy")])
    assert predicted(result) + predicted(result, at=1) == ["Legal"] * 3
    assert confidence(result) == confidence(result, "Use") == [1, 1]
    assert list(answers_of(result)) == [0]


def test_contrary_answers_are_kept_and_most_of_them_decide_the_rest(budget_model):
    names = ["Legal", "Insurance", "Legal", ""]
    result = labelled(budget_model, [line("Fees", name) for name in names])
    assert predicted(result) == ["Legal", "Insurance", "Legal", "Legal"]
    assert confidence(result) == pytest.approx([1, 1, 1, 2 / 3], abs=1e-3)


def test_answers_that_break_the_convention_are_kept(budget_model):
    answer = {"Function": "Facilities Planning", "Operating_Status": "Non-Operating"}
    result = labelled(budget_model, [line("Architects")], answers=[{0: answer}])
    assert {label: predicted(result, label)[0] for label in answer} == answer


def test_a_class_makes_a_line_operating(budget_model):
    rows = [line("Principal on bonds", "Legal", Fund="Debt service fund")]
    assert predicted(labelled(budget_model, rows), "Operating_Status") == ["PreK-12 Operating"]


def test_an_answer_about_a_line_with_no_words_is_its_own(budget_model):
    rows = [line("", "Legal", 5, Date="2024-01-02"), line("", "", 7, Date="2024-01-03")]
    result = labelled(budget_model, [*rows, line("Textbooks", Date="2024-01-04")])
    assert predicted(result)[:2] == ["Legal", "NO_LABEL"]


def test_answers_teach_lines_with_other_wordings(budget_model):
    rows = [line(f"Zorblat {text}", "Legal") for text in ("north", "south", "east", "west")]
    rows += [line("Zorblat qqv"), line("Electricity"), line("Teacher salaries")]
    assert predicted(labelled(budget_model, rows))[4:] == [
        "Legal",
        "Utilities",
        "Teacher Compensation",
    ]
    assert predicted(labelled(budget_model, rows[4:]))[0] != "Legal"


def test_answers_about_one_job_do_not_spread_through_what_all_lines_share(budget_model):
    def post(job, answer=""):
        return line("Salaries", answer, Job=job, Fund="General Fund", School="Oak Elementary")

    rows = [post(f"Custodian {grade}", "Security & Safety") for grade in range(15)]
    rows += [post(f"Aide {grade}") for grade in range(30)]
    result = labelled(budget_model, [*rows, post("Night custodian"), post("Teacher Gr 3")])
    assert predicted(result)[-2:] == ["Security & Safety", "Teacher Compensation"]
    assert confidence(result)[-1] > 0.7


def test_a_few_answers_show_a_districts_habit(budget_model):
    texts = ("Textbooks", "Electricity", "Teacher salaries", "Bus fuel", "Legal fees", "Postage")
    answers = [{at: {"Pre_K": "NO_LABEL"} for at in range(5)}]
    result = labelled(budget_model, [line(text) for text in texts], answers=answers)
    assert predicted(result, "Pre_K")[-1] == "NO_LABEL"
