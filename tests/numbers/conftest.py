import pytest

from inkledger.limits import Limits
from inkledger.numbers.model.expected import Expected
from inkledger.numbers.model.reader import builtin_reader
from inkledger.numbers.reading import read_numbers


@pytest.fixture(scope="session")
def number():
    def read(image, *known):
        return read_numbers(builtin_reader(), [image], limits=Limits(), expected=Expected(*known))[
            0
        ]

    return read
