import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler

from inkledger.budget.hyperparameters import Hyperparameters
from inkledger.budget.model.recipes import CLASSIC, restore
from inkledger.budget.model.targets import targets_of
from inkledger.budget.starter.generate import generate_rows
from inkledger.budget.taxonomy import CLASSES, STANDARD, Schema
from inkledger.budget.training.evaluation import TrainingSet
from inkledger.budget.training.metrics import Scores
from inkledger.budget.training.train import train
from inkledger.errors import InputError, ModelError
from inkledger.store.version import read_version, write_version
from tests.budget.districts import SHOP, assert_sound, chance, fitted, likeliest, shop_lines

RECIPES = ("default", *CLASSIC)


def loss(model, rows, answers):
    scores = Scores(model.schema, model.predict_proba(rows), targets_of(model.schema, answers))
    return scores.summary()["log_loss"]


@pytest.mark.parametrize("recipe", RECIPES)
def test_a_recipe_learns_and_comes_back_from_disk(recipe, tmp_path):
    rows, answers = shop_lines()
    trained = train(recipe, TrainingSet(SHOP, rows, targets_of(SHOP, answers), None), "a shop")
    write_version(tmp_path / "v1", "budget", trained)
    model = restore(recipe, read_version(tmp_path / "v1")[1])

    odd = [{}, {"Title": "?"}, {"Title": "new", "Price": 1e308}, {"Price": -1e308}]
    assert_sound(SHOP, model.predict_proba(rows + odd))
    again = fitted(recipe, rows, answers, SHOP)
    np.testing.assert_array_equal(model.predict_proba(rows), again.predict_proba(rows))
    assert likeliest(model, {"Title": "piano kit", "Price": 880.0}, "Size") == "Big"
    assert trained.scores["accuracy"] > (0.55 if recipe == "numeric" else 0.85)


@pytest.mark.parametrize("recipe", RECIPES)
@pytest.mark.parametrize("count", [1, 2, 20])
def test_few_rows_with_few_labels_give_sound_probabilities(budget_model, recipe, count):
    rows, answers = generate_rows(count, seed=1)
    some = [{"Function": answer["Function"]} for answer in answers]
    model = fitted(recipe, rows, some, starter=budget_model)
    assert_sound(STANDARD, model.predict_proba([*generate_rows(30, seed=2)[0], {}]))


def test_twenty_rows_do_not_spoil_the_starter(budget_model):
    model = fitted("default", *generate_rows(20, seed=1), starter=budget_model)
    unseen = generate_rows(1000, seed=2)
    assert loss(model, *unseen) < 1.05 * loss(budget_model, *unseen)


@pytest.mark.parametrize(("title", "subject"), [("合唱谱", "Music"), ("ФИЗИКА 7", "Science")])
def test_own_labels_in_any_script(title, subject):
    assert likeliest(fitted("default", *shop_lines(), SHOP), {"Title": title}, "Subject") == subject


def test_a_row_without_words_gets_the_class_frequencies():
    rows, answers = shop_lines()
    model = fitted("default", rows[:45], answers[:45], SHOP)
    shares = model.predict_proba([{"Title": " - "}])[0, SHOP.slices["Subject"]]
    np.testing.assert_allclose(shares, [2 / 3, 1 / 3, 0], atol=0.01)
    assert shares.min() > 0


def test_numbers_decide_rows_without_words_where_training_had_such_rows():
    rows, answers = shop_lines()
    rows = [row | {"Title": ""} if at % 3 else row for at, row in enumerate(rows)]
    model = fitted("default", rows, answers, SHOP)
    assert chance(model, {"Price": 7.5}, "Size__Small") > 0.85
    assert chance(model, {"Price": 880.0}, "Size__Big") > 0.85


def test_numbers_alone_are_enough():
    model = fitted("default", *shop_lines(), Schema((), ("Price",), {"Size": ("Big", "Small")}))
    assert chance(model, {"Price": 7.5}, "Size__Small") > 0.9


def test_some_standard_labels_on_other_columns_keep_the_starter(budget_model):
    schema = Schema(("Account",), (), {"Function": CLASSES["Function"]})
    rows, answers = [{"Account": "Textbooks"}], [{"Function": "Library & Media"}]
    model = fitted("default", rows, answers, schema, budget_model)
    assert likeliest(model, rows[0], "Function") == "Library & Media"
    assert likeliest(model, {"Account": "Bus driver"}, "Function") == "Student Transportation"


@pytest.mark.parametrize("blank_rows", [0, 20])
def test_a_habit_is_trusted_at_home_and_not_abroad(budget_model, blank_rows):
    jobs = ["Teacher", "Custodian", "Secretary", "Nurse", "Bus driver"]
    rows = [
        {"Text_1": job, "Text_2": f"Kestrel site {site}", "Text_3": "Fund 41", "Text_4": "Payroll"}
        for job in jobs
        for site in range(12)
    ]
    rows += [{}] * blank_rows
    model = fitted("default", rows, [{"Student_Type": "Gifted"}] * len(rows), starter=budget_model)
    abroad = {"Job_Title_Description": "Teacher", "Fund_Description": "General Fund"}
    assert chance(model, rows[0] | {"Text_1": "Librarian"}, "Student_Type__Gifted") > 0.5
    assert chance(model, rows[0], "Student_Type__Gifted") > 0.9
    assert chance(model, abroad, "Student_Type__Gifted") < 0.1


@pytest.mark.parametrize(
    ("recipe", "steps", "tolerance"),
    [
        (
            "classic",
            [MaxAbsScaler(), OneVsRestClassifier(LogisticRegression(solver="liblinear"))],
            1e-4,
        ),
        (
            "forest",
            [RandomForestClassifier(Hyperparameters.trees, random_state=0)],
            0.02,
        ),
    ],
)
def test_the_arrays_predict_as_scikit_learn_does(recipe, steps, tolerance):
    rows, answers = (part[:18] + part[30:48] + part[60:78] for part in shop_lines())
    schema = Schema(("Title",), (), {"Subject": tuple(sorted(SHOP.classes["Subject"]))})
    plain = make_pipeline(CountVectorizer(ngram_range=(1, 2)), *steps)
    plain.fit([row["Title"] for row in rows], [answer["Subject"] for answer in answers])
    titles = ["piano kit", "tennis and chemistry", "unheard of"]
    ours = fitted(recipe, rows, answers, schema).predict_proba([{"Title": t} for t in titles])
    np.testing.assert_allclose(ours, plain.predict_proba(titles), atol=tolerance)


def test_a_misspelt_class_names_the_closest():
    with pytest.raises(InputError, match=r"Row 0 has 'Legl' under Function.*'Legal'"):
        targets_of(STANDARD, [{"Function": "Legl"}])


def test_a_recipe_from_a_later_release_is_refused():
    with pytest.raises(ModelError, match="no budget recipe 'future'"):
        restore("future", {})
