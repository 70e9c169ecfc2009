"""How long work reports on itself without knowing who is watching."""

from collections.abc import Callable

# Called with the name of a stage, the steps done and the steps in all.
Progress = Callable[[str, int, int], None]
# The same, within one stage.
Report = Callable[[int, int], None]


def silent(stage: str, done: int, total: int) -> None:
    """The progress of work that nobody watches."""
