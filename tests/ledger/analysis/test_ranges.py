import numpy as np
import pytest
from scipy.stats import gamma

from inkledger.ledger.analysis.ranges import MARGIN, doubt
from inkledger.ledger.review.labelled import Classes


def doubt_of(chances, dollars, wordings=None, groups=None):
    """Of two classes. `chances` are those of the first, for each wording."""
    chances = np.array(chances, np.float32)
    classes = Classes(
        "ab", (chances < 0.5).astype(np.int16), np.column_stack([chances, 1 - chances])
    )
    wordings = np.arange(len(dollars)) if wordings is None else np.array(wordings)
    groups = np.zeros_like(wordings) if groups is None else np.array(groups)
    return doubt(classes, wordings, groups, np.array(dollars, float), groups.max() + 1)


def reach(*arguments):
    """How far the first class's range goes below and above its total."""
    found = doubt_of(*arguments)
    return [found.below[0, 0], found.above[0, 0]]


def test_doubt_is_the_dollars_times_the_chance_of_being_wrong():
    found = doubt_of([0.9, 0.2], [1000, 50])
    assert found.may_leave[0] == pytest.approx([100, 10])
    assert found.may_join[0] == pytest.approx([10, 100])


def test_splitting_a_line_into_many_with_its_wording_changes_nothing():
    whole = reach([0.7] * 31, [1000] + [300] * 30)
    split = reach([0.7] * 31, [10] * 100 + [300] * 30, [0] * 100 + [*range(1, 31)])
    assert split == pytest.approx(whole)


def test_different_wordings_err_apart_but_never_cancel():
    together, apart = reach([0.8], [1000]), reach([0.8] * 1000, [1] * 1000)
    assert together == pytest.approx([1000, 0])
    assert 150 < apart[0] < 600


def test_certain_lines_add_nothing():
    assert reach([1, 0], [500, 900]) == [0, 0]
    assert reach([1, 0, 0.4], [500, 900, 10]) == pytest.approx([0, 10])


def test_a_credit_mirrors_a_debit():
    chances, dollars = [0.9, 0.8, 0.3], np.array([100, 40, 70])
    assert reach(chances, -dollars)[::-1] == pytest.approx(reach(chances, dollars))


def test_what_both_sides_of_a_difference_share_cancels():
    assert reach([0.6, 0.4], [500, 90, -500, -90], [0, 1, 0, 1]) == [0, 0]


def test_each_group_has_the_range_that_it_would_have_alone():
    both = doubt_of([0.6, 0.3], [500, 90, 20], [0, 1, 0], [0, 1, 1])
    assert [both.below[1, 0], both.above[1, 0]] == pytest.approx(reach([0.6, 0.3], [20, 90]))


def test_a_remote_chance_of_a_large_line_stays_outside_the_range():
    assert reach([0.001], [1_000_000])[1] < 30_000


def test_an_unlikely_credit_hardly_takes_a_range_below_nothing():
    assert reach([0.6, 0.001], [17_850, -5000])[0] == pytest.approx(17_850, abs=150)


def test_ranges_hold_at_least_nine_in_ten_totals_when_the_probabilities_are_right():
    random = np.random.default_rng(0)
    chances, dollars = random.beta(0.3, 0.6, 40), random.lognormal(8, 1.5, 40)
    below, above = reach(chances, dollars)
    errors = (random.random((4000, 40)) < chances) @ dollars - (chances >= 0.5) @ dollars
    assert np.mean((errors >= -below) & (errors <= above)) >= 0.9


def test_many_small_wordings_reach_as_far_as_a_gamma_curve_with_their_moments():
    mean, variance = 30 * 0.2, 30 * 0.2 * 0.8
    top = gamma.ppf(0.95, mean**2 / variance, scale=variance / mean) + 30 * MARGIN * 0.2 ** (1 / 3)
    assert reach([0.2] * 30, [1] * 30) == pytest.approx([0, top], rel=0.01)
