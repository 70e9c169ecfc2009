import numpy as np
import pytest

from app.digits.drawing import draw_digits
from app.digits.reading import read_digits
from app.limits import Limits


@pytest.fixture(scope="session")
def read(digits_model):
    def read(*images, limits=None, **options):
        return read_digits(digits_model, images, limits=limits or Limits(), **options)

    return read


@pytest.fixture(scope="session")
def tiles(read):
    """A clearly written tile of each digit, so that `tiles[7]` is a 7."""
    drawn, labels = draw_digits(200, np.random.default_rng(99))
    readings = read(*drawn)
    clear = readings.probabilities[np.arange(len(labels)), labels] * (drawn.sum(axis=(1, 2)) > 50)
    return np.stack([drawn[np.argmax(clear * (labels == digit))] for digit in range(10)])
