from pathlib import Path

import numpy as np
import pytest

from inkledger.budget.starter.generate import generate_rows
from inkledger.budget.taxonomy import CLASSES, STATUS, USE_OF_FUNCTION
from inkledger.catalog import open_model
from inkledger.kinds import BUDGET
from inkledger.ledger.review.agreement import PAY, PURCHASES, Agreement
from scripts.bench import label_accuracy
from tests.budget.districts import SHOP, fitted, shop_lines
from tests.ledger.ledgers import LEDGER
from tests.ledger.review.labelling import (
    CASES,
    confidence,
    dollars,
    labelled,
    line,
    predicted,
    written,
)

TEACHERS, BOOKS = "Teacher Compensation", "Instructional Materials & Supplies"
SAVED = sorted((Path(__file__).parents[2] / "saved").glob("*/budget-*"))


def test_codes_alone_label_a_file(budget_model):
    result = labelled(budget_model, CASES / "codes_only.csv")
    assert dollars(result, "Base Salary/Compensation", "Object_Type") == 500_210.10 + 61_320.18
    assert predicted(result)[:3] == [TEACHERS, TEACHERS, BOOKS]
    assert dollars(result, BOOKS) == 12_040.77
    assert confidence(result, "Use") == [1, 1, 1, 1]
    assert all(row["Labelled by"].startswith("code") for row in written(result))


def test_a_schools_name_changes_nothing(budget_model):
    result = labelled(budget_model, CASES / "school_names.csv")
    assert len(set(result.of_line[0][:3])) == 1
    assert predicted(result) == [TEACHERS] * 3 + ["Facilities & Maintenance"]


def test_a_voided_order_leaves_nothing(budget_model):
    result = labelled(budget_model, CASES / "void.csv")
    assert predicted(result)[:2] == [BOOKS, BOOKS]
    assert dollars(result, BOOKS) == 0


def test_a_high_schools_departments_are_teachers(budget_model):
    result = labelled(budget_model, CASES / "departments.csv")
    is_hill = result.ledgers[0].cells["School"] == "Hill High"
    assert dollars(result, TEACHERS, where=is_hill) == 2_202_075
    assert dollars(result, TEACHERS, where=~is_hill) == 1_595_960


def test_vendors_draw_no_salaries(budget_model):
    assert predicted(labelled(budget_model, CASES / "vendors.csv"), "Object_Type") == [
        "Non-Operating",
        "Benefits",
        "Contracted Services",
        "Equipment & Equipment Lease",
        "Contracted Services",
    ]


def test_one_wording_has_one_set_of_labels_in_every_file(budget_model):
    one = [
        line("Misc. fees", amount=amount, FTE=fte) for amount, fte in ((9e6, 1), (-5, 0), (0, 0))
    ]
    result = labelled(budget_model, one, [line("MISC FEES", amount=3)])
    assert len(set(np.concatenate(result.of_line))) == 1


def test_an_answer_beats_the_code_and_the_code_beats_the_words(budget_model):
    rows = [line("Classroom teacher salary", Function="8100", Object="2200")] * 2
    coded = labelled(budget_model, rows, chart=("california",))
    assert predicted(coded, "Use") == ["O&M", "O&M"]
    answers = [{0: {"Function": "Legal"}}]
    answered = labelled(budget_model, rows, chart=("california",), answers=answers)
    assert predicted(answered, "Use") == ["Business Services"] * 2
    assert predicted(answered, "Object_Type") == ["Base Salary/Compensation"] * 2


def test_a_lines_codes_beat_the_name_of_its_fund(budget_model):
    funds = ("2023 Bond Building Fund", "General Fund")
    rows = [line("Computers", Fund=fund, Function="1000", Object="4400") for fund in funds]
    result = labelled(budget_model, rows, chart=("california",))
    assert predicted(result, "Use") == ["Instruction", "Instruction"]


def test_a_code_that_a_spreadsheet_took_the_zeros_from_is_the_same_code(budget_model):
    files = [
        [line("Dues", Function="2100", Object="5300", Goal=goal) for goal in (plain, "1110")]
        for plain in ("0000", "0")
    ]
    result = labelled(budget_model, *files, chart=("california",))
    assert "program_code" in result.ledgers[0].lines
    assert result.of_line[0].tolist() == result.of_line[1].tolist()


def test_a_line_with_no_known_word_says_so(budget_model):
    result = labelled(budget_model, [line("Qzxv vvkj", amount=70), line("Teacher salaries")])
    assert predicted(result) == ["NO_LABEL", TEACHERS]
    assert [row["Labelled by"] for row in written(result)] == ["no known word", "model"]
    assert confidence(result)[0] < 0.5
    assert "no word that the model knows: 1, adding up to 70.00" in result.notes[0][0]


def test_a_lines_classes_agree_whatever_its_words(budget_model):
    random = np.random.default_rng(0)
    texts = [text for row in generate_rows(300, 1)[0] for text in row.values() if type(text) is str]
    rows = [
        line(random.choice(texts), Job=random.choice(texts), Function=random.choice(texts))
        for _ in range(400)
    ]
    result = labelled(
        budget_model, rows, text=("Account", "Job", "Function"), role=("Account=object",)
    )
    for row in written(result):
        of = {label: row[f"{label} (predicted)"] for label in CLASSES}
        assert of["Use"] == USE_OF_FUNCTION[of["Function"]]
        assert of["Function"] != TEACHERS or of["Object_Type"] in PAY
        assert of["Object_Type"] not in PURCHASES or of["Position_Type"] == "Non-Position"
        assert (
            of["Object_Type"] != "Base Salary/Compensation" or of["Position_Type"] != "Non-Position"
        )
        assert of.pop(STATUS) == "PreK-12 Operating" or set(of.values()) == {"NO_LABEL"}


def test_any_chances_end_in_classes_that_can_go_together(budget_model):
    agreement = Agreement(budget_model.schema)
    chances = np.random.default_rng(0).random((2000, len(agreement.label_of)), np.float32)
    columns = agreement.choose(chances, chances >= 0) + agreement.starts
    assert agreement.compatible[columns[:, :, None], columns[:, None, :]].all()


def test_supplies_bought_for_a_teacher_are_not_the_teachers_pay(budget_model):
    result = labelled(budget_model, [line("General supplies", Job="Teacher, Elementary")])
    assert predicted(result) == [BOOKS]
    assert predicted(result, "Position_Type") == ["Non-Position"]


def test_benefits_are_a_teachers_only_where_a_job_a_code_or_the_words_say_so(budget_model):
    rows = [line("Health insurance", Job=job) for job in ("", "Teacher")]
    rows.append(line("Teachers' health insurance"))
    assert predicted(labelled(budget_model, rows)) == ["Other Compensation", TEACHERS, TEACHERS]
    coded = [line("Health insurance", Function="1000", Object="3401")]
    assert predicted(labelled(budget_model, coded, chart=("california",))) == [TEACHERS]


def test_an_ordinary_line_has_a_class_under_every_label(budget_model):
    result = labelled(budget_model, [line("Teacher salaries", Fund="Title I grant")])
    assert predicted(result, STATUS) == ["PreK-12 Operating"]
    assert predicted(result, "Pre_K") == ["Non PreK"]


def test_a_model_reads_its_own_fields_and_gives_its_own_labels():
    rows, answers = shop_lines()
    model = fitted("default", rows, answers, SHOP)
    given = [{field: row[field] for field in SHOP.text if field in row} for row in rows[::30]]
    result = labelled(model, [row | {"Amount": 10} for row in given])
    assert predicted(result, "Subject") == [answer["Subject"] for answer in answers[::30]]


@pytest.mark.parametrize("folder", SAVED, ids=lambda path: path.name)
def test_every_saved_model_labels_a_ledger_and_takes_an_answer(folder):
    model = open_model(BUDGET, folder).predictor
    label, names = next(iter(model.schema.classes.items()))
    result = labelled(model, LEDGER, answers=[{0: {label: names[1]}}])
    assert predicted(result, label)[0] == names[1]
    assert np.allclose(result.probabilities.sum(axis=1), len(model.schema.classes), atol=1e-3)


def test_real_files_agree_with_their_codes(data, budget_model):
    ledger = label_accuracy.read(data / "districts" / "petersburg_2019.csv")
    assert max(label_accuracy.contradicted(ledger, ledger, budget_model).values()) < 0.01
    hidden = label_accuracy.contradicted(ledger, label_accuracy.without_codes(ledger), budget_model)
    assert 0 < hidden["Object_Type"] < 0.1
