"""The classic recipes, as scikit-learn pipelines, and the real data that they are fitted on."""

import csv
import zipfile
from pathlib import Path

import joblib
import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer, MaxAbsScaler

from inkledger.budget.taxonomy import CLASSES, NUMERIC_FIELDS, TEXT_FIELDS

DIGITS = Path("digits/digits.zip")
TRAINING_ROWS = Path("budget/TrainingData.csv")
ALL_ROWS = Path("budget/labelled_4050.csv")


def read_bitmaps(data, folder=""):
    """Each bitmap as 1,024 integers, and the labels."""
    with zipfile.ZipFile(data / DIGITS) as archive:
        names = [name for name in archive.namelist() if folder in name and name.endswith(".txt")]
        images = [list(map(int, "".join(archive.read(name).decode().split()))) for name in names]
    return images, [int(Path(name).name[0]) for name in names]


def read_rows(path):
    """Each line as a request would carry it, and its 104 classes as ones and zeros."""
    with path.open(newline="", encoding="utf-8") as file:
        lines = list(csv.DictReader(file))
    rows = [
        {field: line[field] for field in TEXT_FIELDS if line.get(field)}
        | {field: float(line[field]) for field in NUMERIC_FIELDS if line[field]}
        for line in lines
    ]
    classes = [(label, name) for label, names in CLASSES.items() for name in names]
    return rows, [[int(line[label] == name) for label, name in classes] for line in lines]


def words_of(rows):
    return [" ".join(row.get(field, "") for field in TEXT_FIELDS) for row in rows]


def numbers_of(rows):
    return np.array([[row.get(field, np.nan) for field in NUMERIC_FIELDS] for row in rows])


def fit(data, folder):
    images, labels = read_bitmaps(data, "trainingDigits")
    digits = KNeighborsClassifier(3).fit(np.array(images, dtype=np.float32), labels)
    budget = make_pipeline(
        make_union(
            make_pipeline(FunctionTransformer(numbers_of), SimpleImputer()),
            make_pipeline(FunctionTransformer(words_of), CountVectorizer(ngram_range=(1, 2))),
        ),
        MaxAbsScaler(),
        OneVsRestClassifier(LogisticRegression(solver="liblinear")),
    ).fit(*read_rows(data / TRAINING_ROWS))
    joblib.dump(digits, folder / "digits.joblib")
    joblib.dump(budget, folder / "budget.joblib")
