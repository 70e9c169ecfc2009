"""One saved version: a folder with a joblib file and its manifest."""

import hashlib
import io
import math
import platform
import shutil
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path

import joblib
import numpy as np

from inkledger.errors import ModelError
from inkledger.files import flush_to_disk, partial_path
from inkledger.store.manifest import (
    FORMAT,
    REMEDY,
    Manifest,
    read_manifest,
    read_part,
    write_manifest,
)
from inkledger.store.trained import KindName, State, Trained

MODEL_FILE = "model.joblib"
LIBRARIES = ("inkledger", "joblib", "numpy", "scikit-learn")


def write_version(folder: Path, kind: KindName, trained: Trained) -> Manifest:
    """Create `folder`, whole or not at all. A folder that holds a version is never replaced."""
    _require_plain(trained.state)
    partial = partial_path(folder)
    try:
        partial.mkdir(parents=True)
        joblib.dump(trained.state, partial / MODEL_FILE)
        manifest = _describe(kind, folder.name, trained, (partial / MODEL_FILE).read_bytes())
        write_manifest(partial, manifest)
        for part in partial.iterdir():
            flush_to_disk(part)
        partial.rename(folder)
    except OSError as error:
        raise ModelError(
            f"Cannot save the model in {folder.parent}: {error.strerror or error}."
        ) from error
    finally:
        shutil.rmtree(partial, ignore_errors=True)
    return manifest


def read_version(folder: Path) -> tuple[Manifest, State]:
    manifest = read_manifest(folder)
    path = folder / MODEL_FILE
    content = read_part(path)
    if hashlib.sha256(content).hexdigest() != manifest.sha256:
        raise ModelError(f"{path} is damaged: its checksum is not the manifest's. {REMEDY}")
    return manifest, joblib.load(io.BytesIO(content))


def _describe(kind: KindName, version: str, trained: Trained, content: bytes) -> Manifest:
    return Manifest(
        format=FORMAT,
        kind=kind,
        version=version,
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        recipe=trained.recipe,
        parameters=trained.parameters,
        training_data=trained.training_data,
        # JSON has no NaN, which is what a score over no rows comes to.
        scores={name: float(s) for name, s in trained.scores.items() if math.isfinite(s)},
        libraries={"python": platform.python_version()}
        | {name: metadata.version(name) for name in LIBRARIES},
        sha256=hashlib.sha256(content).hexdigest(),
    )


def _require_plain(value: object) -> None:
    """A pickled class would tie the file to today's libraries and module names."""
    if type(value) is dict:
        _require_plain(list(value.items()))
    elif type(value) is list or type(value) is tuple:
        for item in value:
            _require_plain(item)
    elif type(value) is np.ndarray and not value.dtype.hasobject:
        return
    elif type(value) not in (str, bytes, int, float, bool, type(None)):
        raise TypeError(f"A model's state holds only arrays and built-in types, not {type(value)}.")
