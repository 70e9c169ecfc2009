"""`inkledger prepare`."""

from inkledger.cli.common import note, progress_display, settings_for
from inkledger.kinds import KINDS


def prepare() -> None:
    """Build the built-in models now, so that the first start is as quick as later ones."""
    from inkledger.catalog import builtin_model

    settings = settings_for(None)
    with progress_display() as progress:
        for kind in KINDS.values():
            kind.warm(builtin_model(kind, settings, progress).predictor)
    note(f"The built-in models are ready in {settings.cache}.")
