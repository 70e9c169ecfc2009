import pytest

from inkledger.digits.reading import read_digits
from inkledger.limits import Limits


@pytest.fixture(scope="session")
def read(digits_model):
    def read(*images, limits=None, **options):
        return read_digits(digits_model, images, limits=limits or Limits(), **options)

    return read
