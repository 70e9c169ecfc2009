from inkledger.budget.taxonomy import CLASSES
from inkledger.ledger.analysis.summary import summarise
from inkledger.ledger.review.labelling import label, prepare
from inkledger.ledger.review.order import review_order
from tests.ledger.review.labelling import dollars, labelled, line, predicted

AIDES = "Aides Compensation"


def fees(unanswered):
    rows = [line(f"Zorblat fees {side}", "Legal", 900) for side in ("north", "south", "east")]
    return [*rows, line("Zorblat fees west", "", unanswered), line("Electricity")]


def test_small_answers_do_not_overrule_the_model_on_a_large_line(budget_model):
    alone = predicted(labelled(budget_model, fees(2000)[3:]))[0]
    assert predicted(labelled(budget_model, fees(2000)))[3] == "Legal" != alone
    assert predicted(labelled(budget_model, fees(700_000)))[3] == alone


def test_the_summary_says_what_the_answers_moved(budget_model):
    said = " ".join(summarise(labelled(budget_model, fees(2000)), 0).sentences)
    assert "changed the Function of 4 lines (4,700.00), including 1 line (2,000.00) only" in said


def test_accepting_guesses_moves_no_line_and_correcting_one_spares_the_aides(budget_model, data):
    first = labelled(budget_model, data / "districts" / "dayton_2024.csv", year="2023")
    guesses = {
        at: {key: names[index] for (key, names), index in zip(CLASSES.items(), row, strict=True)}
        for at in review_order(first, 0, 12)
        for row in [first.classes[first.of_line[0][at]]]
    }
    prepared = prepare(first.ledgers, budget_model)
    assert label(prepared, [guesses]).classes.tolist() == first.classes.tolist()
    small = predicted(first).index("Instructional Materials & Supplies")
    corrected = label(prepared, [guesses | {small: {"Function": "Teacher Compensation"}}])
    assert dollars(corrected, AIDES) > 0.9 * dollars(first, AIDES)
