"""What the commands share: options, progress, printing, and loading and saving models."""

from __future__ import annotations

import atexit
import gc
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from inkledger.kinds import ModelKind
from inkledger.progress import Progress
from inkledger.store.trained import Trained

if TYPE_CHECKING:
    from inkledger.catalog import Model
    from inkledger.settings import Settings

P = TypeVar("P")

_MODELS: dict[str, Any] = {
    "metavar": "DIR",
    "help": "The folder of saved models.",
    "file_okay": False,
}
ModelsOption = Annotated[Path | None, typer.Option("--models", exists=True, **_MODELS)]
# For commands that make the folder, or watch for it.
NewModelsOption = Annotated[Path | None, typer.Option("--models", **_MODELS)]
UseOption = Annotated[bool, typer.Option("--use", help="Serve the new version from now on.")]
ReportOption = Annotated[
    Path | None,
    typer.Option("--report", metavar="OUT.html", help="Also write a report.", dir_okay=False),
]

# Text from a user's file must not drive the terminal.
CONTROL_CHARACTERS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
FIGURE = re.compile(r"[-+$(]*\d[\d,.]*[%)]?( to .*)?|-?")


def settings_for(models: Path | None) -> Settings:
    from inkledger.settings import load_settings

    return load_settings(models=models)


def printable(text: str) -> str:
    return CONTROL_CHARACTERS.sub(" ", text)


def note(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def print_table(
    headers: Sequence[str], rows: Iterable[Sequence[object]], title: str | None = None
) -> None:
    """Print to stdout, with columns of figures aligned on the right."""
    from rich.cells import cell_len

    lines = [[printable(str(cell)).replace("\n", " ") for cell in row] for row in [headers, *rows]]
    columns = []
    # Rich's own tables take a millisecond a row, and fold long figures to fit the terminal.
    for header, *cells in zip(*lines, strict=True):
        width = max(map(cell_len, [header, *cells]))
        justify = str.rjust if all(map(FIGURE.fullmatch, cells)) else str.ljust
        column = [header, "─" * width, *cells]
        columns.append([justify(cell, width + len(cell) - cell_len(cell)) for cell in column])
    if title:
        print(printable(title))
    print("\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True)), end="\n\n")


@contextmanager
def progress_display() -> Iterator[Progress]:
    """A bar for each stage on a terminal; elsewhere, a line as each stage begins."""
    if not sys.stderr.isatty():
        begun: set[str] = set()

        def announce(stage: str, done: int, total: int) -> None:
            if stage not in begun:
                begun.add(stage)
                note(f"{stage}…")

        yield announce
        return

    from rich import progress as rich
    from rich.console import Console

    bars = rich.Progress(
        rich.TextColumn("{task.description}", markup=False),
        rich.BarColumn(),
        rich.TaskProgressColumn(),
        rich.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    tasks: dict[str, rich.TaskID] = {}

    def draw(stage: str, done: int, total: int) -> None:
        if stage not in tasks:
            tasks[stage] = bars.add_task(printable(stage))
        bars.update(tasks[stage], completed=done, total=total or None)

    with bars:
        yield draw


def load_current(kind: ModelKind[P], settings: Settings) -> Model[P]:
    # Walking the libraries' objects for garbage, as they load and at exit, is a third of a run.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    from inkledger.catalog import current_model, why_built_in

    if reason := why_built_in(kind, settings):
        note(reason)
    with progress_display() as progress:
        return current_model(kind, settings, progress)


def save_trained(kind: ModelKind[P], trained: Trained, settings: Settings, *, use: bool) -> None:
    from inkledger.store.folder import ModelFolder

    saved = ModelFolder(settings.models, kind.name)
    version = saved.save(trained).version
    if use:
        saved.use(version)
    print(f"Saved {saved.folder / version}")
    if saved.current() == version:
        note("It is now the current version.")
    else:
        note(f"To serve it: inkledger models use {kind.name} {version}")
