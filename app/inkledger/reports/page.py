"""The blocks that a report is made of, and the one page that holds them."""

import base64
import io
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from matplotlib import rcParams
from matplotlib.figure import Figure

from inkledger.files import written_whole

INK, ACCENT, MUTED = "#1f5673", "#c8553d", "#8a949b"

rcParams["text.parse_math"] = False  # Dollar signs in a user's text are not formulas.
rcParams["svg.fonttype"] = "none"  # The browser has fonts for every script.
rcParams["svg.hashsalt"] = "inkledger"
rcParams["axes.spines.top"] = rcParams["axes.spines.right"] = False


@dataclass(frozen=True)
class TableBlock:
    headers: Sequence[str]
    rows: Sequence[Sequence[object]]


@dataclass(frozen=True)
class Picture:
    url: str
    caption: str


@dataclass(frozen=True)
class Gallery:
    """Each item is a short strip of pictures that belong together."""

    items: Sequence[Sequence[Picture]]


@dataclass(frozen=True)
class Chart:
    url: str
    description: str


class Section:
    def __init__(self, heading: str, *blocks: str | TableBlock | Gallery | Chart) -> None:
        self.heading = heading
        self.blocks = blocks


def chart(figure: Figure, description: str) -> Chart:
    drawing = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # The browser draws the text.
        figure.savefig(drawing, format="svg", bbox_inches="tight", metadata={"Date": None})
    encoded = base64.b64encode(drawing.getvalue()).decode()
    return Chart(f"data:image/svg+xml;base64,{encoded}", description)


def render(path: Path, title: str, sections: Sequence[Section]) -> None:
    templates = Environment(
        loader=PackageLoader("inkledger.reports", "."), autoescape=True, undefined=StrictUndefined
    )
    page = templates.get_template("page.html").render(title=title, sections=sections)
    with written_whole(path) as partial:
        partial.write_text(page, encoding="utf-8")
