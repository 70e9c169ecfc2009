"""Small invented districts, and how the tests read a prediction."""

import csv
import itertools

import numpy as np

from inkledger.budget.learning.recipes import Recipe
from inkledger.budget.model.features import Lines
from inkledger.budget.model.targets import targets_of
from inkledger.budget.taxonomy import STANDARD, Schema

SUBJECTS = {
    "Science": ["chemistry", "biology", "physics", "化学实验", "физика"],
    "Music": ["violin", "choir", "piano", "音乐合唱", "скрипка"],
    "Sport": ["soccer", "tennis", "swimming", "足球训练", "футбол"],
}
SHOP = Schema(("Title",), ("Price",), {"Subject": tuple(SUBJECTS), "Size": ("Big", "Small")})


def shop_lines():
    """Titles whose subject is in their words, and whose size is in their price alone."""
    rows, answers = [], []
    for subject, names in SUBJECTS.items():
        for name, thing, price in itertools.product(names, ["book", "kit", "guide"], [6, 900]):
            rows.append({"Title": f"{name} {thing}", "Price": float(price + len(rows) % 3)})
            answers.append({"Subject": subject, "Size": "Big" if price > 100 else "Small"})
    return rows, answers


def fitted(recipe, rows, answers, schema=STANDARD, starter=None):
    return Recipe(recipe).fit(Lines(schema, rows), targets_of(schema, answers), lambda: starter)


def chance(model, row, column):
    return float(model.predict_proba([row])[0, model.schema.columns.index(column)])


def likeliest(model, row, label):
    shares = model.predict_proba([row])[0, model.schema.slices[label]]
    return model.schema.classes[label][shares.argmax()]


def assert_sound(schema, probabilities):
    assert (probabilities > 0).all()
    for part in schema.slices.values():
        np.testing.assert_allclose(probabilities[:, part].sum(axis=1), 1, atol=1e-5)


def write_csv(path, rows, answers, fields=None):
    records = [row | answer for row, answer in zip(rows, answers, strict=True)]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, fields or {name: None for each in records for name in each})
        writer.writeheader()
        writer.writerows(records)
    return path
