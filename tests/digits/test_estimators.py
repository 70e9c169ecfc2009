import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.neighbors import NearestNeighbors
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from inkledger.digits.drawing import draw_digits
from inkledger.digits.estimators import ClassicClassifier, NeighbourClassifier
from inkledger.digits.training.variants import vary
from inkledger.errors import InputError
from tests.samples import drawing


@pytest.fixture(scope="module")
def drawn():
    tiles, labels = draw_digits(300, np.random.default_rng(5))
    return (tiles > 0.4).reshape(300, -1), labels


def dots(*places):
    bitmap = np.zeros((32, 32))
    bitmap[10, [5, *places]] = 1
    return bitmap


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_classic_distances_match_scikit_learn(drawn, metric):
    X, y = drawn
    predictor = ClassicClassifier(metric=metric).fit(X[:200], y[:200]).predictor_
    expected, _ = NearestNeighbors(metric=metric).fit(X[:200] * 1.0).kneighbors(X[200:] * 1.0)
    _, distances = predictor.nearest(X[200:].reshape(-1, 32, 32).astype(np.float32), 5)
    assert distances == pytest.approx(expected)


def test_a_tied_vote_goes_to_the_nearer_digit():
    model = ClassicClassifier(k=2).fit([dots(7, 8, 9), dots(7)], [3, 8])
    assert model.predict([dots(), dots(7, 8, 9)]).tolist() == [8, 3]
    assert model.predict_proba([dots()])[0] == pytest.approx([0.5, 0.5])


def test_at_equal_distance_the_digit_stored_first_is_nearer():
    model = ClassicClassifier(k=1)
    assert model.fit([dots(7), dots(9)], [8, 3]).predict([dots()]).tolist() == [8]
    assert model.fit([dots(9), dots(7)], [3, 8]).predict([dots()]).tolist() == [3]


class OnCharts:
    """scikit-learn's checks pass rows of any few numbers, so each row is drawn as a bar chart."""

    def _images(self, X, *, reset):
        rows = super()._images(X if hasattr(X, "shape") else np.asarray(X), reset=reset)
        tops = 16 + 15 * np.tanh(np.asarray(rows, float) / 3)
        bars = tops[:, None, np.arange(30) * rows.shape[1] // 30]
        return np.pad(np.abs(np.arange(32)[:, None] - bars) < 4, ((0, 0), (0, 0), (1, 1)))


class ClassicOnCharts(OnCharts, ClassicClassifier):
    pass


CANNOT_APPLY = {
    "check_n_features_in_after_fitting": "Images of any size may follow those of one size",
    "check_classifiers_train": "It also wants X of another width refused, which is another size",
}


@parametrize_with_checks([ClassicOnCharts(k=1)], expected_failed_checks=lambda _: CANNOT_APPLY)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    "estimator", [ClassicClassifier(), NeighbourClassifier(alone=True, variants=0)]
)
def test_two_classes_named_in_text(drawn, estimator):
    X, y = (each[np.isin(drawn[1], [3, 7])] for each in drawn)
    y = y.astype(str).astype(object)
    model = clone(estimator).fit(X, y)
    assert model.classes_.tolist() == ["3", "7"]
    assert model.predict_proba(X).shape == (60, 2)
    assert model.score(X, y) > 0.9
    assert model.predict(X[:1] * 0).tolist() == [""]


def test_paths_pictures_and_colours_are_images(drawn, tmp_path):
    model = ClassicClassifier(1).fit([drawing(2, 99), drawing(7, 99)], [2, 7])
    (picture := drawing(7, 99).convert("RGB")).save(tmp_path / "7.png")
    images = [tmp_path / "7.png", str(tmp_path / "7.png"), picture, np.asarray(picture)]
    assert model.predict(images).tolist() == [7] * 4
    assert model.predict(np.stack([picture] * 2)).tolist() == [7] * 2


def test_estimators_work_in_scikit_learn_tools(drawn):
    grid = {"classicclassifier__k": np.array([1, 99])}
    search = GridSearchCV(make_pipeline(ClassicClassifier()), grid, cv=3).fit(*drawn)
    assert search.best_params_ == {"classicclassifier__k": 1}
    chances = cross_val_predict(ClassicClassifier(), *drawn, cv=2, method="predict_proba")
    assert chances.shape == (300, 10)
    with pytest.raises(NotFittedError):
        clone(NeighbourClassifier(k=3, alone=True)).predict(drawn[0])


@pytest.mark.parametrize(
    ("estimator", "labels", "cause"),
    [
        (ClassicClassifier(k=3), [1, 2], "only 2 training digits"),
        (ClassicClassifier(k=0), [1, 2], "1 or more"),
        (ClassicClassifier(1, "cosine"), [1, 2], "euclidean or manhattan"),
        (NeighbourClassifier(alone=True), [1, 1], "two different digits"),
        (NeighbourClassifier(), [1, 10], "'10' is not a digit"),
        (NeighbourClassifier(), [1], "2 images but 1 labels"),
    ],
)
def test_bad_training_input(estimator, labels, cause):
    with pytest.raises(InputError, match=cause):
        estimator.fit([dots(7), dots(9)], labels)


def test_thirty_samples_teach_an_odd_hand_and_spoil_no_other(read, tiles):
    random = np.random.default_rng(0)
    hand = tiles.copy()
    hand[[3, 7]] = hand[[3, 7], :, ::-1]  # This writer mirrors two digits.
    samples, later = (vary(np.tile(hand, (n, 1, 1)), random) for n in (3, 20))
    truth = np.arange(200) % 10
    model = NeighbourClassifier(variants=0).fit(samples, truth[:30])

    assert np.mean(read(*later).labels == truth) < 0.85
    assert model.score(later, truth) > 0.95
    assert model.score(*draw_digits(500, random)) > 0.98
    assert model.predictor_.own.sum() == 30
