"""Takes a workbook on stdin, and pickles its sheets, or what stopped it, to stdout.

The message of an InputError lacks its first word, which is the file's name.
"""

import contextlib
import gc
import pickle
import sys

from inkledger.errors import InputError
from inkledger.tables.workbooks.sheet import CELL_BYTES, Book, TooLargeError
from inkledger.tables.workbooks.unpacking import read_sheets


def main() -> None:
    memory, most_rows, most_cells = map(int, sys.argv[1:])
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        # A cap that is already lower stays.
        with contextlib.suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    gc.disable()
    outcome: object
    try:
        sheets = read_sheets(sys.stdin.buffer.read(), most_rows, most_cells)
        outcome = Book(sheets, memory // CELL_BYTES)
    except (TooLargeError, InputError, MemoryError) as error:
        outcome = error
    pickle.dump(outcome, sys.stdout.buffer)


if __name__ == "__main__":
    main()
