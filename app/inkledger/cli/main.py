"""The tree of commands, and how a failure reaches the user."""

import signal
import sys
from collections.abc import Callable

import typer

from inkledger.cli import models
from inkledger.cli.budget import evaluate_budget, predict_budget, train_budget
from inkledger.cli.changes import changes
from inkledger.cli.classify import classify
from inkledger.cli.common import note
from inkledger.cli.compare import compare
from inkledger.cli.digits import evaluate_digits, predict_digits, train_digits
from inkledger.cli.explore import explore
from inkledger.cli.numbers import evaluate_numbers, predict_numbers, train_numbers
from inkledger.cli.prepare import prepare
from inkledger.cli.serve import serve
from inkledger.errors import InkledgerError

Command = Callable[..., None]
GROUPS: dict[str, tuple[str, dict[str, Command]]] = {
    "train": (
        "Fit a model and save it.",
        {"digits": train_digits, "numbers": train_numbers, "budget": train_budget},
    ),
    "predict": (
        "Predict from files, as CSV.",
        {"digits": predict_digits, "numbers": predict_numbers, "budget": predict_budget},
    ),
    "evaluate": (
        "Score a model on labelled data.",
        {"digits": evaluate_digits, "numbers": evaluate_numbers, "budget": evaluate_budget},
    ),
    "models": (
        "List saved versions, and choose the one to serve.",
        {"list": models.list_versions, "use": models.use_version},
    ),
}


def command_line() -> typer.Typer:
    root = typer.Typer(
        help="Read handwritten digits and numbers, and label and compare school budgets.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        # Drawing boxes around the help takes longer than all the rest of it.
        rich_markup_mode=None,
    )
    for command in (serve, classify, compare, changes, explore, prepare):
        root.command(short_help=command.__doc__)(command)
    for name, (summary, commands) in GROUPS.items():
        group = typer.Typer(help=summary, no_args_is_help=True)
        for subcommand, function in commands.items():
            group.command(subcommand, short_help=function.__doc__)(function)
        root.add_typer(group, name=name)
    return root


def main(arguments: list[str] | None = None) -> None:
    # Unwinding, where the default would just stop, lets half-written files be removed.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        command_line()(arguments, prog_name="inkledger")
    except InkledgerError as error:
        note(str(error))
        sys.exit(1)
    except OSError as error:
        note(f"{error.filename or 'Cannot go on'}: {error.strerror or error}.")
        sys.exit(1)
