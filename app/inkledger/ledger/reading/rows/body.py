"""A stack's rows, sorted into lines and all that a report prints around them."""

import re
from collections.abc import Mapping
from functools import cached_property, reduce
from itertools import pairwise
from operator import or_

import numpy as np
import polars as pl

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
from inkledger.ledger.reading.rows.marks import RESULT, blanks_pattern, marks_of
from inkledger.ledger.reading.rows.totals import Run, find_totals, rounding
from inkledger.ledger.reading.rows.verdicts import Verdicts
from inkledger.ledger.reading.stack import Ints, Mask, Stack, find_column, joined, mask_of
from inkledger.ledger.reading.vocabulary import SPENT_ON, SUMMARY, header_words
from inkledger.ledger.years import year_in
from inkledger.tables.numbers import to_cents
from inkledger.tables.places import column_letters

_WHOLE_GROUP = (
    r"(?i)\b(?:totals?|all|combined|consolidated)\b|(?:district|system|state).?(?:wide)?$"
)
_VIEW = r"(?i)\b(?:expend\w+|expenses|spending|budget|appropriations) by \w+"
_END = r"(?i)^\W*(?:grand total|total (?:expenditures|expenses))\W*$"
_GRAND = r"(?i)\b(?:grand|report|overall)\b"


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
        # Stretches of lines, first row and last, that may repeat others' money.
        self.doubts: list[tuple[int, int]] = []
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
        for name in (name for name, holds in self.holds.items() if holds is Holds.WORDS):
            values = self.stack.values(name)
            less = values.filter(
                values.str.contains(r"(?i)^less(?::| (?:est|vacan|transf|reimb|saving))")
            )
            if len(less) and cents.sum() > 0:
                rows = mask_of(self.stack.cells[name].is_in(less.implode()))
                cents = np.where(rows, -abs(cents), cents)
        return cents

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
        self._doubt_repeats(verdicts.lines & rows)
        self._mark_whole_groups(words, verdicts.lines & rows)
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
        self.doubts = [(index[row], index[row]) for row in found.doubts if is_open[index[row]]]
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
                end = self.stack.starts[self.stack.sheet[row] + 1] - 1
                self.doubts += [(row, end)] * (":" not in self.labels[row])
            del self.runs[row], self.labels[row]

    def _doubt_repeats(self, lines: Mask) -> None:
        """A check's amount may stand beside each invoice, and a salary beside each of its funds."""
        said = {name: set(header_words(name)) for name in self.holds}
        owners = {"check"}.intersection(*(said[name] for name in self.money))
        if any(words & {"percent", "pct", "split"} for words in said.values()):
            owners |= {"position", "employee", "emp"}
        is_id = (Holds.CODES, Holds.NUMBERS)
        for name in [n for n in said if said[n] & owners and self.holds[n] in is_id][:1]:
            again = mask_of(self.cells[name] == self.cells[name].shift()) & lines
            if (self.sums == np.roll(self.sums, 1))[again].all():
                self.doubts += [(row, row) for row in np.flatnonzero(again).tolist()]

    def _mark_whole_groups(self, words: list[str], lines: Mask) -> None:
        """The rows of a group such as `District` may repeat all the others, wherever they lie."""
        whole = int(self.sums[lines].sum())
        for name in words if whole else ():
            values = self.stack.values(name)
            for value in values.filter(values.str.contains(_WHOLE_GROUP)).head(20):
                rows = mask_of(self.stack.cells[name] == value) & lines
                own = int(self.sums[rows].sum())
                is_whole = abs(whole - 2 * own) <= rounding(own, whole - own, int(lines.sum()))
                if is_whole and 1 < rows.sum() < lines.sum() / 2:
                    self.verdicts.mark(rows, Kind.TOTAL, "it adds up other rows")
                    return

    @cached_property
    def sums(self) -> Ints:
        """Each row's money in all its columns together."""
        return sum(self.figures.values(), np.zeros(len(self.stack), np.int64))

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
        above = {row: text for row, text in firsts if text and " " not in text}
        for row, text in (above | titles.constant | titles.varying).items():
            kind = kind_named(text)
            if kind and (kind is not Kind.SPENDING or row > stack.in_body.argmax()):
                texts[row] = text
        self.kinds = kinds_by_heading(stack, texts, self.labels, self.runs)
        self._mark_credited_revenue(layout)
        self._mark_recaps(layout, texts)
        self._mark_views(layout, texts)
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

    def _mark_recaps(self, layout: Layout, headings: Mapping[int, str]) -> None:
        """A summary, or what follows the grand total, may list the same money again."""
        summaries = [row for row, text in headings.items() if re.search(SUMMARY, text)]
        grand = [row for row, label in self.labels.items() if re.search(_GRAND, label)]
        openers = sorted(summaries + grand)
        spends = layout.lines & ~self.earns
        if not openers or len(openers) > 100:
            return
        before = np.cumsum(np.r_[0, self.sums * spends])
        ends = sorted({*headings, *self.runs, len(spends)})
        for opener, following in zip(openers, [*openers[1:], len(spends)], strict=True):
            near = [end for end in ends if opener < end < following][:5]
            for end in [following, *near]:
                repeated = int(before[end] - before[opener])
                detail = int(before[openers[0]] or before[-1] - before[end])
                if repeated and abs(repeated - detail) <= rounding(repeated, detail, end - opener):
                    again = np.arange(opener, end)
                    self.verdicts.mark(again, Kind.TOTAL, "it sums up the lines again")
                    break
            else:
                if (
                    opener in summaries
                    and before[openers[0]]
                    and before[following] != before[opener]
                ):
                    self.doubts.append((opener, following - 1))

    def _mark_views(self, layout: Layout, headings: Mapping[int, str]) -> None:
        """`Spending by function` and `Spending by object` are the same money."""
        views = sorted(row for row, text in headings.items() if re.search(_VIEW, text))
        cents = self.sums * (self.verdicts.lines & ~self.earns)
        spans = [span for span in pairwise([*views, len(cents)]) if cents[slice(*span)].any()]
        for start, stop in spans[1:]:
            first, own = int(cents[slice(*spans[0])].sum()), int(cents[start:stop].sum())
            if abs(first - own) <= rounding(first, own, stop - start):
                again = np.flatnonzero(cents[start:stop]) + start
                self.verdicts.mark(again, Kind.TOTAL, "it sums up the lines again")

    def _mark_memos(self, layout: Layout, headings: Mapping[int, str]) -> None:
        """Figures under the last total of all spending, none of them named like spending."""
        last = max(self.runs, default=0)
        label = self.labels.get(last, "")
        is_end = re.search(_END, label) and self.runs[last].exact and self.runs[last].stop <= last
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
        self.cells = self.cells.with_columns(self.cells[n].gather(i) for n, i in sources.items())
