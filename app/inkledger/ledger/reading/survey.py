"""All that a file proves about itself, whichever year or amount is then read from it."""

import re
from collections.abc import Sequence
from functools import partial

import numpy as np
import polars as pl
from msgspec.structs import replace

from inkledger.budget.rows import COMPETITION_KEYS, is_competition_file
from inkledger.cells import FORMULA_STARTS
from inkledger.errors import InputError, Question, excerpt
from inkledger.ledger.added_columns import added_headers, label_headers
from inkledger.ledger.charts.coding import Coding, Slot
from inkledger.ledger.charts.decoding import decode
from inkledger.ledger.charts.fitting import Candidate, fit
from inkledger.ledger.options import ReadOptions
from inkledger.ledger.plan import COUNTED, EVIDENCE, Column, Holds, Kind, Plan, Role, Sheet
from inkledger.ledger.reading import columns as guess
from inkledger.ledger.reading.headers import UNNAMED
from inkledger.ledger.reading.rows import kinds
from inkledger.ledger.reading.rows.blanks import fill_down, is_sparse, proves_fill
from inkledger.ledger.reading.rows.body import Body
from inkledger.ledger.reading.rows.verdicts import Verdicts
from inkledger.ledger.reading.sheets import choose_sheets
from inkledger.ledger.reading.stack import (
    Mask,
    Stack,
    find_column,
    listed,
    mask_of,
    require_column,
    rows_of,
)
from inkledger.ledger.reading.vocabulary import AMOUNTS, HEADERS, TOTALS, header_words, scenario_in
from inkledger.ledger.saved_plan import saved_plan
from inkledger.ledger.years import year_in
from inkledger.limits import Limits
from inkledger.tables.grid import Grid
from inkledger.tables.source import Source
from inkledger.text import name_key

SHEET = "Sheet"
CONSTANT = "the same on every line"
_HOLDS = {Role.AMOUNT: Holds.MONEY, Role.CREDIT: Holds.MONEY, Role.FTE: Holds.FTE}


class Survey:
    def __init__(
        self,
        grids: Sequence[Grid],
        sheets: Sequence[Sheet],
        options: ReadOptions,
        limits: Limits,
        charts: Sequence[Source],
    ) -> None:
        self.file, self.options = grids[0].file, options
        self.saved = next(filter(None, map(saved_plan, grids)), None)
        read = partial(_read_body, grids, options, self.saved)
        self.sheets, self.body, self.questions = choose_sheets(grids, sheets, options, read)
        self.stack, self.cells = self.body.stack, self.body.cells
        self.is_listed = _is_listed(self.stack.cells.columns)
        self.lines = self.body.verdicts.lines
        self.notes: list[str] = []
        self._values: dict[str, list[str]] = {}
        if not self.lines.any():
            raise InputError(f"{self.file} has a header and no lines.")
        limits.check("max_ledger_lines", int(self.lines.sum()), f"lines in {self.file}")
        _check_spill(self.stack, self.lines)
        self._add_sheet_columns()
        self.columns = {name: self._column(name) for name in self.cells.columns}
        self.told = roles_told(options, self.cells.columns, self.file)
        self._settle_roles()
        self._fill()
        self.coding, candidates = self._coding(charts, limits)
        self.decoded = decode(self.cells, self.coding) if self.coding else pl.DataFrame()
        # Revenue and the balance sheet.
        self.kinds = Verdicts(len(self.stack))
        # The lines that nothing marks as spending, or as anything else.
        self.undecided = self.lines.copy()
        if not self.is_listed:
            self._mark_kinds()
            self._ask_about(candidates)

    def named(self, *roles: Role) -> list[str]:
        return [name for name, column in self.columns.items() if column.role in roles]

    def ask(self, message: str, option: str, choices: Sequence[str]) -> None:
        self.questions.append(Question(message, option, choices, self.file))

    def values(self, name: str) -> list[str]:
        """The different cells of the lines: all of them if they are few."""
        if name not in self._values:
            cells = rows_of(self.cells[name], self.lines)
            some = list(dict.fromkeys(guess.sample_of(cells)))
            every = some if len(some) > 30 else cells.unique().drop_nulls().sort().head(200)
            self._values[name] = list(every)
        return self._values[name]

    def _set(self, name: str, **changes: object) -> None:
        self.columns[name] = replace(self.columns[name], **changes)

    def _add_sheet_columns(self) -> None:
        names = [str(grid.sheet) for grid in self.stack.grids]
        if len(names) == 1 or self.is_listed:
            return
        years = [year and f"FY{year}" for year in map(year_in, names)]
        scenarios = [scenario_in(name).title() or None for name in names]
        for header, values in ((SHEET, names), ("Year", years), ("Scenario", scenarios)):
            if len(set(values) - {None}) > 1 and not find_column(header, self.cells.columns):
                column = pl.Series(header, values, pl.String).gather(self.stack.sheet)
                self.cells = self.cells.with_columns(column)

    def _column(self, name: str) -> Column:
        holds = self.body.holds.get(name)
        if holds in (*guess.FIGURES, Holds.LABELS):
            return Column(name, holds)
        sample = guess.sample_of(rows_of(self.cells[name], self.lines))
        if self.saved:
            known = (column for column in self.saved.columns if column.name == name)
            return next(known, Column(name, guess.holds_of(name, sample), why="added later"))
        is_heading = holds is None or (
            self.cells[name] is not self.stack.cells[name]
            and (not rows_of(self.stack.cells[name], self.lines).is_not_null().any())
        )
        holds = guess.holds_of(name, sample)
        holds = Holds.CODES if holds in guess.FIGURES else holds
        values = self.values(name)
        role = guess.role_of(name, holds, values)
        if is_competition_file(self.cells.columns):
            is_field = name_key(name) in {*COMPETITION_KEYS, "text"}
            role = (role if role in EVIDENCE else Role.DESCRIPTION) if is_field else Role.IGNORE
            return Column(name, Holds.WORDS if is_field else holds, role)
        is_constant = len(values) == 1 < self.lines.sum()
        if role is None and is_constant and not rows_of(self.cells[name], self.lines).null_count():
            return Column(name, holds, why=CONSTANT)
        if is_heading and (role is None or AMOUNTS.intersection(header_words(name))):
            role = guess.role_of_names(values, Role.PLACE if name == SHEET else Role.FUNCTION)
        is_coded = holds is Holds.WORDS and guess.share(guess.CODE_FIRST, values) >= 0.8
        return Column(name, holds, role or Role.DESCRIPTION, coded=is_coded)

    def _settle_roles(self) -> None:
        """One column gives the year. Then the options have their say."""
        years = sorted(self.named(Role.YEAR), key=lambda name: "fiscal" not in name.lower())
        for name in years[1:] + self.named(Role.DATE)[1:]:
            self._set(name, role=Role.IGNORE)
        if not self.named(*EVIDENCE):
            for name, column in self.columns.items():
                if header_words(name) == ["name"] or column.why == CONSTANT:
                    is_words = column.holds in (Holds.WORDS, Holds.PEOPLE)
                    self._set(name, **{"role": Role.DESCRIPTION, "why": ""} if is_words else {})
        texts = [
            require_column(n, list(self.columns), self.file, "--text") for n in self.options.text
        ]
        for name, column in self.columns.items() if texts else ():
            if name in texts and column.role not in EVIDENCE:
                self.told.setdefault(name, Role.DESCRIPTION)
            elif name not in texts and column.role in EVIDENCE:
                self._set(name, role=Role.IGNORE, why="not chosen")
        for name, role in self.told.items():
            if self.columns[name].holds is Holds.LABELS:
                raise InputError(f"{excerpt(name)} holds predictions or answers.", field=name)
            if role not in _HOLDS:
                self._set(name, role=role, why="not chosen" * (role is Role.IGNORE))

    def _fill(self) -> None:
        told = [
            require_column(n, list(self.columns), self.file, "--fill") for n in self.options.fill
        ]
        names = [
            n for n, c in self.columns.items() if c.holds not in (*guess.FIGURES, Holds.LABELS)
        ]
        sparse = [n for n in names if not self.is_listed and is_sparse(self.cells[n], self.lines)]
        filled = [*told, *proves_fill(self.body, self.cells.select(names), sparse)]
        self.cells = fill_down(self.cells, filled, self.body.verdicts)
        for name in filled:
            self._set(name, fill=True)
        for name in (name for name in sparse if name not in filled):
            role, values = self.columns[name].role, self.values(name)
            blanks = f"Most groups in {excerpt(name)} are named on one line alone"
            if name in self.told:
                continue
            if role in (Role.YEAR, Role.SCENARIO) or kinds.kinds_of_values(name, values):
                if len(values) > 1:
                    self.ask(
                        f"{blanks}. If its blanks mean 'as above', say so with --fill; if not, "
                        f"give --role {excerpt(name + '=ignore')}.",
                        "--fill",
                        [name],
                    )
            elif role in (Role.PLACE, Role.FUND, Role.FUNCTION, Role.PROGRAM):
                self.notes.append(
                    f"{blanks}, and its blanks were left blank. If they mean 'as above', add "
                    f"--fill {excerpt(name)}."
                )

    def _coding(
        self, files: Sequence[Source], limits: Limits
    ) -> tuple[Coding | None, Sequence[Candidate]]:
        options = self.options
        if (self.saved or (self.is_listed and self.named(*EVIDENCE))) and not options.chart:
            coding = self.saved.coding if self.saved else None
            is_whole = coding and all(slot.column in self.columns for slot in coding.slots)
            if self.saved or is_competition_file(self.columns):
                return coding if is_whole else None, ()
        unread = (*guess.FIGURES, Holds.LABELS, Holds.DATES, Holds.PEOPLE, Holds.NOTHING)
        names = [
            n for n, c in self.columns.items() if c.holds not in unread and c.role is not Role.YEAR
        ]
        by_name = {source.name: source for source in files}
        charts = [by_name.pop(name, name) for name in options.chart] + list(by_name.values())
        if not names:
            return None, ()
        cells = rows_of(self.cells.select(names), self.lines)
        roles = {name: role.value for name, role in self.told.items()}
        found = fit(cells, charts, roles, limits, options.encoding)
        for slot in found.coding.slots if found.coding else ():
            if (
                slot.titles
                and slot.titles not in self.told
                and slot.titles in self.named(*EVIDENCE)
            ):
                self._set(slot.titles, role=role_of_slot(slot))
        return found.coding, found.candidates

    def _decide(self, found: dict[Kind, np.ndarray], why: str) -> None:
        for kind, rows in found.items():
            if kind is not Kind.SPENDING:
                self.kinds.mark(rows & self.undecided, kind, why)
            self.undecided &= ~rows

    def _mark_kinds(self) -> None:
        """The plainest evidence goes first: a type, a heading, a code, and last a title."""
        for name, column in self.columns.items():
            told = self.told.get(name)
            if column.holds not in (Holds.WORDS, Holds.CODES) or told not in (None, Role.KIND):
                continue
            if of_value := kinds.kinds_of_values(name, self.values(name), told=bool(told)):
                said = {value: kind.value for value, kind in of_value.items()}
                found = self.cells[name].replace_strict(said, default=None)
                self._decide(kinds.masks_of(found), f"{name} says so")
                if len(said) == len(self.values(name)) and len(said) <= len(Kind):
                    self._set(name, role=Role.KIND, why="")
            elif (lettered := kinds.kinds_in_codes(self.cells[name], self.lines)) is not None:
                self._decide(kinds.masks_of(lettered), f"the letter in {name} says so")
        self._decide(self.body.kinds, "its sheet, heading or total says so")
        coded = {}
        if self.coding:
            coded = kinds.masks_of(self.decoded["kind"])
        # Some charts number the balance sheet as they number spending, so a title may overrule.
        spends = coded.pop(Kind.SPENDING, np.zeros_like(self.lines))
        self._decide(coded, "the chart of accounts says so")
        if self.undecided.any():
            self._mark_by_titles(spends)
        self.undecided &= ~spends

    def _mark_by_titles(self, spends: Mask) -> None:
        def having(pattern: str, holds: Holds) -> list[str]:
            found = (n for n, c in self.columns.items() if c.holds is holds)
            return [n for n in found if re.search(pattern, " ".join(header_words(n)))]

        titles = having(r"\b(?:account|acct|object|obj|gl|category|function|source)\b", Holds.WORDS)
        titles = [name for name in titles if self.told.get(name) is not Role.IGNORE]
        # What a check was for is not an account's title: a district pays taxes too.
        if not having(r"\b(?:account|acct|object|obj|gl)\b", Holds.WORDS):
            titles += [] if self.named(Role.VENDOR) else self.named(Role.DESCRIPTION)[:2]
        codes = having(r"\b(?:account|acct|object|obj|gl|code)\b", Holds.CODES)
        for name in titles:
            found = kinds.kinds_in_titles(self.cells[name])
            may_overrule = (found == Kind.BALANCE.value) & (self.columns[name].role is Role.OBJECT)
            found = found.set(pl.Series(spends & ~mask_of(may_overrule)), None)
            if not (mask_of(found.is_not_null()) & self.undecided).any():
                continue
            self._decide(kinds.masks_of(found), "its title says so")
            for code in [name] * self.columns[name].coded + codes:
                words = self.cells[name].set(pl.Series(~self.lines), None)
                if (alike := kinds.kinds_in_series(self.cells[code], words, found)) is not None:
                    self._decide(
                        kinds.masks_of(alike.set(pl.Series(spends), None)),
                        "accounts numbered like it say so",
                    )
                    break

    def _ask_about(self, candidates: Sequence[Candidate]) -> None:
        """Ask which chart a file follows only if the answer would move money."""
        for candidate in (candidate for candidate in candidates if candidate.left_out):
            found = decode(self.cells, candidate.coding)["kind"] != Kind.SPENDING.value
            if (mask_of(found) & self.undecided & (self.body.sums != 0)).any():
                names = [str(candidate.coding.chart) for candidate in candidates]
                codes = [code for codes in candidate.left_out.values() for code in codes]
                self.ask(
                    f"The codes of {self.file} may follow the chart of accounts {listed(names)}, "
                    f"in which {listed(codes, 5)} would not be spending; name the chart with "
                    "--chart, or give --chart none.",
                    "--chart",
                    [*names, "none"],
                )
                return


def role_of_slot(slot: Slot) -> Role:
    return Role.FUND if slot.role == "grant" else Role(slot.role)


def roles_told(
    options: ReadOptions, names: Sequence[str], file: str | None = None
) -> dict[str, Role]:
    """What `--role` says. Without `file`, a column that is not there yet is passed over."""
    told = {}
    for text in options.role:
        name, _, role = text.rpartition("=")
        if not name or role.strip().lower() not in list(Role):
            raise InputError(
                f"--role takes COLUMN=ROLE, not {excerpt(text)}. The roles are {', '.join(Role)}.",
                option="--role",
                choices=map(str, Role),
            )
        found = require_column(name, names, file, "--role") if file else find_column(name, names)
        if found:
            told[found] = Role(role.strip().lower())
    return told


def _is_listed(names: Sequence[str]) -> bool:
    return bool(added_headers(names)) or is_competition_file(names)


def _read_body(
    grids: Sequence[Grid], options: ReadOptions, saved: Plan | None, sheets: Sequence[Sheet]
) -> Body:
    stack = Stack(grids, sheets)
    names = stack.cells.columns
    added = added_headers(names)
    if added and grids[0].delimiter:
        # Take off the apostrophes that kept our own CSV's cells from running as formulas.
        escape = rf"^'([{re.escape(''.join(FORMULA_STARTS[:4]))}])"
        plain = pl.exclude(added).str.replace(escape, "$1")
        stack.cells = stack.cells.with_columns(plain)
    body = Body(stack, _holds(stack, options, saved), options.decimal)
    settled = None
    if _is_listed(names):
        # Training data and our own output are lists of lines. Only a row added by hand is in doubt.
        marks = added or [name for name in names if name_key(name) in COMPETITION_KEYS]
        filled = sum(mask_of(stack.cells[name].is_not_null()).astype(np.int8) for name in marks)
        settled = np.greater(filled, 0 if added else 1)
    elif not body.money and not any(HEADERS.intersection(header_words(name)) for name in names):
        if len(grids) == 1 and not (options.text or options.role):
            raise InputError(
                f"{stack.file} is not a table of budget lines: it has no column of amounts, and "
                "no header such as Description."
            )
    body.sort_rows(settled)
    body.fill_merged()
    return body


def _holds(stack: Stack, options: ReadOptions, saved: Plan | None) -> dict[str, Holds]:
    """What each column holds, as far as is needed to tell lines from other rows."""
    names = stack.cells.columns
    samples = {n: guess.sample_of(rows_of(stack.cells[n], stack.in_body)) for n in names}
    samples = {n: [cell for cell in cells if cell != n] for n, cells in samples.items()}
    holds = {name: guess.holds_of(name, samples[name]) for name in names}
    # Figures under a header that says nothing could be the amount, unless another says it is.
    money = [name for name in names if holds[name] is Holds.MONEY]
    may_be_wide = len(money) > 1 or all(TOTALS.intersection(header_words(n)) for n in money)
    if not any(AMOUNTS.issuperset(header_words(name) or [""]) for name in money):
        for name in (name for name in names if holds[name] is Holds.NUMBERS):
            if may_be_wide or guess.share(r"\d{4}", samples[name]):
                holds[name] = Holds.MONEY
    if is_competition_file(names):
        standard = {"total": Holds.MONEY, "fte": Holds.FTE}
        holds = {name: standard.get(name_key(name), Holds.CODES) for name in names}
    if saved:
        known = {column.name: column.holds for column in saved.columns}
        holds = {name: known.get(name, Holds.CODES) for name in names}
    told = dict.fromkeys(options.text, Role.DESCRIPTION) | roles_told(options, names)
    told |= dict.fromkeys([*options.amount, *options.subtract, COUNTED], Role.AMOUNT)
    for name, role in told.items():
        if (found := find_column(name, names)) and role is not Role.IGNORE:
            other = Holds.CODES if holds[found] in guess.FIGURES else holds[found]
            holds[found] = _HOLDS.get(role, other)
    labels = [*added_headers(names), *label_headers(names).values()]
    return holds | dict.fromkeys(labels, Holds.LABELS)


def _check_spill(stack: Stack, lines: Mask) -> None:
    """An amount with a comma and no quotation marks spills into a column with no header."""
    name = stack.cells.columns[-1]
    if stack.grids[0].delimiter == "," and stack.headers[0] and name.startswith(UNNAMED):
        is_spilt = mask_of(stack.cells[name].str.contains(r"^\d{2,3}(?:\.\d+)?\)?$")) & lines
        if is_spilt.any() and rows_of(stack.cells[name], lines).null_count():
            row = int(is_spilt.argmax())
            raise InputError(
                f"{stack.place(row)} has more cells than the header, from "
                f"{excerpt(stack.cells[name][row])} on; put quotation marks around a cell that "
                "holds a comma."
            )
