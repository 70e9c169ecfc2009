"""How strongly a field's codes and titles say that it holds one role of one chart.

Evidence is counted in bits: each one makes the chart twice as likely as a list made up at home.
"""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from math import log2

from inkledger.ledger.charts.chart import Chart, Codes
from inkledger.ledger.charts.coding import Entry, Role
from inkledger.ledger.charts.fields import Field
from inkledger.ledger.charts.titles import Titles

# How many of a district's codes its chart lists. The rest are its own.
LISTED_SHARE = 0.8
# The least chance that a made-up code is listed, by its number of digits before trailing zeros.
# Everyone numbers accounts 100, 200, 210, so those say little.
CHANCE = {1: LISTED_SHARE, 2: 0.65, 3: 0.25, 4: 0.03}
UNKNOWN_BITS = -5
TITLE_BITS = 5
HARMONY_BITS = 2


@dataclass(frozen=True)
class Evidence:
    field: Field
    role: Role
    bits: float
    # The shares of the codes that the chart has a parent for, and that it lists.
    known: float
    listed: float
    # The column of titles, and how many codes it calls as the chart does, or as another code.
    titles: str | None = None
    agree: int = 0
    differ: int = 0
    # Whether the titles fail to bear out the codes that would be left out of spending.
    doubts_kinds: bool = False

    @property
    def titled(self) -> bool:
        return 4 * self.agree >= len(self.field.numbers)

    @property
    def stands(self) -> bool:
        """Whether the titles, if there are any, say little against the chart."""
        few = max(self.agree, len(self.field.numbers) / 2) / 4
        return self.differ <= few and not self.doubts_kinds


def resembles(field: Field, table: Codes) -> bool:
    """A quick test, which most columns of ids and amounts fail: a third of the codes are listed."""
    keys = map(table.key, field.numbers.values()) if table.decimal else field.numbers
    return 3 * sum(key[: table.width] in table.listed for key in keys) >= len(field.numbers) > 0


def harmony(chart: Chart, objects: Field, functions: Field) -> float:
    """Evidence from what goes together: teachers with instruction, electricity with buildings."""

    @cache
    def functions_of(role: Role, code: str | None) -> tuple[str, ...]:
        account = chart.account(role, code) if code else None
        return account.classes.get("Function", ()) if account else ()

    pairs = Counter(zip(objects.sampled, functions.sampled, strict=True))
    usual: dict[tuple[str, ...], Counter[bool]] = {}
    for (one, other), rows in pairs.items():
        ours, theirs = functions_of("object", one), functions_of("function", other)
        if ours and theirs:
            usual.setdefault(ours, Counter())[not set(ours).isdisjoint(theirs)] += rows
    return sum(
        HARMONY_BITS if rows[True] > rows[False] else -HARMONY_BITS for rows in usual.values()
    )


def weigh(field: Field, chart: Chart, role: Role, own_titles: dict[str, str]) -> Evidence | None:
    """The evidence for a field's holding a role, or None if the chart knows few of its codes."""
    table = chart.published[role]
    codes = {table.key(code): code for code in field.numbers.values()}
    if role == "function":
        codes = {key: code for key, code in codes.items() if not _is_source(chart, key)}
    lineages = {code: chart.lineage(role, code) for code in codes.values()}
    known = sum(map(bool, lineages.values()))
    if 2 * known <= len(codes):
        return None
    listed, bits = 0, float(UNKNOWN_BITS * (len(codes) - known))
    for key, code in codes.items():
        if key in table.listed:
            listed += 1
            odds = LISTED_SHARE / _chance(table, key)
        elif not lineages[code] or _is_detail(lineages[code][0], table):
            listed += bool(lineages[code])
            odds = 1
        else:
            odds = (1 - LISTED_SHARE) / (1 - _chance(table, key))
        bits += 0 if key in field.counted else log2(odds)
    columns = dict([(None, own_titles), *field.titles.items()])
    titles = _titles(chart, role)
    verdicts = {name: _verdicts(called, lineages, titles) for name, called in columns.items()}
    # Memos can bear a chart out, but are too loose to speak against it.
    for name in field.memos:
        if verdicts[name]["agree"] < 2 * verdicts[name]["differ"]:
            del verdicts[name]
    column = max(verdicts, key=lambda name: verdicts[name]["agree"] + verdicts[name]["differ"])
    said = verdicts[column]
    return Evidence(
        field,
        role,
        bits + TITLE_BITS * (said["agree"] - said["differ"]),
        known / len(codes),
        listed / len(codes),
        column if said["agree"] > said["differ"] else None,
        said["agree"],
        said["differ"],
        said["agree"] + said["differ"] > 0 and 2 * said["borne out"] < said["left out"],
    )


def _verdicts(
    called: dict[str, str], lineages: dict[str, list[Entry]], titles: Titles
) -> Counter[str]:
    said: Counter[str] = Counter()
    for code, lineage in lineages.items():
        if not lineage or code not in called:
            continue
        alike, wholly = titles.like(called[code])
        said["known"] += wholly or lineage[0] in alike
        if lineage[0] in alike:
            said["agree"] += 1
        # A title that is no account's, such as a memo, says nothing. Nor does a relative's.
        elif wholly and not any(_related(entry, lineage) for entry in alike):
            said["differ"] += 1
        if lineage[-1].kind not in (None, "spending"):
            said["left out"] += 1
            said["borne out"] += any(entry in lineage for entry in alike)
    # A column of memos or vendors names an account now and then, by chance.
    titled = len(called.keys() & lineages.keys())
    return said if said["known"] >= max(titled / 2, len(lineages) / 5) else Counter()


def _related(entry: Entry, lineage: list[Entry]) -> bool:
    return entry in lineage or entry.code[:-1] == lineage[0].code[:-1]


def _is_source(chart: Chart, key: str) -> bool:
    """Whether a code in the function's place is a revenue's, which says nothing of functions."""
    functions = chart.published["function"]
    return key not in functions.listed and bool(
        key in chart.sources.listed or (chart.sources.lineage(key) and not functions.lineage(key))
    )


def _is_detail(parent: Entry, table: Codes) -> bool:
    """Whether a code only adds a district's own last digit to a listed one, as 3192 to 3190."""
    return parent.code in table.listed and len(parent.code.rstrip("0")) >= (
        2 if table.decimal else 3
    )


def _chance(table: Codes, key: str) -> float:
    """The chance that the table lists a made-up code of this one's shape."""
    shape = _shape(key)
    digits = shape[-1]
    crowding = _shapes(table)[shape] / (9 * 10 ** max(digits - 2, 0))
    return min(LISTED_SHARE, max(CHANCE.get(digits, CHANCE[4]), crowding))


def _shape(key: str) -> tuple[str, int, int]:
    return key[:1], len(key), len(key.rstrip("0"))


@cache
def _shapes(table: Codes) -> Counter[tuple[str, int, int]]:
    return Counter(map(_shape, table.listed))


@cache
def _titles(chart: Chart, role: Role) -> Titles:
    sources = chart.sources.entries if role == "object" else []
    return Titles(chart.published[role].entries + sources)
