from pathlib import Path

import numpy as np
import pytest

from inkledger.budget.convention import Conventional, knows_a_word
from inkledger.budget.roles import row_of
from inkledger.catalog import open_model
from inkledger.kinds import BUDGET

SAVED = sorted((Path(__file__).parents[1] / "saved").glob("*/budget-*"))


def chances(model, **line):
    probabilities = Conventional(model).predict_proba([row_of(model.schema, line)])[0]
    return dict(zip(model.schema.columns, probabilities, strict=True))


def test_an_ordinary_line_is_not_spread_over_habits(budget_model):
    found = chances(budget_model, object="Textbooks", fund="Title I", place="Elm High")
    for column in (
        "Pre_K__Non PreK",
        "Position_Type__Non-Position",
        "Operating_Status__PreK-12 Operating",
    ):
        assert found[column] > 0.95


def test_pay_has_a_position(budget_model):
    found = chances(budget_model, object="Salaries", function="Technology")
    assert found["Position_Type__Non-Position"] < 0.05


def test_debt_stays_outside_operations(budget_model):
    found = chances(budget_model, object="Bond interest", fund="Debt service")
    assert min(found["Operating_Status__Non-Operating"], found["Function__NO_LABEL"]) > 0.95


@pytest.mark.parametrize("folder", SAVED, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_any_saved_model_gives_probabilities(folder):
    model = open_model(BUDGET, folder).predictor
    rows = [row_of(model.schema, {"object": "Salaries", "job": "Teacher"}), {}]
    found = Conventional(model).predict_proba(rows)
    assert (found > 0).all()
    np.testing.assert_allclose(np.add.reduceat(found, model.edges[:-1], axis=1), 1, atol=1e-4)
    assert not knows_a_word(model, rows)[1]


def test_a_line_of_strange_words_says_so(budget_model):
    lines = [
        {"description": "Xyzzy plugh 2024 a", "place": "Lincoln High"},
        {},
        {"description": "Xyzzy textbooks"},
        {"place": "Transportation"},
        {"vendor": "Xyzzy Inc"},
        {"vendor": "Sysco"},
    ]
    rows = [row_of(budget_model.schema, line) for line in lines]
    assert knows_a_word(budget_model, rows).tolist() == [False, False, True, True, False, True]
