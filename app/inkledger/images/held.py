"""Images as a Python program holds them. A server never comes here, so it opens no path."""

import re
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from inkledger.errors import InputError
from inkledger.images.arrays import LARGEST_BITMAP
from inkledger.images.bitmaps import COLOUR_CHANNELS

NOT_A_PATH = re.compile(r"\ufeff?[01\s,]*$|data:|.*\n", re.IGNORECASE)


def plain(image: Any) -> Any:
    """A path or a Pillow picture as a file's bytes. Anything else comes back as it is."""
    if isinstance(image, PathLike) or (isinstance(image, str) and not NOT_A_PATH.match(image)):
        try:
            return Path(image).read_bytes()
        except OSError as error:
            raise InputError(f"Cannot read {image}: {error.strerror}.") from None
    if not isinstance(image, Image.Image):
        return image
    content = BytesIO()
    kind = "PNG" if image.mode in ("1", "L", "LA", "P", "RGB", "RGBA") else "TIFF"
    image.save(content, kind, compress_level=1, exif=image.info.get("exif", b""))
    return content.getvalue()


def compact(image: Any) -> Any:
    """The same for sending, where a large array of bytes is far smaller as a PNG."""
    if isinstance(image, np.ndarray) and image.dtype == np.uint8:
        is_picture = image.ndim == 2 or (image.ndim == 3 and image.shape[2] in COLOUR_CHANNELS)
        if is_picture and min(image.shape[:2]) > LARGEST_BITMAP:
            image = Image.fromarray(image)
    return plain(image)


def as_images(images: Any) -> Any:
    """An estimator's X: an array of numbers, or any collection of images."""
    if isinstance(images, str | bytes | PathLike | Image.Image):
        raise TypeError("Pass a list of images, even for one.")
    if hasattr(images, "__array__"):
        images = np.asarray(images)
        if images.dtype.kind not in "OUS" or (images.ndim == 2 and images.shape[1] > 1):
            return images
    held = map(plain, images)
    return [image if isinstance(image, str | bytes) else np.asarray(image) for image in held]
