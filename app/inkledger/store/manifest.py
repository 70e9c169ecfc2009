"""What a saved version says about itself."""

from pathlib import Path
from typing import Any

import msgspec

from inkledger.errors import ModelError
from inkledger.store.trained import KindName, TrainingData

FORMAT = 2
MANIFEST_FILE = "manifest.json"
REMEDY = (
    "Restore the folder from a copy, train again, or choose another with `inkledger models use`."
)


class Manifest(msgspec.Struct, frozen=True):
    format: int
    kind: KindName
    version: str
    created: str
    recipe: str
    parameters: dict[str, Any]
    training_data: TrainingData
    scores: dict[str, float]
    libraries: dict[str, str]
    sha256: str


class _AnyFormat(msgspec.Struct):
    format: int


def write_manifest(folder: Path, manifest: Manifest) -> None:
    (folder / MANIFEST_FILE).write_bytes(msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST_FILE
    content = read_part(path)
    try:
        if (found := msgspec.json.decode(content, type=_AnyFormat).format) > FORMAT:
            raise ModelError(
                f"{path} is in format {found}, and this release reads up to {FORMAT}. "
                "Upgrade Inkledger."
            )
        return msgspec.json.decode(content, type=Manifest)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise ModelError(f"{path} is damaged ({error}). {REMEDY}") from None


def read_part(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise ModelError(f"Cannot read {path}: {error.strerror}. {REMEDY}") from None
