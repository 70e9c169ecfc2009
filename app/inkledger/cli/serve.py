"""`inkledger serve`."""

from typing import TYPE_CHECKING, Annotated

import typer

from inkledger.cli.common import NewModelsOption

if TYPE_CHECKING:
    from inkledger.settings import Settings


def serve(
    host: Annotated[
        str | None, typer.Option(help="The address to listen on.", show_default="127.0.0.1")
    ] = None,
    port: Annotated[int | None, typer.Option(min=0, max=65535, show_default="8000")] = None,
    workers: Annotated[
        int | None, typer.Option(min=1, help="Processes; one keeps a core busy.", show_default="1")
    ] = None,
    models: NewModelsOption = None,
) -> None:
    """Serve the API, its reference at /docs, and the web page at /."""
    from inkledger.serving.server import run_server
    from inkledger.settings import load_settings

    run_server(load_settings(host=host, port=port, workers=workers, models=models), build_app)


def build_app(settings: "Settings") -> object:
    from inkledger.main import create_app  # Not at the top: a supervisor has no use for it.

    return create_app(settings)
