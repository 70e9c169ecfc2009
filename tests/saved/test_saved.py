"""What an earlier release saved opens whole. These files are never made again."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest

import inkledger
from inkledger.budget.model.recipes import CLASSIC, DEFAULT, STARTER
from inkledger.digits.model.recipes import PREDICTORS
from tests.ledger.export.outputs import books_of

HERE = Path(__file__).parent
MODELS = sorted(path.parent for path in HERE.glob("*/*/manifest.json"))


def test_every_recipe_has_a_saved_model():
    recipes = {f"budget-{name}" for name in (STARTER, DEFAULT, *CLASSIC)}
    assert recipes | {f"digits-{name}" for name in PREDICTORS} <= {path.name for path in MODELS}


@pytest.mark.parametrize("folder", MODELS, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_model_predicts_what_it_did(folder):
    expected = json.loads((folder / "expected.json").read_text())
    if "texts" in expected:
        assert (
            inkledger.load_model(folder).predict(expected["inputs"]).tolist() == expected["texts"]
        )
        return
    found = inkledger.load_model(folder).predict_proba(expected["inputs"])
    # Processors round differently.
    np.testing.assert_allclose(found, expected["probabilities"], atol=1e-3)


def test_reviewed_workbook_keeps_its_lines_and_answers(cli, tmp_path):
    cli("classify", HERE / "format-1/reviewed.xlsx", "-o", tmp_path / "again.csv")
    with (tmp_path / "again.csv").open(encoding="utf-8-sig", newline="") as file:
        lines = list(csv.DictReader(file))
    assert [
        (line["Account"], float(line["Amount"]), line["Function (answer)"]) for line in lines
    ] == [
        ("0410", 1200.5, "Library & Media"),
        ("0112", 31000, "Student Transportation"),
        ("0325", -80.25, ""),
    ]


@pytest.mark.parametrize("name", ["reviewed.xlsx", "reviewed.csv"])
def test_classified_file_keeps_its_plan_and_every_kind_of_answer(name):
    """It was written with a year, a role and a chart of the district's own, none repeated here."""
    books = books_of(HERE / "classified-2" / name)
    lines, labelled = books.ledgers[0].lines, books.labelled()
    assert lines["cents", "object", "description"].rows() == [
        (120050, "Textbooks", "Readers"),
        (3100000, "Bus driver salaries", "Route 4"),
        (-8025, "Electricity", "Refund"),
        (64010, "Textbooks", "Atlases"),
    ]
    answers = labelled.answers[0].named(labelled.schema.classes)
    assert [(answer["Function"], len(answer)) for answer in answers] == [
        ("Library & Media", 1),
        ("Student Transportation", 9),
        ("Legal", 1),
    ]
