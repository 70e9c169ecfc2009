import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict, cross_val_score
from sklearn.utils.estimator_checks import parametrize_with_checks
from sklearn.utils.validation import check_is_fitted, validate_data

from inkledger.budget.estimator import BudgetClassifier, budget_pipeline
from inkledger.budget.starter.generate import generate_rows
from inkledger.budget.taxonomy import Schema
from inkledger.errors import InputError
from tests.budget.districts import SHOP, shop_lines


def quick_pipeline():
    """It spends no time choosing its rate."""
    return budget_pipeline(schema=SHOP).set_params(classifier__learning_rate=4.0)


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
    ("names", "message"),
    [(["subject", "Size"], "'subject' is not a label. Did you mean Subject"), ("ab", "none of")],
)
def test_no_answers_are_lost_to_a_wrong_name(names, message):
    X, y = map(pd.DataFrame, shop_lines())
    with pytest.raises(InputError, match=message):
        budget_pipeline(schema=SHOP).fit(X, y.set_axis(list(names), axis=1))


def test_indicators_may_lack_the_classes_that_no_row_has():
    X, y = (pd.DataFrame(each[:60]) for each in shop_lines())
    model = budget_pipeline(schema=SHOP)
    expected = model.fit(X, y).predict_proba(X)
    indicators = pd.get_dummies(y, prefix_sep="__")
    np.testing.assert_array_equal(model.fit(X, indicators).predict_proba(X), expected)


@pytest.mark.parametrize("choice", [{"passes": 0}, {"learning_rate": -1.0}])
def test_senseless_hyperparameters_are_refused(choice):
    with pytest.raises(ValueError, match="passes must be at least 1, and nothing negative"):
        BudgetClassifier(schema=SHOP, **choice).fit(*shop_lines())


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (
            pd.DataFrame({"Titel": ["violin"]}),
            "'Titel' is not a field. Did you mean Title",
        ),
        ([{"Title": "violin"}, {"Title": "kit", "Prize": 3}], r"rows\[1\]: 'Prize'"),
        ([{"Colour": "red"}], "The closest is .* use classify"),
        (np.array([["violin", 3]]), "2 unnamed cells"),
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


FOLDS = KFold(2, shuffle=True, random_state=0)


@pytest.mark.parametrize("form", ["column", "frame", "indicators"])
def test_cross_validation_predicts_in_the_form_of_y(form):
    X, frame = map(pd.DataFrame, shop_lines())
    y = {
        "column": frame["Subject"],
        "frame": frame,
        "indicators": pd.get_dummies(frame, prefix_sep="__")[list(SHOP.columns)],
    }[form]
    model = quick_pipeline()
    assert (cross_val_predict(model, X, y, cv=FOLDS) == y.to_numpy()).mean() > 0.8
    shares = cross_val_predict(model, X, y, cv=FOLDS, method="predict_proba")
    subjects = shares[0] if form == "frame" else shares[:, :3]
    names = SHOP.classes["Subject"] if form == "indicators" else sorted(SHOP.classes["Subject"])
    assert (np.take(names, subjects.argmax(axis=1)) == frame["Subject"]).mean() > 0.8


@pytest.mark.parametrize("label", SHOP.classes)
def test_one_label_is_scored_by_log_loss(label):
    X, y = map(pd.DataFrame, shop_lines())
    model = budget_pipeline(schema=SHOP)
    assert cross_val_score(model, X, y[label], cv=FOLDS, scoring="neg_log_loss").min() > -0.6


def test_one_standard_label_still_has_the_starters_help():
    y = pd.Series(["Food Services", "Legal"], name="Function")
    model = budget_pipeline().fit(["cook", "attorney"], y)
    assert model.classes_.tolist() == y.tolist()
    assert model.predict(["litigation", "milk"]).tolist() == ["Legal", "Food Services"]


@pytest.mark.parametrize("blank", [pd.NA, None, np.nan, np.float32("nan"), ""])
def test_a_partly_labelled_frame_is_fitted_and_scored_on_its_answers(blank):
    X, y = (pd.DataFrame(each, dtype=object) for each in shop_lines())
    y.loc[::3, "Subject"] = X.loc[::7, "Price"] = blank
    y["Size"] = blank
    for answers in (y, y[["Subject"]], y["Subject"], [dict(row) for _, row in y.iterrows()]):
        assert quick_pipeline().fit(X, answers).score(X, answers) > 0.9


class OnArrays(BudgetClassifier):
    """scikit-learn's checks give arrays of numbers, so this writes each number as a word."""

    def fit(self, X, y):
        return super().fit(self._rows(X, reset=True), y)

    def predict(self, X):
        check_is_fitted(self)
        return super().predict(self._rows(X))

    def predict_proba(self, X):
        check_is_fitted(self)
        return super().predict_proba(self._rows(X))

    def _rows(self, X, reset=False):
        bins = np.floor(2 * validate_data(self, X, reset=reset).astype(float)) + 500
        return [{"text": " ".join(f"{n:.0f}x{at}" for at, n in enumerate(row))} for row in bins]

    def __sklearn_tags__(self):
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = True
        return tags


INAPPLICABLE = {
    "check_parameters_default_constructible": "The default schema is frozen, but is no tuple.",
    "check_supervised_y_no_nan": "A blank in y is a line that nobody has labelled yet.",
}


@parametrize_with_checks(
    [OnArrays(schema=Schema(("text",), (), {}), hidden_units=8, passes=4, learning_rate=4.0)],
    expected_failed_checks=lambda estimator: INAPPLICABLE,
    xfail_strict=True,
)
def test_scikit_learns_contract(estimator, check):
    check(estimator)
