"""A work list as CSV, xlsx or Parquet, written whole or not at all, and over no one else's file."""

import codecs
import hashlib
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

import pandas as pd
import pyarrow
import pyarrow.csv
import pyarrow.parquet

from ..errors import InputError
from ..processes import uninterrupted
from ..spreadsheet import escape_formula

SHEET_ROWS = 1_048_575
# Written so, a number loses nothing in a spreadsheet, as 007 or a card's number would.
PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d{0,10})(\.\d{1,4})?")
Blocks = Iterator[pd.DataFrame]


def as_plain_text(cells: pd.Series) -> pd.Series:
    odd = cells.str.contains(r"^[^\w]|[;\t\r\n]\s*[=+@-]")
    return cells.mask(odd, cells[odd].map(escape_formula)) if odd.any() else cells


def _receipt(path: Path) -> Path:
    return path.with_name(f".{path.name}.sha256")


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def check_destination(path: Path) -> None:
    if path.suffix.lower() not in WRITERS:
        raise InputError(f"--out: end the name in .csv, .xlsx or .parquet, not {path.name!r}.")
    if not path.parent.is_dir():
        raise InputError(f"--out: the folder {path.parent} does not exist. Make it first.")
    with suppress(OSError, UnicodeError):
        if not path.is_symlink() and _receipt(path).read_text("ascii") == _digest(path):
            return
    if path.exists() or path.is_symlink():
        raise InputError(
            f"{path} exists, and is not a work list as `score` left it. Move it away, or name "
            "another file with --out."
        )


def write_list(path: Path, blocks: Blocks, rows: int) -> None:
    if path.suffix.lower() == ".xlsx" and rows > SHEET_ROWS:
        raise InputError(
            f"--out: a sheet holds {SHEET_ROWS:,} rows. Add --top, or write CSV or Parquet."
        )
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".draft-") as folder:
        draft, receipt = Path(folder, "list"), Path(folder, "receipt")
        WRITERS[path.suffix.lower()](draft, blocks)
        receipt.write_text(_digest(draft), "ascii")
        check_destination(path)
        with uninterrupted():
            draft.replace(path)
            receipt.replace(_receipt(path))


def _write_csv(path: Path, blocks: Blocks) -> None:
    plain = True
    with path.open("wb") as file:
        for number, block in enumerate(blocks):
            texts = {
                name: as_plain_text(block[name]) for name in block.columns[block.dtypes == "str"]
            }
            block = block.assign(**texts).rename(columns=escape_formula)
            lines = pyarrow.BufferOutputStream()
            options = pyarrow.csv.WriteOptions(include_header=not number)
            pyarrow.csv.write_csv(
                pyarrow.Table.from_pandas(block, preserve_index=False), lines, options
            )
            written = lines.getvalue().to_pybytes()
            plain &= written.isascii()
            file.write(written)
    if not plain:
        # Excel needs the byte-order mark to read other alphabets, and other tools prefer none.
        with (
            path.replace(path.with_name("unmarked")).open("rb") as unmarked,
            path.open("wb") as file,
        ):
            file.write(codecs.BOM_UTF8)
            shutil.copyfileobj(unmarked, file)


def _write_parquet(path: Path, blocks: Blocks) -> None:
    tables = (pyarrow.Table.from_pandas(block, preserve_index=False) for block in blocks)
    first = next(tables)
    with pyarrow.parquet.ParquetWriter(path, first.schema) as writer:
        for table in chain([first], tables):
            writer.write_table(table)


def _write_workbook(path: Path, blocks: Blocks) -> None:
    from xlsxwriter import Workbook

    with Workbook(path, {"constant_memory": True, "tmpdir": path.parent}) as book:
        sheet, row = book.add_worksheet(), 0
        sheet.freeze_panes(1, 0)
        for block in blocks:
            for place, name in enumerate([] if row else block.columns):
                sheet.set_column(place, place, 48 if name.startswith("reason_") else 14)
                sheet.write_string(0, place, name, book.add_format({"bold": True}))
            for cells in block.itertuples(index=False):
                row += 1
                for place, cell in enumerate(cells):
                    if pd.isna(cell) or cell == "":
                        continue
                    if isinstance(cell, str) and not PLAIN_NUMBER.fullmatch(cell):
                        sheet.write_string(row, place, cell)
                    else:
                        sheet.write_number(row, place, float(cell))


WRITERS: dict[str, Callable[[Path, Blocks], None]] = {
    ".csv": _write_csv,
    ".xlsx": _write_workbook,
    ".parquet": _write_parquet,
}
