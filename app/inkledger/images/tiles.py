"""Tiles: ink centred in a square of one size, which is how digits are stored and shown."""

from base64 import b64encode
from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from inkledger.images.arrays import SIDE, Bytes, Floats

# The longer side of the ink in a tile. The rest is margin, for variants to bend into.
INK_SIDE = 24


def as_tile(ink: NDArray[Any]) -> Floats:
    """Crop to the ink and centre it in a tile, keeping its aspect."""
    tile = np.zeros((SIDE, SIDE), np.float32)
    rows, columns = np.flatnonzero(ink.any(axis=1)), np.flatnonzero(ink.any(axis=0))
    if len(rows):
        crop = ink[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1].astype(np.float32)
        height, width = (max(1, round(side * INK_SIDE / max(crop.shape))) for side in crop.shape)
        fitted = np.asarray(Image.fromarray(crop).resize((width, height), Image.Resampling.BICUBIC))
        top, left = (SIDE - height) // 2, (SIDE - width) // 2
        tile[top : top + height, left : left + width] = np.maximum(fitted, 0) / fitted.max()
    return tile


def blur(tiles: Floats, radius: float) -> Floats:
    offsets = np.arange(SIDE, dtype=np.float32)
    weights = np.exp(-0.5 * ((offsets[:, None] - offsets) / radius) ** 2).round(4)
    weights /= weights[SIDE // 2].sum()
    return np.asarray(weights @ tiles @ weights)


def as_bytes(tiles: Floats) -> Bytes:
    return np.rint(tiles * 255).astype(np.uint8)


def as_data_url(tile: Bytes) -> str:
    """A PNG of bright ink, shown dark on light."""
    png = BytesIO()
    Image.fromarray(255 - tile).save(png, "PNG", compress_level=1)
    return "data:image/png;base64," + b64encode(png.getvalue()).decode()
