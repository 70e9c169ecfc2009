"""The servers in the comparison: how each is installed, started and spoken to."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

SERVED = f"{__package__}.served"


class Batching(NamedTuple):
    size: int = 1
    wait: float = 0.0

    def __str__(self):
        if self.size == 1:
            return "no batching"
        return f"batches of {self.size}" + (f" within {self.wait * 1000:g} ms" if self.wait else "")


UNBATCHED = Batching()


def plain_body(kind, items):
    return {"images" if kind == "digits" else "rows": items}


def tensor_body(kind, items):
    if kind == "digits":
        pixels = [pixel for image in items for pixel in image]
        tensor = {"datatype": "UINT8", "shape": [len(items), len(items[0])], "data": pixels}
    else:
        rows = [json.dumps(row) for row in items]
        tensor = {"datatype": "BYTES", "shape": [len(items), 1], "data": rows}
    return {"inputs": [{"name": kind, **tensor}]}


@dataclass(frozen=True, eq=False)
class Contender:
    name: str
    arguments: str
    """What follows `python -m`."""
    paths: Mapping[str, str]
    count_answers: Callable
    body: Callable = plain_body
    requirement: str = ""
    batchings: tuple[Batching, ...] = ()
    """To try, besides none, on requests of one item."""
    bulk_batchings: tuple[Batching, ...] = ()
    """Likewise, on requests of many."""


INKLEDGER = Contender(
    "Inkledger",
    "inkledger serve --port {port} --workers 1",
    {"digits": "/digits/predict", "budget": "/budget/predict_proba"},
    lambda answer: len(answer["predictions"]),
)

WITHOUT_MODELS = replace(
    INKLEDGER, name="Inkledger with no model", arguments=f"{SERVED}.without_models {{port}}"
)

PEERS = (
    Contender(
        "FastAPI",
        f"{SERVED}.on_fastapi",
        {"digits": "/digits", "budget": "/budget"},
        len,
        requirement="fastapi==0.170.9",
    ),
    Contender(
        "LitServe",
        f"{SERVED}.on_litserve",
        {"digits": "/predict", "budget": "/predict"},
        lambda answer: len(answer["predictions"]),
        requirement="litserve==0.2.19",
        batchings=(Batching(8, 0.005), Batching(16, 0.005), Batching(16, 0.05)),
        bulk_batchings=(Batching(4, 0.05),),
    ),
    Contender(
        "BentoML",
        f"bentoml serve {SERVED}.on_bentoml:Service --host 127.0.0.1 --port {{port}}",
        {"digits": "/digits", "budget": "/budget"},
        len,
        requirement="bentoml==1.4.40",
        batchings=(Batching(8), Batching(16), Batching(1024)),
        # BentoML counts items where the others count requests.
        bulk_batchings=(Batching(1024),),
    ),
    Contender(
        "MLServer",
        f"{SERVED}.on_mlserver",
        {"digits": "/v2/models/digits/infer", "budget": "/v2/models/budget/infer"},
        lambda answer: answer["outputs"][0]["shape"][0],
        body=tensor_body,
        requirement="mlserver==1.7.1",
        batchings=(Batching(8, 0.005), Batching(16, 0.001), Batching(16, 0.02)),
        bulk_batchings=(Batching(4, 0.05),),
    ),
)
