"""How large a table may be, so that a hopeless one is refused before it fills the memory."""

from ..errors import InputError

MAX_ROWS = 20_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 500_000_000
MAX_SHEET_CELLS = 100_000_000
MAX_UNPACKED_BYTES = 8 * 2**30
MAX_WORKBOOK_BYTES = 2 * 2**30
MAX_LINE_BYTES = 16 * 2**20


def at_most(limit: int, amount: int, what: str, name: str) -> None:
    if amount > limit:
        raise InputError(
            f"{name} has more than {limit:,} {what}, which is the limit. Export only the columns "
            "you need, or all rare rows and a sample of the rest, and give --prevalence."
        )


def check_shape(name: str, rows: int, columns: int) -> None:
    at_most(MAX_ROWS, rows, "rows", name)
    at_most(MAX_COLUMNS, columns, "columns", name)
    at_most(MAX_CELLS, rows * columns, "cells", name)
