"""Labels small ledgers through the reader, and names what came of it."""

from pathlib import Path

from inkledger.ledger.options import ReadOptions
from inkledger.ledger.reading.opening import open_files, read_ledgers
from inkledger.ledger.review.columns import added_columns
from inkledger.ledger.review.labelling import label, prepare
from inkledger.limits import Limits
from tests.ledger.ledgers import source

CASES = Path(__file__).with_name("cases")


def line(text, answer="", amount=100, **cells):
    return {"Account": text, **cells, "Amount": amount, "Function (answer)": answer}


def labelled(model, *contents, earlier=None, answers=(), **options):
    sources = [source(content, f"{at}.csv") for at, content in enumerate(contents)]
    ledgers = read_ledgers(sources, ReadOptions(**options), Limits())
    old = open_files([source(earlier, "old.csv")], ReadOptions(), Limits()) if earlier else []
    return label(prepare(ledgers, model, [file.read_all() for file in old]), answers)


def predicted(result, label="Function", at=0):
    classes = result.spending(label)
    return [classes.names[index] for index in classes.of_wording[result.of_line[at]]]


def confidence(result, label="Function"):
    return result.confidence[result.of_line[0], result.position(label)].tolist()


def dollars(result, name, label="Function", where=None):
    is_in = [found == name for found in predicted(result, label)]
    cents = result.ledgers[0].lines["cents"]
    return (cents * (True if where is None else where)).filter(is_in).sum() / 100


def written(result):
    """The rows of the classified file."""
    return result.ledgers[0].cells.with_columns(added_columns(result, 0, [])).to_dicts()


def answers_of(result):
    answers = result.answers[0]
    return dict(zip(answers.lines.tolist(), answers.named(result.schema.classes), strict=True))
