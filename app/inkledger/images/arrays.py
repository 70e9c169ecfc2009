"""The array types that pass between the steps."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Integers = NDArray[np.int64]
Bytes = NDArray[np.uint8]
Flags = NDArray[np.bool_]
# Left, top, right and bottom.
Box = tuple[float, float, float, float]

DIGITS = 10
# The class of stored examples that are not one digit.
NOT_A_DIGIT = 10
BLANK = -1
# An answer with less confidence than this is marked for a person to check.
SURE = 0.9
# The side of a text bitmap, and of the tiles that training works on.
SIDE = 32
# An image with a longer side is a scan or a photo, with room for more than a digit.
LARGEST_BITMAP = 48
