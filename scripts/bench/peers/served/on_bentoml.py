import bentoml
import numpy as np

from .models import BATCH_SIZE, PORT, Models

# BentoML picks its own wait, and refuses a request that would take longer than this bound.
BATCHING = {"batchable": True, "max_batch_size": BATCH_SIZE, "max_latency_ms": 60_000}
api = bentoml.api(**BATCHING) if BATCH_SIZE > 1 else bentoml.api


@bentoml.service(
    workers=1,
    http={"host": "127.0.0.1", "port": PORT},
    metrics={"enabled": False},
    logging={"access": {"enabled": False}},
)
class Service:
    def __init__(self):
        self.models = Models()

    @api
    def digits(self, images: np.ndarray) -> list[dict]:
        return self.models.read_digits(images)

    @api
    def budget(self, rows: list[dict]) -> list[dict]:
        return self.models.label_rows(rows)
