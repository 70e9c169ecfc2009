import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, KFold

from inkledger.budget.estimator import budget_pipeline
from inkledger.budget.starter.generate import generate_rows
from inkledger.errors import InputError
from tests.budget.districts import SHOP, shop_lines


def test_a_grid_search_chooses_among_recipes():
    grid = {"classifier__recipe": ["numeric", "default"]}
    search = GridSearchCV(
        budget_pipeline(schema=SHOP), grid, cv=KFold(2, shuffle=True, random_state=0)
    )
    search.fit(*map(pd.DataFrame, shop_lines()))
    assert search.best_params_ == {"classifier__recipe": "default"}
    assert search.predict([{"Title": "violin kit", "Price": 7}]).tolist() == [["Music", "Small"]]


def test_frames_mappings_and_strings_are_the_same_rows(budget_model):
    model = clone(budget_pipeline(starter=budget_model)).fit(*generate_rows(20, seed=0))
    rows = [{"text": "Textbooks", "Text_1": "41", "Total": 5}, {"text": "Bus driver"}]
    frame = pd.DataFrame(
        {"text": ["Textbooks", "Bus driver"], "Text_1": [41, None], "Total": [5, None]}
    )
    expected = model.predict_proba(rows)
    np.testing.assert_array_equal(model.predict_proba(frame), expected)
    np.testing.assert_array_equal(model.predict_proba(frame.convert_dtypes()), expected)
    np.testing.assert_array_equal(model.predict_proba(["Bus driver"]), expected[1:])
    assert model.classes_[0] == "Function__Aides Compensation"


def test_mistakes_are_named():
    rows, answers = shop_lines()
    model = budget_pipeline(schema=SHOP)
    with pytest.raises(NotFittedError):
        model.predict_proba(rows)
    with pytest.raises(InputError, match="90 rows but 3 answers"):
        model.fit(rows, answers[:3])
    with pytest.raises(InputError, match=r"Price in rows\[0\] is 'cheap', not a number"):
        model.fit([{"Price": "cheap"}], answers[:1])


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (
            pd.DataFrame({"Titel": ["violin"]}),
            "'Titel' is not a field. Did you mean Title",
        ),
        ([{"Title": "violin"}, {"Title": "kit", "Prize": 3}], r"rows\[1\]: 'Prize'"),
        ("violin", "a list of rows"),
        ({"Title": "violin"}, "a list of rows"),
    ],
)
def test_wrong_input_is_refused_and_not_guessed_at(rows, message):
    model = budget_pipeline(schema=SHOP).fit(*shop_lines())
    assert model.predict([{"id": 7, "Title": "violin", "Subject": "Sport"}])[0, 0] == "Music"
    with pytest.raises(InputError, match=message):
        model.predict(rows)


@pytest.mark.parametrize(
    ("recipe", "choice"),
    [("default", {"passes": 1}), ("classic", {"C": 0.01}), ("forest", {"trees": 2})],
)
def test_hyperparameters_reach_the_fit(recipe, choice):
    rows, answers = shop_lines()
    usual, changed = (budget_pipeline(recipe, SHOP) for _ in range(2))
    changed[-1].set_params(**choice)
    first, second = (model.fit(rows, answers).predict_proba(rows) for model in (usual, changed))
    assert not np.allclose(first, second)
