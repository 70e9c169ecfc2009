"""Mends the quotation marks that people and old programs write, which a strict reader would not.

What comes out is regular CSV, with every row of the file still a row.
"""

import re
from functools import cache

from inkledger.errors import InputError


class Quoting:
    """The ways in which a cell holds quotation marks, under one delimiter."""

    def __init__(self, delimiter: str) -> None:
        def compiled(pattern: str) -> re.Pattern[bytes]:
            pattern = pattern.replace("END", r"(?![^,\r\n])").replace(",", re.escape(delimiter))
            return re.compile(pattern.encode())

        self.delimiter = delimiter.encode()
        regular = r'(?<![^,\n])"(?!,")[^"\n]*+(?:""[^"\n]*+)*+"END'
        self.regular = compiled(regular)
        self.up_to_irregular = compiled(rf'(?:[^"]*+{regular})*+[^"]*+')
        # With spaces around it or several lines, or ="007", which keeps Excel from dropping zeros.
        self.enclosed = compiled(r'(?: *|=)"([^"]*+(?:""[^"]*+)*+)" *END')
        self.literal = [
            compiled(r' *"([^"\n]*+(?<!,)"(?:[^,\n]|, )*?)" *END'),  # "3" binders"
            compiled(r'( *"[^"\n]*+(?<!,)"[^,\r\n]*)'),  # "Wonders" textbooks
            compiled(r'( *+[^"][^,\r\n]*)'),  # Rulers 12"
        ]
        # Prose has a space after its commas.
        self.divider = compiled("," if delimiter == "\t" else r",(?! [^\d ])")
        self.figure = compiled(r"(?:^|,) *[-$(]*\d[\d.]*\)? *END")

    def mended(self, data: bytes, name: str, width: int) -> bytes:
        """`width` is the number of cells in the table's usual row."""
        out, done, view = bytearray(), 0, memoryview(data)
        # A row of many quoted cells is looked into once.
        checked = -1
        while (quote := self._next_irregular(data, done)) < len(data):
            start = data.rfind(b"\n", done, quote) + 1 or done
            start = data.rfind(self.delimiter, start, quote) + 1 or start
            out += view[done:start]
            if match := self.enclosed.match(data, start):
                text = match[1]
                if match.end() > checked and (b"\n" in text or text == self.delimiter):
                    checked = end if (end := data.find(b"\n", match.end())) >= 0 else len(data)
                    if self._are_rows(data[data.rfind(b"\n", 0, start) + 1 : checked], width):
                        raise self._unclosed(out, name)
            elif match := next(filter(None, (p.match(data, start) for p in self.literal)), None):
                text = match[1].replace(b'"', b'""')
            else:
                raise self._unclosed(out, name)
            out += b'"%b"' % text
            done = match.end()
        return b"".join((out, view[done:])) if done else data

    def _next_irregular(self, data: bytes, start: int) -> int:
        match = self.up_to_irregular.match(data, start)
        assert match is not None
        return match.end()

    def _are_rows(self, text: bytes, width: int) -> bool:
        """Whether the marks are strays, such as dittos: the rows are whole if they are ignored."""
        if width < 2:
            return False
        lines = self.regular.sub(b"", text).split(b"\n")
        if len(lines) == 1:
            return lines[0].count(self.delimiter) == width - 1
        rows = [
            line
            for line in lines
            if len(self.divider.findall(line)) >= width - 1
            or (line.count(self.delimiter) == width - 1 and self.figure.search(line))
        ]
        return len(rows) > 1 and any(map(self.figure.search, rows))

    @staticmethod
    def _unclosed(before: bytearray, name: str) -> InputError:
        row = b"".join(before.split(b'"')[::2]).count(b"\n") + 1
        return InputError(
            f"{name}, row {row} has a quotation mark that is not closed at the end of its cell, "
            "and would swallow the cells after it: take it out, or write what it stands for."
        )


quoting_for = cache(Quoting)
