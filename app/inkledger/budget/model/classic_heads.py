"""The classifiers of the published recipes: fitted by scikit-learn, kept as arrays."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import log_expit, logit
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import MaxAbsScaler

from inkledger.budget.hyperparameters import ClassicHyperparameters
from inkledger.budget.model.network import Floats
from inkledger.budget.model.targets import frequencies
from inkledger.budget.taxonomy import Schema
from inkledger.progress import Report

ROWS_A_TREE = 10_000  # A tree's size grows with its rows.


@dataclass(frozen=True)
class OneVsRest:
    weights: Floats  # (features, columns)
    intercepts: NDArray[np.float64]  # (columns,)

    @classmethod
    def fit(
        cls,
        matrix: sparse.csr_matrix,
        targets: Floats,
        schema: Schema,
        chosen: ClassicHyperparameters,
        report: Report,
    ) -> Self:
        scaler = MaxAbsScaler().fit(matrix)
        weights = np.zeros((matrix.shape[1], targets.shape[1]), np.float32)
        intercepts = logit(frequencies(schema, targets).astype(np.float64).clip(max=1 - 1e-9))
        for part in schema.slices.values():
            answered = targets[:, part].any(axis=1)
            scaled = scaler.transform(matrix)[answered]
            for column in range(part.start, part.stop):
                truth = targets[answered, column]
                if truth.any() and not truth.all():
                    model = LogisticRegression(C=chosen.C, solver="liblinear", random_state=0)
                    model.fit(scaled, truth)
                    weights[:, column] = model.coef_[0] / scaler.scale_
                    intercepts[column] = model.intercept_[0]
                report(column + 1, targets.shape[1])
        return cls(weights, intercepts)

    def log_shares(self, matrix: sparse.csr_matrix) -> NDArray[np.float64]:
        return np.asarray(log_expit(matrix.astype(np.float32) @ self.weights + self.intercepts))


@dataclass(frozen=True)
class Forest:
    """The nodes of every tree, end to end. Each is followed by its left child. Leaves vote."""

    roots: NDArray[np.int64]
    right: NDArray[np.int64]  # Counted from the root, and -1 in a leaf.
    features: NDArray[np.int64]
    thresholds: NDArray[np.float64]
    vote_starts: NDArray[np.int32]
    vote_columns: NDArray[np.int32]
    vote_shares: NDArray[np.float64]
    # One more tree's worth of votes, so that no class has none.
    base_votes: Floats

    @classmethod
    def fit(
        cls,
        matrix: sparse.csr_matrix,
        targets: Floats,
        schema: Schema,
        chosen: ClassicHyperparameters,
        report: Report,
    ) -> Self:
        trees, votes = [], []
        columns = sparse.identity(targets.shape[1], format="csr")
        for done, part in enumerate(schema.slices.values(), 1):
            if (answered := targets[:, part].any(axis=1)).any():
                drawn = min(answered.sum(), ROWS_A_TREE)
                forest = RandomForestClassifier(chosen.trees, max_samples=drawn, random_state=0)
                forest.fit(matrix[answered], targets[answered, part].argmax(axis=1))
                for tree in (member.tree_ for member in forest.estimators_):
                    shares = tree.value[:, 0] * (tree.children_left < 0)[:, None]
                    trees.append(tree)
                    votes.append(sparse.csr_matrix(shares) @ columns[part.start + forest.classes_])
            report(done, len(schema.classes))
        all_votes = sparse.vstack(votes, format="csr")
        return cls(
            np.cumsum([0] + [tree.node_count for tree in trees[:-1]]),
            np.concatenate([tree.children_right for tree in trees]),
            np.concatenate([tree.feature for tree in trees]),
            np.concatenate([tree.threshold for tree in trees]),
            all_votes.indptr,
            all_votes.indices,
            all_votes.data,
            frequencies(schema, targets),
        )

    def log_shares(self, matrix: sparse.csr_matrix) -> NDArray[np.float64]:
        votes = np.tile(self.base_votes.astype(np.float64), (matrix.shape[0], 1))
        for row, tally in enumerate(votes):
            _vote(
                matrix[row].toarray()[0].astype(np.float32),
                (self.roots, self.right, self.features, self.thresholds),
                (self.vote_starts, self.vote_columns, self.vote_shares),
                tally,
            )
        return np.log(votes)


@njit(cache=True, nogil=True)
def _vote(
    row: Floats,
    trees: tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64], NDArray[np.float64]],
    votes: tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.float64]],
    tally: NDArray[np.float64],
) -> None:
    roots, right, features, thresholds = trees
    starts, columns, shares = votes
    for root in roots:
        node = root
        while right[node] >= 0:
            node = node + 1 if row[features[node]] <= thresholds[node] else root + right[node]
        for at in range(starts[node], starts[node + 1]):
            tally[columns[at]] += shares[at]
