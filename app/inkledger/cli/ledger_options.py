"""The options that `classify` and `compare` share."""

from pathlib import Path
from typing import Annotated, Literal

import typer

AmountOption = Annotated[
    list[str] | None,
    typer.Option("--amount", metavar="COL", help="The column of dollars. Several are added."),
]
TextOption = Annotated[
    list[str] | None,
    typer.Option("--text", metavar="COL", help="A column that describes the lines. Repeatable."),
]
DecimalOption = Annotated[
    Literal[".", ","] | None,
    typer.Option("--decimal", help="The decimal mark, for a file where 1.234 could mean either."),
]
SheetOption = Annotated[
    list[str] | None,
    typer.Option("--sheet", metavar="NAME", help="Read only this sheet. Repeatable."),
]
AnswersFromOption = Annotated[
    list[Path] | None,
    typer.Option(
        "--answers-from",
        metavar="FILE",
        help="A reviewed file, such as last year's, whose answers carry over by wording.",
    ),
]
