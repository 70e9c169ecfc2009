"""The version of one model that a worker serves, and how it follows the store."""

import asyncio
from contextlib import suppress
from typing import Generic, TypeVar

from threadpoolctl import threadpool_limits

from inkledger.catalog import Model, model_at
from inkledger.errors import InkledgerError, ModelError
from inkledger.files import written_whole
from inkledger.kinds import ModelKind
from inkledger.serving.log import log, trace
from inkledger.serving.metrics import Metrics, workers_folder
from inkledger.settings import Settings
from inkledger.store.folder import BUILT_IN, ModelFolder

P = TypeVar("P")

POLL_SECONDS = 0.5
RETRY_SECONDS = 2


class ModelReloader(Generic[P]):
    model: Model[P]

    def __init__(self, kind: ModelKind[P], settings: Settings, metrics: Metrics) -> None:
        self.kind = kind
        self.settings = settings
        self.metrics = metrics
        self.saved = ModelFolder(settings.models, kind.name)
        self.choice: str | None = None
        self.failure: object = None
        self.shared_note = folder / f"{kind.name}.served" if (folder := workers_folder()) else None

    def start(self) -> None:
        try:
            self.load(self.saved.current())
        except ModelError:
            # A worker that replaces a dead one joins the others on the last version that loaded.
            if not (self.shared_note and self.shared_note.exists()):
                raise
            self.load(self.shared_note.read_text(encoding="utf-8"))

    async def follow(self) -> None:
        while True:
            await asyncio.sleep(RETRY_SECONDS if self.failure else POLL_SECONDS)
            await asyncio.to_thread(self.refresh)

    def refresh(self) -> None:
        try:
            choice = self.saved.current()
            if choice != self.choice:
                if choice == BUILT_IN and not self.saved.pointer.exists():
                    raise ModelError(f"The saved models in {self.saved.folder} are gone.")
                self.load(choice)
            self.failure = None
        except Exception as error:
            failure = str(error) if isinstance(error, InkledgerError) else trace(error)
            if failure != self.failure:
                self.metrics.load_failures(self.kind.name).inc()
                log("model_failed", model=self.kind.name, error=failure, serving=self.model.version)
            self.failure = failure

    def load(self, choice: str) -> None:
        model = model_at(self.kind, choice, self.settings)
        self.kind.warm(model.predictor)
        # Workers are the unit of parallelism. Only libraries loaded by now can be limited.
        threadpool_limits(1)
        if self.choice is not None:
            self.metrics.serving(self.kind.name, self.model.version).set(0)
        self.model, self.choice = model, choice
        self.metrics.serving(self.kind.name, model.version).set(1)
        self.metrics.load_failures(self.kind.name).inc(0)  # An alert on its rise needs a start.
        log("model_loaded", model=self.kind.name, recipe=model.name, version=model.version)
        if self.shared_note:
            with suppress(InkledgerError), written_whole(self.shared_note) as partial:
                partial.write_text(choice, encoding="utf-8")
