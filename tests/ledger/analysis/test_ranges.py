import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkledger.ledger.analysis.ranges import margins
from inkledger.ledger.analysis.spending import to_the_cent
from inkledger.ledger.reading.wordings import Wordings


def reach(chances, amounts, texts, answers=0):
    """How far one class's range goes below and above its total."""
    found = margins(
        np.array(chances, np.float32)[:, None],
        np.array(amounts, float),
        np.zeros(len(texts), np.intp),
        1,
        Wordings([texts]),
        answers,
    )
    return found[:, 0, 0]


def test_splitting_a_line_into_many_with_its_wording_changes_nothing():
    others = [f"other {number}" for number in range(30)]
    whole = reach([0.7] * 31, [1000] + [300] * 30, ["Fees", *others])
    split = reach([0.7] * 130, [10] * 100 + [300] * 30, ["Fees", "FEES."] * 50 + others)
    assert split == pytest.approx(whole)


def test_different_wordings_err_apart():
    together = reach([0.5] * 100, [10] * 100, ["Fees"] * 100)
    apart = reach([0.5] * 100, [10] * 100, [f"fee {number}" for number in range(100)])
    assert together == pytest.approx([500, 500])
    assert apart.sum() < 0.7 * together.sum()


def test_many_small_lines_share_a_districts_habits_until_answers_show_them():
    lines = [0.5] * 5000, [1] * 5000, [f"fee {number}" for number in range(5000)]
    assert reach(*lines).sum() > 1.5 * reach(*lines, answers=200).sum() > 1000


def test_certain_lines_add_nothing():
    assert reach([1, 0], [500, 900], ["a", "b"]).tolist() == [0, 0]
    assert reach([1, 0, 0.4], [500, 900, 10], ["a", "b", "c"]) == pytest.approx([4, 6])


def test_a_credit_mirrors_a_debit():
    lines = [0.9, 0.8, 0.3], np.array([100, 40, 70]), ["a", "b", "c"]
    assert reach(lines[0], -lines[1], lines[2])[::-1] == pytest.approx(reach(*lines))


def test_a_remote_chance_of_a_large_line_stays_outside_the_range():
    assert reach([0.001], [1_000_000], ["Salaries"])[1] < 10_000


def test_ranges_hold_at_least_nine_in_ten_totals_when_the_probabilities_are_right():
    random = np.random.default_rng(0)
    chances, amounts = random.beta(0.3, 0.6, 40), random.lognormal(8, 1.5, 40)
    below, above = reach(chances, amounts, [f"item {number}" for number in range(40)])
    errors = (random.random((4000, 40)) < chances) @ amounts - chances @ amounts
    assert np.mean((errors >= -below) & (errors <= above)) >= 0.9


@given(st.lists(st.floats(-1e9, 1e9), min_size=1, max_size=40))
def test_rounding_keeps_the_sum_and_moves_no_figure_more_than_a_cent(dollars):
    (rounded,) = to_the_cent(np.array([dollars]))
    assert abs(rounded.sum() - sum(dollars)) <= 0.0051
    assert np.abs(rounded - dollars).max() <= 0.01001
