from inkledger.ledger.analysis.summary import summarise
from tests.ledger.review.labelling import labelled, line, predicted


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
