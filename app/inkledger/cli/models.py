"""`inkledger models list` and `inkledger models use`."""

from pathlib import Path
from typing import Annotated

import typer

from inkledger.cli.common import ModelsOption, note, print_table, progress_display, settings_for
from inkledger.errors import ModelError
from inkledger.kinds import KINDS
from inkledger.store.trained import KindName

HEADERS = ("Model", "Version", "Current", "Recipe", "Trained on", "Scores")


def list_versions(models: ModelsOption = None) -> None:
    """Show each saved version with its scores."""
    from inkledger.store.folder import BUILT_IN, ModelFolder

    settings = settings_for(models)
    rows = []
    for kind in (each.name for each in KINDS.values()):
        saved = ModelFolder(settings.models, kind)
        current = saved.current()
        described = {BUILT_IN: ["", "", ""]}
        described |= {version: describe(saved.folder / version) for version in saved.versions()}
        described.setdefault(current, ["missing", "", ""])
        for version, cells in described.items():
            rows.append([kind, version, "yes" if version == current else "", *cells])
    print_table(HEADERS, rows)


def describe(folder: Path) -> list[str]:
    from inkledger.store.manifest import read_manifest

    try:
        manifest = read_manifest(folder)
    except ModelError as error:
        note(str(error))
        return ["unreadable", "", ""]
    data = manifest.training_data
    scores = ", ".join(f"{name} {score:.4g}" for name, score in manifest.scores.items())
    return [manifest.recipe, f"{data.description} ({data.size:,})", scores]


def use_version(
    name: Annotated[KindName, typer.Argument(metavar="NAME", help="digits, numbers or budget.")],
    version: Annotated[str, typer.Argument(help="A version from `models list`, or built-in.")],
    models: ModelsOption = None,
) -> None:
    """Serve this version from now on. Running servers change to it within seconds."""
    from inkledger.catalog import model_at
    from inkledger.store.folder import ModelFolder

    settings = settings_for(models)
    with progress_display() as progress:
        model_at(KINDS[name], version, settings, progress)  # Refuses a version that does not load.
    ModelFolder(settings.models, name).use(version)
    print(f"The current {name} model is {version}.")
