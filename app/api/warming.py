"""Runs a model once, so that no request waits for code to compile or load."""

import io

import numpy as np
from PIL import Image
from threadpoolctl import threadpool_limits

from app.budget.drift import predict_with_unknown_share
from app.budget.export import json_form
from app.catalog import Model
from app.digits.reading import read_digits
from app.limits import Limits


def warm(model: Model) -> None:
    if model.manifest.kind == "budget":
        schema = model.predictor.schema
        rows = [dict.fromkeys(schema.text, "textbooks")]
        json_form(schema).fill(predict_with_unknown_share(model.predictor, rows)[0])
    else:
        stroke = np.eye(32, dtype=np.uint8)
        picture = io.BytesIO()
        Image.fromarray(stroke * 255).save(picture, "PNG")
        for image in (stroke, stroke.astype(float), picture.getvalue()):
            read_digits(model.predictor, [image], limits=Limits(), neighbors=1)
    # Workers are the unit of parallelism. Only libraries loaded by now can be limited.
    threadpool_limits(1)
