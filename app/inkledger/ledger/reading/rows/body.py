"""A stack's rows, sorted into lines and all that a report prints around them."""

import re
from collections.abc import Mapping
from functools import cached_property, reduce
from operator import add, or_

import numpy as np
import polars as pl

from inkledger.ledger.distinct import Ints, Mask, mask_of
from inkledger.ledger.plan import Holds, Kind
from inkledger.ledger.reading.columns import FIGURES
from inkledger.ledger.reading.rows import pages
from inkledger.ledger.reading.rows.headings import (
    WRAPPED,
    Heading,
    Layout,
    caption_of,
    heading_columns,
    sort_bare_rows,
)
from inkledger.ledger.reading.rows.kinds import kind_named, kinds_by_heading
from inkledger.ledger.reading.rows.marks import RESULT, blanks_pattern, is_plain, marks_of
from inkledger.ledger.reading.rows.repeats import listed_again, whole_group
from inkledger.ledger.reading.rows.totals import STALE, Run, find_totals
from inkledger.ledger.reading.rows.verdicts import Verdicts
from inkledger.ledger.reading.stack import Stack, joined
from inkledger.ledger.reading.vocabulary import ALL_SPENDING, SPENT_ON
from inkledger.ledger.years import year_in
from inkledger.tables.numbers import to_cents
from inkledger.tables.places import column_letters
from inkledger.tables.table import find_column

_LESS = r"(?i)^less(?::| (?:est|vacan|transf|reimb|saving))"


class Body:
    def __init__(self, stack: Stack, holds: Mapping[str, Holds], decimal: str | None) -> None:
        self.stack, self.holds, self.decimal = stack, holds, decimal
        self.money = [name for name in holds if holds[name] is Holds.MONEY]
        self.verdicts = Verdicts(len(stack))
        # The stack's cells, with wrapped text joined and headings as columns.
        self.cells = stack.cells
        # By their rows: the totals with what they add up, and their labels.
        self.runs: dict[int, Run] = {}
        self.labels: dict[int, str] = {}
        # The lines that may be totals, with nothing to settle it.
        self.doubts = np.zeros(len(stack), bool)
        # The rows whose kind a sheet, a heading or a total names.
        self.kinds: dict[Kind, Mask] = {}

    @cached_property
    def figures(self) -> dict[str, Ints]:
        """Each column of money in cents, as well as can be told before a mark is settled."""
        found = {}
        for name in self.money:
            numbers = self.stack.numbers(name)
            marks = numbers.marks or {"," if self.stack.grids[0].delimiter == ";" else "."}
            values = numbers.values(self.decimal or max(marks)).fill_null(0).clip(-1e13, 1e13)
            found[name] = self.with_deductions(to_cents(values).to_numpy())
        return found

    def with_deductions(self, cents: Ints) -> Ints:
        """A row such as `Less: vacancies` is taken away, though it is printed with no sign."""
        is_deducted = self._deductions.any() and cents.sum() > 0
        return np.where(self._deductions, -abs(cents), cents) if is_deducted else cents

    @cached_property
    def _deductions(self) -> Mask:
        words = (name for name, holds in self.holds.items() if holds is Holds.WORDS)
        found = (self.stack.distinct(name).saying(_LESS) for name in words)
        return reduce(or_, found, np.zeros(len(self.stack), bool))

    @property
    def earns(self) -> Mask:
        """The rows that are named as revenue or as the balance sheet."""
        others = [rows for kind, rows in self.kinds.items() if kind is not Kind.SPENDING]
        return reduce(or_, others, np.zeros(len(self.stack), bool))

    def sort_rows(self, settled: Mask | None = None) -> None:
        """Give each row that is not a line its verdict. `settled` rows are lines already."""
        stack, verdicts = self.stack, self.verdicts
        none = np.zeros(len(stack), bool)
        has_figure, has_text = none.copy(), none.copy()
        for name in self.money:
            has_figure |= mask_of(stack.numbers(name).is_number)
            has_text |= mask_of(stack.numbers(name).is_text)
        titles = pages.mark_pages(stack, self.money, has_figure, verdicts)
        is_open = verdicts.lines if settled is None else verdicts.lines & ~settled
        if not (self.money and is_open.any()):
            return
        pages.mark_footers(stack.cells, is_open & (has_text | ~has_figure), verdicts)
        columns = [n for n, holds in self.holds.items() if holds not in (*FIGURES, Holds.LABELS)]
        words = [name for name in columns if self.holds[name] in (Holds.WORDS, Holds.PEOPLE)]
        pattern = blanks_pattern(stack.cells.select(columns)) if columns else none.astype(np.int64)
        rows = verdicts.lines & (has_figure | has_text)
        bare = verdicts.lines & ~rows & (pattern > 0)
        for name in (n for n, holds in self.holds.items() if holds in (Holds.FTE, Holds.COUNTS)):
            bare &= ~mask_of(stack.numbers(name).is_number) if bare.any() else bare
        if rows.any():
            self._mark_totals(pattern, rows, bare, is_open)
        if settled is not None:
            return
        for name in words:
            if (group := whole_group(stack.distinct(name), self.sums * verdicts.lines)) is not None:
                verdicts.mark(group, Kind.TOTAL, "it adds up other rows")
                break
        if columns:
            remarks = np.flatnonzero(has_text & (pattern == 0))
            errors = joined(stack.cells[remarks]).str.contains(r"(?:^|\| )[=#]")
            verdicts.mark(remarks[~mask_of(errors)], Kind.NOTE, "note")
        layout = Layout(stack, columns, pattern, verdicts.lines & rows, self.runs)
        named = joined(stack.cells[list(self.runs)].select(words or columns or self.money), " ")
        self.labels = {
            r: text for r, text in zip(self.runs, named, strict=True) if text
        } | self.labels
        headings = sort_bare_rows(layout, bare, words, self.labels.values(), verdicts)
        self._join_wrapped(words)
        self._use_headings(layout, headings, titles)

    def _mark_totals(self, pattern: Ints, rows: Mask, bare: Mask, is_open: Mask) -> None:
        marks = marks_of(self.stack, self.figures, self.holds, pattern, rows, bare)
        found, index = find_totals(marks.rows), marks.index
        if not any(run.exact for run in found.runs.values()):
            # Amid a list that has no totals, `Bus trips total` is as likely to be a line.
            for row, run in list(found.runs.items()):
                label = marks.labels.get(index[row], "")
                if run.gap > STALE and 1 < row < len(index) - 5 and not is_plain(label):
                    found.doubts.append(row)
                    del found.runs[row]
        self.doubts[index[found.doubts]] = True
        for row, run in found.runs.items():
            if is_open[index[row]]:
                start = int(index[min(run.start, len(index) - 1)])
                stop = max(int(index[max(run.stop - 1, 0)]) + 1, start)
                self.runs[int(index[row])] = run._replace(start=start, stop=stop)
        self.labels = {row: label for row, label in marks.labels.items() if row in self.runs}
        results = [row for row, label in self.labels.items() if re.match(RESULT, label)]
        self.verdicts.mark(results, Kind.TOTAL, "it is worked out from other rows")
        exact = [row for row, run in self.runs.items() if run.exact]
        self.verdicts.mark(exact, Kind.TOTAL, "it adds up other rows")
        self.verdicts.mark(list(self.runs), Kind.TOTAL, "it is printed as a total")
        for row in results:
            if self.labels[row] in self.stack.cells.select(self.money).row(row):
                # The header of another table, of counts, unless it numbers a page.
                end = self.stack.starts[self.stack.sheet[row] + 1]
                self.doubts[row:end] |= ":" not in self.labels[row]
            del self.runs[row], self.labels[row]

    @cached_property
    def sums(self) -> Ints:
        """Each row's money in all its columns together."""
        return reduce(add, list(self.figures.values()) or [np.zeros(len(self.stack), np.int64)])

    def _join_wrapped(self, words: list[str]) -> None:
        wrapped = self.verdicts.because(WRAPPED)
        if wrapped.any():
            owner = np.maximum.accumulate(np.where(wrapped, 0, np.arange(len(wrapped))))
            rows = np.flatnonzero(np.isin(owner, owner[wrapped]))
            parts = self.cells[rows].select(words).group_by(pl.Series(" ", owner[rows]))
            whole = parts.agg(pl.all().str.join(" ").replace("", None)).sort(" ")
            self.cells = self.cells.with_columns(
                self.cells[name].clone().scatter(whole[" "], whole[name]) for name in words
            )

    def _use_headings(
        self, layout: Layout, headings: dict[int, Heading], titles: pages.Titles
    ) -> None:
        stack = self.stack
        parents = [row for row, run in self.runs.items() if run.exact and run.start > row]
        for row in parents:
            cells = [cell for cell in stack.cells.select(layout.columns)[row].row(0) if cell]
            headings[row] = Heading(" ".join(cells), (0, 0))
        texts = {row: heading.text for row, heading in headings.items()}
        captions = {row: text for row, text in titles.constant.items() if caption_of(text)}
        headings |= {row: Heading(t, (-1, 0)) for row, t in (titles.varying | captions).items()}
        years = {row: year for row, text in titles.varying.items() if (year := year_in(text))}
        if len(set(years.values())) > 1:
            headings |= {row: Heading(f"Year: FY{year}", (-1, 0)) for row, year in years.items()}
        # A title, or the first cell of a header, may say that what follows is revenue.
        tops = np.flatnonzero(self.verdicts.because("header"))
        firsts = zip(tops.tolist(), stack.cells[tops].to_series(), strict=True)
        above = {row: text for row, text in firsts if text}
        if len(set(map(kind_named, above.values()))) < 2:
            above = {row: text for row, text in above.items() if " " not in text}
        for row, text in (above | titles.constant | titles.varying).items():
            kind = kind_named(text)
            if kind and (kind is not Kind.SPENDING or row > stack.in_body.argmax()):
                texts[row] = text
        self.kinds = kinds_by_heading(stack, texts, self.labels, self.runs)
        self._mark_credited_revenue(layout)
        again = listed_again(self.sums * (self.verdicts.lines & ~self.earns), self.labels | texts)
        self.verdicts.mark(again, Kind.TOTAL, "it sums up the lines again")
        self._mark_memos(layout, texts)
        for name, column in heading_columns(layout, headings, self.labels).items():
            own = find_column(name, self.cells.columns)
            is_taken = own and self.cells[own].filter(layout.lines).is_not_null().any()
            if own and not is_taken:
                column = self.cells[own].fill_null(column)
            self.cells = self.cells.with_columns(
                column.alias(f"{name} heading" if is_taken else own or name)
            )

    def _mark_credited_revenue(self, layout: Layout) -> None:
        """A total of revenue may add up the negative lines, wherever they lie."""
        credits = layout.lines & (self.sums < 0)
        unproved = [row for row in self.labels if not self.runs[row].exact]
        for row in (row for row in unproved if kind_named(self.labels[row]) is Kind.REVENUE):
            if abs(self.sums[row]) == -self.sums[credits].sum():
                self.kinds[Kind.REVENUE] |= credits
                self.kinds[Kind.SPENDING] &= ~credits

    def _mark_memos(self, layout: Layout, headings: Mapping[int, str]) -> None:
        """Figures under the last total of all spending, none of them named like spending."""
        last = max(self.runs, default=0)
        label = self.labels.get(last, "")
        is_end = (
            re.search(ALL_SPENDING, label)
            and self.runs[last].exact
            and self.runs[last].stop <= last
        )
        if is_end and self.stack.sheet[last] == self.stack.sheet[-1] and layout.columns:
            rows = np.flatnonzero(self.verdicts.lines & ~self.earns)
            rows = rows[rows > last]
            said = joined(self.stack.cells.select(layout.columns)[rows])
            spends = said.str.contains(f"{SPENT_ON}|transfer|contingenc|reserve").any()
            if len(rows) < 20 and not spends and max(headings, default=0) < last:
                self.verdicts.mark(rows, Kind.NOTE, "it follows the total of spending")

    def fill_merged(self) -> None:
        """A cell that is merged down its rows speaks for each."""
        stack = self.stack
        sources: dict[str, Ints] = {}
        for sheet, grid in enumerate(stack.grids):
            for area in (area for area in grid.merged if area.bottom > area.top):
                name = stack.names[sheet].get(column_letters(area.left))
                top, stop = stack.index(sheet, (area.top, area.bottom + 1))
                if name and self.holds[name] not in FIGURES and top < stop and stack.in_body[top]:
                    sources.setdefault(name, np.arange(len(stack)))[top:stop] = top
        for name, rows in sources.items():
            self.cells = self.cells.with_columns(self.cells[name].gather(rows))
