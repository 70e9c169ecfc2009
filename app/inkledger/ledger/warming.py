"""Takes a small ledger through every step, so that no user waits for a kernel to compile."""

from inkledger.budget.model.predictor import Predictor
from inkledger.catalog import Model
from inkledger.ledger.core import Books
from inkledger.ledger.options import ReadOptions
from inkledger.ledger.question import CompareQuestion
from inkledger.ledger.shapes import Answer
from inkledger.limits import Limits
from inkledger.tables.source import Source

LEDGER = b"School,Account,Amount\nAlder,Textbooks,900\nBirch,Bus fuel,70\nBirch,Salaries,400\n"


def warm_ledgers(model: Model[Predictor]) -> None:
    books = Books([Source("warming.csv", LEDGER)], ReadOptions(), model, Limits())
    books.overview(review=2, answers=[Answer(line=1, labels={"Use": "Instruction"})])
    books.compare(CompareQuestion(by=("School",)))
