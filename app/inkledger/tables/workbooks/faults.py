"""Why a workbook could not be unpacked. These cross from the process that tried."""


class TooLargeError(Exception):
    def __init__(self, rows: int, cells: int) -> None:
        super().__init__(rows, cells)
        self.rows = rows
        self.cells = cells


class PasswordError(Exception):
    pass


class DamagedError(Exception):
    pass


class NoTableError(Exception):
    pass
