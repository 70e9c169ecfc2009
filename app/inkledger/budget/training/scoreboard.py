"""Several recipes' scores on the same rows, as tables for the terminal and the report."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from inkledger.budget.taxonomy import Rows
from inkledger.budget.training.evaluation import Folds
from inkledger.budget.training.metrics import Scores
from inkledger.listing import Listing, shown_score

LISTED = 15
LONGEST_WORDING = 160


@dataclass(frozen=True)
class Scoreboard:
    scores: dict[str, Scores]
    folds: Folds

    def tables(self) -> list[Listing]:
        by_group = [self._by_group()] if self.folds.groups else []
        return [self._overall(), *by_group, *map(self._by_label, self.scores)]

    def confusions(self, name: str) -> Listing:
        scores = self.scores[name]
        decisions = scores.pooled
        wrong = decisions.truth != decisions.chosen
        pairs = Counter(zip(decisions.truth[wrong], decisions.chosen[wrong], strict=True))
        sizes = Counter(decisions.truth)
        rows = [
            [*_named(scores, truth, chosen), f"{count:,}", f"{count / sizes[truth]:.0%}"]
            for (truth, chosen), count in pairs.most_common(LISTED)
        ]
        headers = ["Label", "Answer", "Predicted", "Lines", "Share of the class"]
        return Listing(headers, rows, f"Most confused classes: {name}")

    def costliest(self, name: str, lines: Rows) -> Listing:
        """The mistakes that add most to the log loss, one for each wording."""
        scores = self.scores[name]
        decisions = scores.pooled
        losses = decisions.losses
        wrong = np.flatnonzero(decisions.truth != decisions.chosen)
        rows: dict[str, list[str]] = {}
        for at in wrong[np.argsort(-losses[wrong], kind="stable")]:
            cells = map(lines[decisions.rows[at]].get, scores.schema.text)
            wording = " | ".join(filter(None, cells))[:LONGEST_WORDING]
            named = _named(scores, decisions.truth[at], decisions.chosen[at])
            figures = f"{decisions.confidence[at]:.3f}", f"{losses[at]:.2f}"
            rows.setdefault(wording, [wording, *named, *figures])
            if len(rows) == LISTED:
                break
        headers = ["Line", "Label", "Answer", "Predicted", "Confidence", "Loss"]
        return Listing(headers, list(rows.values()), f"Costliest mistakes: {name}")

    def _overall(self) -> Listing:
        summaries = [scores.summary() for scores in self.scores.values()]
        rows = [
            [shown_score(key, 0)[0], *(shown_score(key, each[key])[1] for each in summaries)]
            for key in summaries[0]
        ]
        split = f"{self.folds.of_rows.max() + 1} random folds"
        if self.folds.groups:
            split = "each group left out in turn"
        return Listing(["Score", *self.scores], rows, f"{len(self.folds.of_rows):,} lines, {split}")

    def _by_group(self) -> Listing:
        parts = [self.folds.of_rows == at for at in range(len(self.folds.groups))]
        each = self.scores.values()
        losses = np.array([[s.subset(part).summary()["log_loss"] for s in each] for part in parts])
        sizes = [f"{size:,}" for size in np.bincount(self.folds.of_rows)]
        lines = zip(
            [*self.folds.groups, "Mean"], [*sizes, ""], [*losses, losses.mean(0)], strict=True
        )
        rows = [[name, size, *(f"{loss:.4f}" for loss in line)] for name, size, line in lines]
        return Listing(["Group", "Lines", *self.scores], rows, "Log loss by group")

    def _by_label(self, name: str) -> Listing:
        rows = [
            [label, f"{each.log_loss:.4f}", f"{each.accuracy:.2%}", f"{each.calibration_error:.4f}"]
            for label, each in self.scores[name].labels.items()
        ]
        return Listing(
            ["Label", "Log loss", "Accuracy", "Calibration error"], rows, f"By label: {name}"
        )


def flattery(scores: Scores, taught: NDArray[np.bool_]) -> str:
    """What to say of the current model's scores on lines of which it was `taught` some."""
    if taught.all():
        return "The current model was trained on these very lines, so its scores flatter it."
    fair = scores.subset(~taught).summary()
    return (
        f"The current model was trained on {taught.sum():,} of these lines, so its scores flatter "
        f"it. On the other {(~taught).sum():,}, its log loss is {fair['log_loss']:.4f} and its "
        f"accuracy {fair['accuracy']:.2%}."
    )


def _named(scores: Scores, truth: int, chosen: int) -> tuple[str, str, str]:
    """The label of two columns, and their classes."""
    schema = scores.schema
    label, part = next(each for each in schema.slices.items() if truth < each[1].stop)
    names = schema.classes[label]
    return label, names[truth - part.start], names[chosen - part.start]
