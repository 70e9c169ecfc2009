"""Runs a model once, so that no request waits for code to compile or load."""

import io

import numpy as np
from PIL import Image
from threadpoolctl import threadpool_limits

from app.catalog import Model
from app.digits.reading import read_digits
from app.limits import Limits


def warm(model: Model) -> None:
    if model.manifest.kind == "budget":
        schema = model.predictor.schema
        model.predictor.predict_proba([dict.fromkeys(schema.text, "textbooks")])
    else:
        stroke = np.eye(32, dtype=np.uint8)
        picture = io.BytesIO()
        Image.fromarray(stroke * 255).save(picture, "PNG")
        for image in (stroke, stroke.astype(float), picture.getvalue()):
            read_digits(model.predictor, [image], limits=Limits(), neighbors=1)
    # Workers are the unit of parallelism. Only libraries loaded by now can be limited.
    threadpool_limits(1)
