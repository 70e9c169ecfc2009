"""The starter as a predictor, with its explanations and its count of unknown words."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkledger.budget.model.drift import predict_with_unknown_share
from inkledger.budget.model.explain import explain
from inkledger.budget.starter.generate import generate_rows
from inkledger.budget.starter.vocabulary import load_vocabulary
from tests.budget.districts import assert_sound, chance, likeliest

NUMBERS = st.none() | st.floats(allow_nan=False, allow_infinity=False) | st.integers(-(10**30))
ROWS = st.fixed_dictionaries(
    {}, optional={"text": st.none() | st.text(), "Text_1": st.text(), "Total": NUMBERS}
)


@pytest.mark.parametrize("field", ["text", "Object_Description", "Location_Description"])
@pytest.mark.parametrize(
    ("wording", "function"),
    [
        ("Textbooks", "Instructional Materials & Supplies"),
        ("Bus driver", "Student Transportation"),
        ("Substitute teacher", "Substitute Compensation"),
    ],
)
def test_plain_lines_need_no_training(budget_model, field, wording, function):
    assert likeliest(budget_model, {field: wording}, "Function") == function


def test_joined_columns_are_read_as_separate_fields(budget_model):
    cells = ["Salaries", "School Nurse", "General Fund"]
    rows = [
        dict(zip(("Text_2", "Text_3", "Text_4"), cells, strict=True)),
        {"text": " | ".join(cells)},
    ]
    np.testing.assert_allclose(*budget_model.predict_proba(rows), rtol=1e-4)


@given(st.lists(ROWS, max_size=4))
def test_any_row_gets_sound_probabilities(budget_model, rows):
    assert_sound(budget_model.schema, budget_model.predict_proba(rows))


def test_a_row_gets_the_same_answer_in_any_batch(budget_model):
    rows, _ = generate_rows(600, seed=3)
    alone = np.vstack([budget_model.predict_proba([row]) for row in rows])
    np.testing.assert_array_equal(budget_model.predict_proba(rows), alone)


def test_a_line_that_is_not_operating_has_no_other_label(budget_model):
    row = {"text": "Principal on bonds | Debt service fund"}
    outside = chance(budget_model, row, "Operating_Status__Non-Operating")
    assert outside > 0.7
    assert chance(budget_model, row, "Position_Type__NO_LABEL") >= outside


@pytest.mark.parametrize("padding", [0, 200])
def test_removing_the_top_word_lowers_the_probability(budget_model, padding):
    rest = " ".join(["General", "Fund", *(f"q{number}z" for number in range(padding))])
    rows = [{"text": "Custodian", "Text_1": rest}]
    (explanation,) = explain(budget_model, rows, budget_model.predict_proba(rows))
    word, weight = explanation["Function"][0]
    column = "Function__Facilities & Maintenance"
    assert (word, weight > 0) == ("custodian", True)
    assert chance(budget_model, {"Text_1": rest}, column) < chance(budget_model, rows[0], column)


def test_a_long_row_is_explained_by_its_telling_words(budget_model):
    idle = " ".join(load_vocabulary().phrases["month"] + load_vocabulary().phrases["syllable"])
    rows = [{"text": f"{idle} " * 30, "Object_Description": "Electricity"}] * 2
    first, second = explain(budget_model, rows, budget_model.predict_proba(rows))
    assert first == second
    assert first["Function"][0][0] == "electricity"


@pytest.mark.parametrize("row", [{"Total": 5.0}, {"text": "xqzt blorf"}, {"text": "xqzt " * 999}])
def test_a_row_without_known_words_has_nothing_to_explain(budget_model, row):
    rows = [row]
    (explanation,) = explain(budget_model, rows, budget_model.predict_proba(rows))
    assert explanation == {label: [] for label in budget_model.schema.classes}


def test_unknown_words_are_counted(budget_model):
    rows = [{"text": "teacher salary"}, {"text": "teacher xqzzv"}, {"text": "xqzzv"}, {}]
    probabilities, unknown = predict_with_unknown_share(budget_model, rows)
    np.testing.assert_array_equal(probabilities, budget_model.predict_proba(rows))
    assert unknown.tolist() == [0, 0.5, 1, 0]


def test_serving_and_adapting_import_no_scikit_learn():
    program = (
        "import sys, inkledger.ledger.review.labelling;"
        "from inkledger.budget.model import drift, explain, recipes;"
        "sys.exit('sklearn' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
