import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from inkledger.images.convolution import Convolution


@pytest.mark.parametrize("seed", range(20))
def test_it_agrees_with_plain_numpy(seed):
    random = np.random.default_rng(seed)
    count, rows, columns, down, across, inputs = random.integers(1, 5, 6).tolist()
    height, width, outputs = random.integers((rows, columns, 1), 40).tolist()
    values = random.standard_normal((count, height, width, inputs), np.float32)
    matrix = random.integers(-127, 128, (rows * columns * inputs, outputs))
    bias, rectified = random.standard_normal(outputs, np.float32), seed % 2 == 0

    windows = sliding_window_view(values, (rows, columns), (1, 2))[:, ::down, ::across]
    expected = np.moveaxis(windows, 3, 5).reshape(*windows.shape[:3], -1) @ matrix + bias
    for kind in (np.int8, np.float32):
        shape = (rows, columns), (down, across)
        found = Convolution(matrix.astype(kind), bias, *shape, rectified=rectified)(values)
        np.testing.assert_allclose(
            found[..., :outputs], expected.clip(0) if rectified else expected, atol=2e-3
        )


def test_values_that_do_not_fit_the_matrix_are_refused():
    with pytest.raises(ValueError, match="does not fit"):
        Convolution(np.eye(4, dtype="f4"), np.zeros(4, "f4"))(np.zeros((1, 1, 1, 5), "f4"))
