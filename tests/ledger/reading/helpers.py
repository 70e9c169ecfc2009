import textwrap
from pathlib import Path

import pytest

from inkledger.errors import InputError
from inkledger.ledger.options import ReadOptions
from inkledger.ledger.reading.opening import open_files
from inkledger.limits import Limits
from inkledger.tables.source import Source

CASES = Path(__file__).parent / "cases"


def source(content, name="a.csv"):
    if isinstance(content, Path):
        return Source(content.name, content)
    if isinstance(content, str):
        content = textwrap.dedent(content).lstrip("\n").encode()
    return Source(name, content)


def options(**given):
    """A repeated option may be given as one string."""
    single = ("year", "decimal", "encoding")
    return ReadOptions(
        **{
            k: v if k in single else (v,) if isinstance(v, str) else tuple(v)
            for k, v in given.items()
        }
    )


def opened(content, **given):
    return open_files([source(content)], options(**given), Limits())[0]


def read(content, **given):
    return opened(content, **given).read()


def amounts(content, **given):
    return (read(content, **given).lines["cents"] / 100).round(2).to_list()


def spending(content, **given):
    return read(content, **given).reconciliation.spending


def column(content, name, **given):
    return read(content, **given).cells[name].to_list()


def asked(content, **given):
    """The choices of each question, by its option."""
    with pytest.raises(InputError) as caught:
        read(content, **given)
    assert caught.value.questions, caught.value
    return {question.option: list(question.choices) for question in caught.value.questions}


def dollars_by(ledger, name):
    lines = ledger.lines.select("cents").with_columns(group=ledger.cells[name])
    return {group: cents / 100 for group, cents in lines.group_by("group").sum().rows()}
