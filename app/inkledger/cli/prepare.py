"""`inkledger prepare`."""

from inkledger.cli.common import note, progress_display, settings_for
from inkledger.kinds import BUDGET, KINDS

STAGE = "Compiling the models for this processor, which is done once"


def prepare() -> None:
    """Compile the built-in models now, so that the first start is as quick as any."""
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor, as_completed

    settings = settings_for(None)
    # Numba compiles on one thread, so each model gets a process.
    context = multiprocessing.get_context("spawn")
    with progress_display() as progress, ProcessPoolExecutor(len(KINDS), context) as processes:
        progress(STAGE, 0, len(KINDS))
        jobs = {processes.submit(_prepare_one, name): name for name in KINDS}
        for done, job in enumerate(as_completed(jobs), 1):
            job.result()
            progress(STAGE, done, len(KINDS))
            note(f"The {jobs[job]} model is ready.")
    note(f"The built-in models are in {settings.cache}.")


def _prepare_one(name: str) -> None:
    from inkledger.catalog import builtin_model

    kind = KINDS[name]
    model = builtin_model(kind, settings_for(None))
    kind.warm(model.predictor)
    if kind is BUDGET:
        from inkledger.ledger.warming import warm_ledgers

        warm_ledgers(model)
