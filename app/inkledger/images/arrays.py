"""The array types that pass between the steps."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Integers = NDArray[np.int64]
Bytes = NDArray[np.uint8]
Flags = NDArray[np.bool_]

DIGITS = 10
# The class of stored examples that are not one digit.
NOT_A_DIGIT = 10
BLANK = -1
# The side of a text bitmap, and of the tiles that training works on.
SIDE = 32
