"""`inkledger prepare`."""

from app.cli.common import note, progress_display, settings_for
from app.trained import KINDS


def prepare() -> None:
    """Build the built-in models now, so that the first start is as quick as later ones."""
    from app.api.warming import warm
    from app.catalog import builtin_model

    settings = settings_for(None)
    with progress_display() as progress:
        for kind in KINDS:
            warm(builtin_model(kind, settings, progress))
    note(f"The built-in models are ready in {settings.cache}.")
