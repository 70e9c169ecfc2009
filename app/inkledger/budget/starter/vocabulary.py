"""Loads the vocabulary's data files and checks them. README.md describes their format."""

import re
from collections.abc import Collection, Mapping
from configparser import ConfigParser
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from inkledger.budget.taxonomy import CLASSES
from inkledger.errors import InkledgerError, closest

FOLDER = Path(__file__).parent

# The parts of a line, in the order they are chosen. Each has a file or a folder of its name.
PARTS = (
    "activity",
    "job",
    "pay",
    "purchase",
    "program",
    "fund",
    "place",
    "heading",
    "category",
    "series",
)
# A phrase may borrow the wording of its own line's job or activity.
BORROWED = ("job", "activity")
PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
_WEIGHTED = re.compile(r"(.+?)(?: ([\d.]+)%?)?")

Shares = dict[str, float]


class VocabularyError(InkledgerError):
    """A data file of the vocabulary holds a mistake."""


@dataclass
class Group:
    """Phrases that mean the same to a labeller, with what they say about a line."""

    name: str
    phrases: tuple[str, ...] = ()
    weight: float = 1.0
    shown: float = 1.0
    dollars: float = 0.0
    set_aside: float = 0.0
    decides: dict[str, Shares] = field(default_factory=dict)
    suggests: dict[str, Shares] = field(default_factory=dict)
    goes_with: dict[str, Shares] = field(default_factory=dict)


@dataclass(frozen=True)
class Vocabulary:
    """The groups of each part, the word lists, and the conventions between labels."""

    parts: dict[str, list[Group]]
    phrases: dict[str, tuple[str, ...]]
    defaults: dict[str, dict[str, Shares]]
    habits: dict[str, dict[str, Shares]]


@cache
def load_vocabulary(folder: Path = FOLDER) -> Vocabulary:
    """Read the data files. A mistake raises an error that names its group."""
    sections = {part: _read(folder, part) for part in PARTS}
    parts = {
        part: [
            _group(name, entries, sections)
            for name, entries in sections[part].items()
            if "mix" not in entries
        ]
        for part in PARTS
    }
    conventions = _read(folder, "conventions")
    invoices = {
        f"{_known(name, sections['purchase'] | sections['pay'], name)} {key}": {"phrases": text}
        for name, entries in _read(folder, "invoice").items()
        for key, text in entries.items()
    }
    return Vocabulary(
        parts,
        _phrases([*sections.values(), _read(folder, "lists"), invoices]),
        {part: _defaults(conventions.pop(f"{part} defaults")) for part in ("pay", "purchase")},
        {label: _habits(label, entries) for label, entries in conventions.items()},
    )


Sections = dict[str, dict[str, str]]


def _read(folder: Path, name: str) -> Sections:
    sections: Sections = {}
    for path in sorted([*folder.glob(f"{name}.ini"), *folder.glob(f"{name}/*.ini")]):
        parser = ConfigParser(interpolation=None, delimiters="=", comment_prefixes="#")
        parser.optionxform = str  # type: ignore[method-assign, assignment]
        parser.read(path, encoding="utf-8")
        _add_once(sections, {section: dict(parser[section]) for section in parser.sections()})
    return sections


def _add_once(sections: Sections, more: Sections) -> None:
    if repeated := sections.keys() & more.keys():
        raise VocabularyError(f"Two groups are named [{min(repeated)}].")
    sections.update(more)


def _items(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, re.split("[;\n]", text))))


def _known(name: str, names: Collection[str], group: str) -> str:
    if name not in names:
        raise VocabularyError(f"[{group}] names {name!r}. Did you mean {closest(name, names)!r}?")
    return name


def _weights(text: str, names: Collection[str], group: str) -> Shares:
    matches = filter(None, map(_WEIGHTED.fullmatch, _items(text)))
    return {_known(match[1], names, group): float(match[2] or 100) / 100 for match in matches}


def _class_shares(text: str, label: str, group: str) -> Shares:
    shares = _weights(text, CLASSES[_known(label, CLASSES, group)], group)
    if round(sum(shares.values()), 6) > 1:
        raise VocabularyError(f"The shares of {label} in [{group}] add up to more than 100%.")
    return shares


def _group_shares(text: str, sections: Sections, group: str) -> Shares:
    """Weights as shares of one, with each named mix replaced by its groups."""
    weights = _weights(text, sections, group)
    shares: Shares = {}
    for name, weight in weights.items():
        mix = sections[name].get("mix")
        for member, share in (_group_shares(mix, sections, name) if mix else {name: 1}).items():
            shares[member] = shares.get(member, 0) + share * weight / sum(weights.values())
    return shares


def _group(name: str, entries: Mapping[str, str], sections: Mapping[str, Sections]) -> Group:
    group = Group(name)
    for key, text in entries.items():
        if key == "phrases":
            group.phrases = _items(text)
        elif key in ("weight", "dollars"):
            setattr(group, key, float(text))
        elif key in ("shown", "set aside"):
            setattr(group, key.replace(" ", "_"), float(text.removesuffix("%")) / 100)
        elif key in PARTS:
            group.goes_with[key] = _group_shares(text, sections[key], name)
        else:
            label = key.removesuffix(" otherwise")
            claims = group.decides if label == key else group.suggests
            claims[label] = _class_shares(text, label, name)
    return group


def _phrases(files: list[Sections]) -> dict[str, tuple[str, ...]]:
    sections: Sections = {}
    for more in files:
        _add_once(sections, more)
    phrases = {
        name: _items(each["phrases"]) for name, each in sections.items() if "phrases" in each
    }
    for name in phrases:
        for placeholder in PLACEHOLDER.findall(sections[name]["phrases"]):
            _known(placeholder, [*phrases, *BORROWED], name)
    return phrases


def _defaults(entries: Mapping[str, str]) -> dict[str, Shares]:
    return {label: _class_shares(text, label, "defaults") for label, text in entries.items()}


def _habits(label: str, entries: Mapping[str, str]) -> dict[str, Shares]:
    classes = CLASSES[_known(label, CLASSES, label)]
    return {
        _known(name, classes, label): _class_shares(text, label, label)
        for name, text in entries.items()
    }
