"""`inkledger serve`."""

from typing import Annotated

import typer

from app.cli.common import ModelsOption


def serve(
    host: Annotated[
        str | None, typer.Option(help="The address to listen on.", show_default="127.0.0.1")
    ] = None,
    port: Annotated[int | None, typer.Option(min=0, max=65535, show_default="8000")] = None,
    workers: Annotated[
        int | None, typer.Option(min=1, help="Processes; one keeps a core busy.", show_default="1")
    ] = None,
    models: ModelsOption = None,
) -> None:
    """Serve the API, its reference at /docs, and the web page at /."""
    from app.server import run_server
    from app.settings import load_settings

    run_server(load_settings(host=host, port=port, workers=workers, models=models))
