"""What the server counts for Prometheus."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from numpy.typing import NDArray
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector, mark_process_dead

SECONDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60)
SIZES = (1, 4, 16, 64, 256, 1024, 4096, 10_000)
CONFIDENCES = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)
SHARES = (0, 0.05, 0.1, 0.2, 0.3, 0.5, 0.75)
REFUSALS = {
    400: "invalid",
    401: "unauthorized",
    408: "stalled",
    413: "past_limit",
    415: "invalid",
    422: "invalid",
    503: "busy",
}


def workers_folder() -> Path | None:
    """The scratch folder that the workers of one server share, if there are several."""
    name = os.environ.get("PROMETHEUS_MULTIPROC_DIR")
    return Path(name) if name else None


def forget_dead_workers(folder: Path) -> None:
    """Done by whoever reports, so that it holds under any supervisor and however they ended."""
    for path in folder.glob("gauge_live*.db"):
        pid = int(path.stem.rpartition("_")[2])
        with suppress(psutil.NoSuchProcess):
            if psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
                continue
        with suppress(FileNotFoundError):  # Another worker was quicker.
            mark_process_dead(pid)  # type: ignore[no-untyped-call]


class BatchHistogram(Histogram):
    def observe_all(self, values: NDArray[np.floating]) -> None:
        if len(values) == 1:
            return self.observe(values.item())
        counts = np.bincount(np.array(self._upper_bounds).searchsorted(values))
        for bucket, count in zip(self._buckets, counts.tolist(), strict=False):
            if count:
                bucket.inc(count)
        return self._sum.inc(float(values.sum()))  # type: ignore[no-any-return]


class Metrics:
    """Each attribute takes label values and returns their series."""

    def __init__(self) -> None:
        self._registry = CollectorRegistry()
        self.requests = self._add(Counter, "requests", "Requests answered.", "route", "status")
        self.refusals = self._add(Counter, "refusals", "Requests refused.", "reason")
        self.seconds = self._add(
            Histogram, "request_seconds", "Time to answer.", "route", buckets=SECONDS
        )
        self.batch_size = self._add(
            Histogram, "batch_size", "Images or rows in a request.", "model", buckets=SIZES
        )
        self.confidence = self._add(
            BatchHistogram,
            "confidence",
            "Probability of the likeliest class; for a budget row, the mean over its labels.",
            "model",
            buckets=CONFIDENCES,
        )
        self.unknown_words = self._add(
            BatchHistogram,
            "unknown_word_share",
            "Share of a row's words that training never saw.",
            "model",
            buckets=SHARES,
        )
        self.load_failures = self._add(
            Counter, "model_load_failures", "Versions that would not load.", "model"
        )
        self.serving = self._add(
            Gauge,
            "model_workers",
            "Workers that serve this version.",
            "model",
            "version",
            multiprocess_mode="livesum",
        )

    def _add(self, kind: Any, name: str, meaning: str, *labels: str, **options: Any) -> Any:
        metric = kind(f"inkledger_{name}", meaning, labels, registry=self._registry, **options)
        return cache(metric.labels)

    def count_request(self, route: str, status: int, seconds: float) -> None:
        self.requests(route, status).inc()
        self.seconds(route).observe(seconds)
        if status in REFUSALS:
            self.refusals(REFUSALS[status]).inc()

    def exposition(self) -> bytes:
        if not (folder := workers_folder()):
            return generate_latest(self._registry)
        forget_dead_workers(folder)
        every_worker = CollectorRegistry()
        MultiProcessCollector(every_worker)  # type: ignore[no-untyped-call]
        return generate_latest(every_worker)
