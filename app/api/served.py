"""The version of one model that a worker serves, and how it follows the store."""

import asyncio
from contextlib import suppress

from app.api.log import log, trace
from app.api.metrics import Metrics, workers_folder
from app.api.warming import warm
from app.catalog import Model, model_at
from app.errors import InkledgerError, ModelError
from app.files import written_whole
from app.settings import Settings
from app.store.shelf import BUILT_IN, Shelf
from app.trained import Kind

POLL_SECONDS = 0.5
RETRY_SECONDS = 2


class Served:
    model: Model

    def __init__(self, kind: Kind, settings: Settings, metrics: Metrics) -> None:
        self.kind = kind
        self.settings = settings
        self.metrics = metrics
        self.shelf = Shelf(settings.models, kind)
        self.choice: str | None = None
        self.failure: object = None
        self.shared_note = folder / f"{kind}.served" if (folder := workers_folder()) else None

    def start(self) -> None:
        try:
            self.load(self.shelf.current())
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
            choice = self.shelf.current()
            if choice != self.choice:
                if choice == BUILT_IN and not self.shelf.pointer.exists():
                    raise ModelError(f"The saved models in {self.shelf.folder} are gone.")
                self.load(choice)
            self.failure = None
        except Exception as error:
            failure = str(error) if isinstance(error, InkledgerError) else trace(error)
            if failure != self.failure:
                self.metrics.load_failures(self.kind).inc()
                log("model_failed", model=self.kind, error=failure, serving=self.model.version)
            self.failure = failure

    def load(self, choice: str) -> None:
        model = model_at(self.kind, choice, self.settings)
        warm(model)
        if self.choice is not None:
            self.metrics.serving(self.kind, self.model.version).set(0)
        self.model, self.choice = model, choice
        self.metrics.serving(self.kind, model.version).set(1)
        self.metrics.load_failures(self.kind)  # Starts the series at zero, for alerts on its rise.
        log("model_loaded", model=self.kind, recipe=model.name, version=model.version)
        if self.shared_note:
            with suppress(InkledgerError), written_whole(self.shared_note) as partial:
                partial.write_text(choice, encoding="utf-8")
