import numpy as np

from inkledger.ledger.review.order import review_order
from scripts.bench import review_accuracy
from tests.ledger.ledgers import LEDGER
from tests.ledger.review.labelling import labelled


def order(result, size):
    return review_order(result, 0, size)


def lines_of(*pairs):
    return [{"Account": text, "Amount": amount} for text, amount in pairs]


def test_each_wording_comes_once_by_its_largest_line(budget_model):
    rows = lines_of(("Dues", 10), ("DUES.", -900), ("dues", 20), ("Textbooks", 50))
    assert sorted(order(labelled(budget_model, rows), 10)) == [1, 3]


def test_answered_wordings_are_not_asked_again(budget_model):
    rows = lines_of(("Dues", 10), ("DUES", 900), ("Textbooks", 50))
    answers = [{0: {"Function": "Governance"}}]
    assert order(labelled(budget_model, rows, answers=answers), 10) == [2]
    answers[0][2] = {"Use": "Instruction"}
    assert order(labelled(budget_model, rows, answers=answers), 10) == []


def test_dollars_come_first_among_equally_doubtful_lines(budget_model):
    rows = lines_of(("Qzx", 1000), ("Zxq", 60_000), ("Xqz", 1000))
    assert order(labelled(budget_model, rows), 1) == [1]


def test_doubt_comes_first_among_equal_amounts(budget_model):
    sure = ["Classroom teacher salaries", "School bus driver wages", "Principal salary"]
    rows = lines_of(*((text, 5009 - at) for at, text in enumerate([*sure, "Misc"])))
    assert order(labelled(budget_model, rows), 1) == [3]


def test_near_copies_do_not_crowd_out_other_lines(budget_model):
    rows = lines_of(*((f"Qzx vvk jjw pqr room {n}", 1000) for n in range(2)), ("Wug blick", 900))
    rows += lines_of(*((f"Teacher salaries {grade}", 10) for grade in range(12)))
    assert 2 in order(labelled(budget_model, rows), 3)
    assert len({0, 1} & set(order(labelled(budget_model, rows), 2))) == 1


def test_a_longer_order_starts_with_the_shorter_one(budget_model):
    ledger = labelled(budget_model, LEDGER)
    assert order(ledger, 40)[:10] == order(ledger, 10)


def test_any_number_of_lines_can_be_ordered(budget_model):
    ledger = labelled(
        budget_model, lines_of(*((f"Dues for club {n}", 5 + n / 100) for n in range(1800)))
    )
    assert sorted(order(ledger, 5000)) == list(range(1800))


def test_review_beats_chance_and_narrows_honest_ranges_on_real_districts(data, budget_model):
    districts = review_accuracy.districts(data, budget_model, "ACF")
    results = [district.measure(shuffles=1) for district in districts]
    none, _, at_random, in_order, *_ = np.mean([result.accuracies for result in results], axis=0)
    assert in_order > at_random > none
    assert in_order >= 0.92
    before, after = (
        np.concatenate([result.ranges[when] for result in results]).mean(axis=0) for when in (0, 2)
    )
    assert 0.85 <= before[0] <= 0.97
    assert 0.85 <= after[0] <= 0.97
    assert after[1] <= before[1] / 2
