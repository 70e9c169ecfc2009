"""All the saved versions of one model, and which of them is current."""

import secrets
from datetime import UTC, datetime
from pathlib import Path

from inkledger.errors import ModelError, excerpt
from inkledger.files import written_whole
from inkledger.store.manifest import MANIFEST_FILE, Manifest, read_part
from inkledger.store.trained import KindName, Trained
from inkledger.store.version import write_version

BUILT_IN = "built-in"


class ModelFolder:
    def __init__(self, models: Path, kind: KindName) -> None:
        self.kind = kind
        self.folder = models / kind
        self.pointer = self.folder / "current"

    def versions(self) -> list[str]:
        """Oldest first. Hidden folders are saves in progress, or what a killed one left."""
        try:
            entries = list(self.folder.iterdir())
        except FileNotFoundError:
            models = self.folder.parent
            if any((models / part).is_file() for part in ("current", MANIFEST_FILE)):
                raise ModelError(
                    f"{models} is inside a models folder. Name the one that holds `{self.kind}`."
                ) from None
            return []
        except OSError as error:
            raise ModelError(f"Cannot read {self.folder}: {error.strerror}.") from None
        return sorted(path.name for path in entries if path.name[0] != "." and path.is_dir())

    def current(self) -> str:
        """The version to serve, or `BUILT_IN`."""
        versions = self.versions()
        if not self.pointer.exists():
            return versions[0] if versions else BUILT_IN
        return read_part(self.pointer).decode(errors="replace").strip()

    def folder_of(self, version: str) -> Path:
        # Looking the name up, not joining it, keeps every load inside the models folder.
        if version not in self.versions():
            raise ModelError(
                f"{self.folder} has no version {excerpt(version)}. See `inkledger models list`, "
                "and choose one with `inkledger models use`."
            )
        return self.folder / version

    def save(self, trained: Trained) -> Manifest:
        """Add a version. Only the first one becomes current by itself."""
        version = f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(4)}"
        # Pinned before as well as after, since two saves in one second sort at random.
        self._pin_first()
        manifest = write_version(self.folder / version, self.kind, trained)
        self._pin_first()
        return manifest

    def use(self, version: str) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        with written_whole(self.pointer) as partial:
            partial.write_text(version + "\n", encoding="utf-8")

    def _pin_first(self) -> None:
        if (versions := self.versions()) and not self.pointer.exists():
            self.use(versions[0])
