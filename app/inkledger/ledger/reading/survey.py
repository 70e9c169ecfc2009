"""All that a file proves about itself, whichever year or amount is then read from it."""

from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np
import polars as pl
from msgspec.structs import replace

from inkledger.budget.rows import COMPETITION_KEYS, is_competition_file
from inkledger.errors import InputError, Question, excerpt
from inkledger.ledger.charts.coding import Coding, Slot
from inkledger.ledger.charts.decoding import decode
from inkledger.ledger.charts.fitting import Candidate, fit
from inkledger.ledger.distinct import Distinct, Mask, mask_of
from inkledger.ledger.options import ReadOptions
from inkledger.ledger.plan import EVIDENCE, Column, Holds, Kind, Role, Sheet
from inkledger.ledger.reading import columns as guess
from inkledger.ledger.reading.dates import dates_of, fiscal_years, years_named
from inkledger.ledger.reading.first_look import (
    FIGURE_ROLES,
    is_listed,
    read_body,
    roles_told,
)
from inkledger.ledger.reading.headers import Headed
from inkledger.ledger.reading.rows import kinds
from inkledger.ledger.reading.rows.blanks import fill_down, is_sparse, proves_fill
from inkledger.ledger.reading.rows.titles import kinds_by_title, void_rows
from inkledger.ledger.reading.rows.verdicts import Verdicts
from inkledger.ledger.reading.sheets import choose_sheets
from inkledger.ledger.reading.stack import listed, require_columns, rows_of
from inkledger.ledger.reading.vocabulary import AMOUNTS, header_words, scenario_in
from inkledger.ledger.saved_plan import saved_plan
from inkledger.ledger.years import year_in, year_of
from inkledger.limits import Limits
from inkledger.tables.source import Source
from inkledger.tables.table import find_column
from inkledger.text import name_key

SHEET = "Sheet"
CONSTANT = "the same on every line"


class Survey:
    def __init__(
        self,
        sheets: Sequence[Headed],
        options: ReadOptions,
        limits: Limits,
        charts: Sequence[Source],
    ) -> None:
        self.file, self.options = sheets[0].grid.file, options
        plans = (saved_plan(sheet.grid, list(sheet.names.values())) for sheet in sheets)
        self.saved = next(filter(None, plans), None)
        read = partial(read_body, options=options, saved=self.saved)
        left, self.body, self.questions = choose_sheets(sheets, options, read)
        self.sheets = tuple(
            Sheet(sheet.grid.sheet, sheet.header, len(sheet.grid), left.get(index, ""))
            for index, sheet in enumerate(sheets)
        )
        self.stack, self.cells = self.body.stack, self.body.cells
        self.is_listed = is_listed(self.stack.cells.columns)
        self.lines = self.body.verdicts.lines
        self.notes: list[str] = []
        self._values: dict[str, list[str]] = {}
        self._distinct: dict[str, Distinct] = {}
        if not self.lines.any():
            raise InputError(f"{self.file} has a header and no lines.")
        limits.check("max_ledger_lines", int(self.lines.sum()), f"lines in {self.file}")
        self._add_sheet_columns()
        self.columns = {name: self._column(name) for name in self.cells.columns}
        self.told = roles_told(options, self.cells.columns, self.file)
        self._settle_roles()
        self._fill()
        self.coding, candidates = self._coding(charts, limits)
        self.decoded = (
            decode(self.cells, self.coding, self.distinct) if self.coding else pl.DataFrame()
        )
        # Revenue and the balance sheet.
        self.kinds = Verdicts(len(self.stack))
        # The lines that nothing marks as spending, or as anything else.
        self.undecided = self.lines.copy()
        # The columns that mark some rows as spending in so many words.
        self.typed: list[str] = []
        if not self.is_listed:
            self._mark_kinds()
            self._ask_about(candidates)

    def serves(self, options: ReadOptions) -> bool:
        """Whether options differ from its own only in which of its rows and amounts they choose."""
        own = self.options
        amounts, before = [*options.amount, *options.subtract], [*own.amount, *own.subtract]
        is_known = all(find_column(name, self.body.money) for name in amounts)
        if amounts != before and (before or self.questions or not is_known):
            return False
        chosen = {name: getattr(own, name) for name in ("year", "where", "amount", "subtract")}
        return replace(options, **chosen) == own

    def named(self, *roles: Role) -> list[str]:
        return [name for name, column in self.columns.items() if column.role in roles]

    @cached_property
    def years(self) -> pl.Series | None:
        """Each row's fiscal year, from a column of years or else of dates."""
        for name in self.named(Role.YEAR):
            return years_named(self.distinct(name))
        dates = self.named(Role.DATE)
        return fiscal_years(dates_of(self.distinct(dates[0]))) if dates else None

    def ask(self, message: str, option: str, choices: Sequence[str]) -> None:
        self.questions.append(Question(message, option, choices, self.file))

    def distinct(self, name: str) -> Distinct:
        if name not in self._distinct:
            cells, own = self.cells[name], self.stack.cells.get_column(name, default=None)
            is_same = own is not None and (self.cells is self.stack.cells or cells.equals(own))
            self._distinct[name] = self.stack.distinct(name) if is_same else Distinct(cells)
        return self._distinct[name]

    def values(self, name: str) -> list[str]:
        """The different cells of the lines: all of them if they are few."""
        if name not in self._values:
            cells = rows_of(self.cells[name], self.lines)
            some = list(dict.fromkeys(guess.sample_of(cells)))
            every = some if len(some) > 30 else self._among_lines(name).head(200)
            self._values[name] = list(every)
        return self._values[name]

    def _among_lines(self, name: str) -> pl.Series:
        cells = self.distinct(name)
        return cells.values.filter(cells.among(self.lines))

    def _holding(self, *holds: Holds) -> list[str]:
        return [name for name, column in self.columns.items() if column.holds in holds]

    def _required(self, names: Sequence[str], option: str) -> list[str]:
        return require_columns(names, list(self.columns), self.file, option)

    def _set(self, name: str, **changes: object) -> None:
        self.columns[name] = replace(self.columns[name], **changes)

    def _add_sheet_columns(self) -> None:
        names = [str(grid.sheet) for grid in self.stack.grids]
        if len(names) == 1 or self.is_listed:
            return
        found = (year_of(name) if len(name) == 4 else year_in(name) for name in names)
        years = [year and f"FY{year}" for year in found]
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
        is_heading = holds is None or not rows_of(self.stack.cells[name], self.lines).count()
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
        # With nothing better, a constant or a column called Name describes the lines.
        for name in () if self.named(*EVIDENCE) else self._holding(Holds.WORDS, Holds.PEOPLE):
            if header_words(name) == ["name"] or self.columns[name].why == CONSTANT:
                self._set(name, role=Role.DESCRIPTION, why="")
        texts = self._required(self.options.text, "--text")
        for name, column in self.columns.items() if texts else ():
            if name in texts and column.role not in EVIDENCE:
                self.told.setdefault(name, Role.DESCRIPTION)
            elif name not in texts and column.role in EVIDENCE:
                self._set(name, role=Role.IGNORE, why="not chosen")
        for name, role in self.told.items():
            if self.columns[name].holds is Holds.LABELS:
                raise InputError(f"{excerpt(name)} holds predictions or answers.", field=name)
            if role not in FIGURE_ROLES:
                self._set(name, role=role, why="not chosen" * (role is Role.IGNORE))

    def _fill(self) -> None:
        names = self._holding(*set(Holds) - {*guess.FIGURES, Holds.LABELS})
        sparse = [n for n in names if not self.is_listed and is_sparse(self.cells[n], self.lines)]
        filled = self._required(self.options.fill, "--fill")
        filled += proves_fill(self.body, self.cells.select(names), sparse)
        self.cells = fill_down(self.cells, filled, self.body.verdicts)
        for name in filled:
            self._distinct.pop(name, None)
            self._set(name, fill=True)
        for name in (name for name in sparse if name not in filled and name not in self.told):
            role, values = self.columns[name].role, self.values(name)
            blanks = f"{excerpt(name)} has blanks under its names, which may mean 'as above'."
            picks_rows = role in (Role.YEAR, Role.SCENARIO) or kinds.kinds_of_values(name, values)
            if picks_rows and len(values) > 1:
                ignore = excerpt(f"{name}=ignore")
                self.ask(f"{blanks} If so, give --fill; if not, --role {ignore}.", "--fill", [name])
            elif role in (Role.PLACE, Role.FUND, Role.FUNCTION, Role.PROGRAM):
                self.notes.append(
                    f"{blanks} They stay blank unless you add --fill {excerpt(name)}."
                )

    def _coding(
        self, files: Sequence[Source], limits: Limits
    ) -> tuple[Coding | None, Sequence[Candidate]]:
        if self.saved and not self.options.chart:
            coding = self.saved.coding
            is_whole = coding and all(slot.column in self.columns for slot in coding.slots)
            return coding if is_whole else None, ()
        names = self._holding(Holds.WORDS, Holds.CODES, Holds.NUMBERS)
        names = [name for name in names if name not in self.named(Role.YEAR)]
        if not names or is_competition_file(self.columns):
            return None, ()
        by_name = {source.name: source for source in files}
        charts = [by_name.pop(name, name) for name in self.options.chart] + list(by_name.values())
        cells = rows_of(self.cells.select(names), self.lines)
        roles = {name: role.value for name, role in self.told.items()}
        found = fit(cells, charts, roles, limits, self.options.encoding)
        for slot in found.coding.slots if found.coding else ():
            if slot.titles in set(self.named(*EVIDENCE)) - set(self.told):
                self._set(str(slot.titles), role=role_of_slot(slot))
        return found.coding, found.candidates

    def _ask_about(self, candidates: Sequence[Candidate]) -> None:
        """Ask which chart a file follows only if the answer would move money."""
        for candidate in (candidate for candidate in candidates if candidate.left_out):
            found = (
                decode(self.cells, candidate.coding, self.distinct)["kind"] != Kind.SPENDING.value
            )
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

    def _decide(self, rows: Mask, kind: Kind, why: str) -> None:
        if kind is not Kind.SPENDING:
            self.kinds.mark(rows & self.undecided, kind, why)
        self.undecided &= ~rows

    def _mark_kinds(self) -> None:
        """The plainest evidence goes first: a type, a heading, a code, and last a title."""
        for name in self._holding(Holds.WORDS, Holds.CODES):
            if self.told.get(name) in (None, Role.KIND):
                self._mark_types(name)
        for kind, rows in self.body.kinds.items():
            self._decide(rows, kind, "its sheet, heading or total says so")
        spends = np.zeros_like(self.lines)
        if self.coding:
            spends = mask_of(self.decoded["kind"] == Kind.SPENDING.value)
            for kind in (Kind.REVENUE, Kind.BALANCE):
                rows = mask_of(self.decoded["kind"] == kind.value)
                self._decide(rows, kind, "the chart of accounts says so")
        columns = [c for c in self.columns.values() if self.told.get(c.name) is not Role.IGNORE]
        for found in kinds_by_title(self.distinct, columns, self.lines, spends, self.body.sums):
            self._decide(*found)
        self.undecided &= ~spends
        names = self._holding(Holds.WORDS, Holds.CODES, Holds.DATES)
        void = void_rows(self.distinct, names, self.lines * self.body.sums)
        if void.any():
            self.kinds.mark(void, Kind.UNSELECTED, "it is void")
            self.notes.append(
                f"Rows marked as void, cancelled or rejected are left out: {void.sum():,}."
            )

    def _mark_types(self, name: str) -> None:
        cells, values = self.distinct(name), self.values(name)
        said = kinds.kinds_of_values(name, values, told=name in self.told)
        why = f"{name} says so" if said else f"the letter in {name} says so"
        if Kind.SPENDING in said.values():
            self.typed.append(name)
        if 0 < len(said) == len(values) <= len(Kind):
            self._set(name, role=Role.KIND, why="")
        said = said or kinds.kinds_in_codes(cells, self.lines)
        for kind in dict.fromkeys(said.values()):
            self._decide(
                cells.rows(np.array([said.get(v) is kind for v in cells.values])), kind, why
            )


def role_of_slot(slot: Slot) -> Role:
    return Role.FUND if slot.role == "grant" else Role(slot.role)
