"""The network that gives, for every fourth column of a strip, the odds of each sign."""

from inkledger.images.network import Layer

# The gap between signs comes first, and writing that is no part of a number comes last.
SIGNS = " 0123456789.,-?"
HEIGHT, COLUMNS_A_STEP = 32, 4
LAYERS = (
    Layer(16, (5, 5), (2, 2)),
    Layer(32),
    Layer(64, stride=(2, 2)),
    Layer(64, adds=2),
    Layer(96, stride=(2, 1)),
    Layer(96, adds=4),
    Layer(160, (4, 1)),
    Layer(160, (1, 3), adds=6),
    Layer(160, (1, 3), adds=7),
    Layer(len(SIGNS), (1, 3)),
)
