"""The classifiers of the published recipes: fitted by scikit-learn, kept as arrays."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import log_expit, logit
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import MaxAbsScaler

from inkledger.budget.hyperparameters import Hyperparameters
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
        chosen: Hyperparameters,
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
        chosen: Hyperparameters,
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
        rows, trees = matrix.shape[0], len(self.roots)
        # Only the columns that these rows fill are made dense. The rest share one of zeros.
        filled = np.unique(matrix.indices)
        values = np.pad(matrix[:, filled].astype(np.float32).toarray(), ((0, 0), (0, 1)))
        column_of = np.full(matrix.shape[1], len(filled))
        column_of[filled] = np.arange(len(filled))

        nodes = np.tile(self.roots, rows)
        walking = np.arange(len(nodes))
        while len(walking := walking[self.right[nodes[walking]] >= 0]):
            at = nodes[walking]
            left = values[walking // trees, column_of[self.features[at]]] <= self.thresholds[at]
            nodes[walking] = np.where(left, at + 1, self.roots[walking % trees] + self.right[at])

        shape = len(self.right), len(self.base_votes)
        votes = sparse.csr_matrix((self.vote_shares, self.vote_columns, self.vote_starts), shape)
        starts = np.arange(rows + 1) * trees
        leaves = sparse.csr_matrix((np.ones(len(nodes)), nodes, starts), (rows, shape[0]))
        return np.asarray(np.log((leaves @ votes).toarray() + self.base_votes))
