"""Words in any script, whatever their case and punctuation, and the rule for equal names."""

import re
import unicodedata

# Both count as white space to `str.split`.
CELL_BREAK = "\x1f"
PHRASE_BREAK = "\x1e"

# Thai, Lao, Burmese, Khmer, kana and Han put no spaces between words, so each character counts
# as a word, and the models' pairs of words find the real ones.
UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\U00020000-\U000323af]"
)
REMEMBERED_CHARACTERS = 10_000
# Spreadsheets drop these. Those of a later part count, or 1.05 would be 1.5.
_LEADING_ZEROS = re.compile(r"(?<!\d)(?<!\d )0+(?=\d)")
_IDLE_SPACE = re.compile(r"(?<!\d) | (?!\d)")


class _Spacing(dict[int, str]):
    """A table for `str.translate` that leaves only spaces between words."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if unicodedata.category(character)[0] not in "LMN":
            character = " "
        elif UNSPACED.match(character):
            character = f" {character} "
        if len(self) < REMEMBERED_CHARACTERS:
            self[code] = character
        return character


_SPACING = _Spacing({ord(CELL_BREAK): CELL_BREAK, ord("|"): PHRASE_BREAK})
# The same for the ASCII in UTF-8, since bytes translate several times faster.
ASCII_SPACING = bytes(range(128)).decode().lower().translate(_SPACING).encode()
ASCII_SPACING += bytes(range(128, 256))


def words(text: str) -> list[str]:
    """The words of a text in lower case: `TEACHER,MATH (Title I)` has four."""
    return spaced(text).split()


def spaced(text: str) -> str:
    """The same words among spaces. `CELL_BREAK` stays, and a `|` becomes `PHRASE_BREAK`."""
    if text.isascii():
        return text.encode().translate(ASCII_SPACING).decode()
    return unicodedata.normalize("NFKC", text).casefold().translate(_SPACING)


def name_key(name: str) -> str:
    """What spellings of a name share: `St. Mary 07` is `ST MARY 7`, but 1-11 is not 11-1."""
    return _IDLE_SPACE.sub("", _LEADING_ZEROS.sub("", " ".join(words(name))))
