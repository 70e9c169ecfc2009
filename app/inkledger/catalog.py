"""Finds the model that should answer: the current saved version, or else the built-in one."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

from inkledger.errors import ModelError
from inkledger.kinds import KINDS, ModelKind
from inkledger.progress import Progress, silent
from inkledger.settings import Settings
from inkledger.store.folder import BUILT_IN, ModelFolder
from inkledger.store.manifest import FORMAT, MANIFEST_FILE, REMEDY, Manifest
from inkledger.store.trained import ModelName
from inkledger.store.version import MODEL_FILE, read_version, write_version

if TYPE_CHECKING:
    from sklearn.base import BaseEstimator

P = TypeVar("P")


@dataclass(frozen=True, eq=False)
class Model(Generic[P]):
    kind: ModelKind[P]
    predictor: P
    manifest: Manifest
    folder: Path

    @property
    def name(self) -> str:
        return self.manifest.recipe

    @cached_property
    def version(self) -> str:
        return self.folder.name

    @cached_property
    def named(self) -> ModelName:
        return ModelName(self.name, self.version)

    @property
    def built_in(self) -> bool:
        return self.version.startswith(BUILT_IN)


def current_model(kind: ModelKind[P], settings: Settings, progress: Progress = silent) -> Model[P]:
    return model_at(kind, ModelFolder(settings.models, kind.name).current(), settings, progress)


def why_built_in(kind: ModelKind[P], settings: Settings) -> str | None:
    """A sentence for someone who named a models folder that has no model of this kind."""
    saved = ModelFolder(settings.models, kind.name)
    if "models" not in settings.model_fields_set or saved.versions() or saved.pointer.exists():
        return None
    state = f"has no {kind.name} model" if settings.models.is_dir() else "does not exist"
    return f"The folder {settings.models} {state}, so the built-in {kind.name} model answers."


def model_at(
    kind: ModelKind[P], version: str, settings: Settings, progress: Progress = silent
) -> Model[P]:
    if version == BUILT_IN:
        return builtin_model(kind, settings, progress)
    return open_model(kind, ModelFolder(settings.models, kind.name).folder_of(version))


def builtin_model(kind: ModelKind[P], settings: Settings, progress: Progress = silent) -> Model[P]:
    folder = builtin_folder(kind, settings)
    if not folder.exists():
        trained = kind.train_builtin(progress)
        try:
            write_version(folder, kind.name, trained)
        except ModelError:
            if not folder.exists():  # Otherwise another process finished the same build first.
                raise
    try:
        return open_model(kind, folder)
    except ModelError as error:
        raise ModelError(f"The cached model {folder} is damaged. Delete that folder.") from error


def builtin_folder(kind: ModelKind[P], settings: Settings) -> Path:
    """Where the built-in model is cached, under a key that changes with its code and data."""
    key = hashlib.sha256(repr([FORMAT]).encode())
    for pattern in kind.sources:
        for path in sorted(Path(__file__).parent.glob(pattern)):
            key.update(path.read_bytes())
    return settings.cache / kind.name / f"{BUILT_IN}-{key.hexdigest()[:12]}"


def open_model(kind: ModelKind[P], folder: Path) -> Model[P]:
    manifest, state = read_version(folder)
    if manifest.kind != kind.name:
        raise ModelError(f"{folder} holds a {manifest.kind} model. Move it beside the others.")
    try:
        predictor = kind.restore(manifest.recipe, state)
    except (LookupError, TypeError, ValueError) as error:
        raise ModelError(f"{folder / MODEL_FILE} is not what its recipe saves. {REMEDY}") from error
    return Model(kind, predictor, manifest, folder)


def open_estimator(path: Path) -> "BaseEstimator":
    folder = path.parent if path.name == MODEL_FILE else path
    if not (folder / MODEL_FILE).exists() and not (folder / MANIFEST_FILE).exists():
        raise ModelError(f"{path} is not a saved version, such as models/digits/VERSION.")
    manifest, state = read_version(folder)
    return KINDS[manifest.kind].estimator(manifest.recipe, manifest.parameters, state)
