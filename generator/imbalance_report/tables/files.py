"""Any supported source as a `Table`."""

import csv
import hashlib
import lzma
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path

import pandas as pd
import pyarrow.parquet
from python_calamine import CalamineError

from ..errors import InputError, nearest
from ..settings import Reading
from . import limits
from .cells import as_text
from .delimited import UNPACKERS, count_lines, open_text, read_delimited
from .table import Table, unique_names
from .workbooks import read_workbook

Source = Path | pd.DataFrame
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
DAMAGE = (
    ValueError,
    OSError,
    EOFError,
    CalamineError,
    csv.Error,
    lzma.LZMAError,
    pyarrow.ArrowException,
    zipfile.BadZipFile,
    zlib.error,
)


def read_table(source: Source, wanted: Sequence[str], reading: Reading) -> Table:
    """Read a table whose header holds the `wanted` names."""
    if isinstance(source, pd.DataFrame):
        table = _from_frame("the DataFrame", source)
    else:
        table = _read_file(source, wanted, reading)
    if table.frame.empty:
        raise InputError(f"{table.name} has no rows below its header. Export the table again.")
    return table


def fingerprint(source: Source) -> str:
    if isinstance(source, Path):
        with source.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    digest = hashlib.sha256(repr(list(source.columns)).encode())
    for _, cells in source.items():
        cells = as_text(cells) if cells.dtype == object else cells
        digest.update(pd.util.hash_pandas_object(cells, index=False).to_numpy().tobytes())
    return digest.hexdigest()


def _read_file(path: Path, wanted: Sequence[str], reading: Reading) -> Table:
    if not path.is_file():
        beside = [file.name for file in path.parent.glob("*.*")]
        hint = nearest(path.name, beside) if beside else "Check the path."
        raise InputError(f"{path} is not a file. {hint}")
    kind = Path(path.stem if path.suffix.lower() in UNPACKERS else path.name).suffix.lower()
    try:
        if kind in WORKBOOKS:
            return read_workbook(path, wanted, reading.sheet)
        if kind in (".parquet", ".pq"):
            return _read_parquet(path)
        if kind in (".jsonl", ".ndjson", ".json"):
            return _read_json_lines(path, reading.encoding)
        return read_delimited(path, wanted, reading)
    except InputError:
        raise
    except UnicodeError:
        encoding = "UTF-8" if reading.encoding == "utf-8-sig" else reading.encoding
        raise InputError(
            f"{path.name} is not {encoding} text. Save it as UTF-8, or name its encoding: "
            "--encoding cp1252 (Western Windows), cp1254 (Turkish) or utf-16 (Unicode text)."
        ) from None
    except DAMAGE as error:
        raise InputError(
            f"{path.name} cannot be read as {kind or 'text'} ({str(error)[:120].strip()}). Export "
            "it again as CSV, a workbook, Parquet or JSON Lines, with the matching file ending."
        ) from None


def _read_parquet(path: Path) -> Table:
    with path.open("rb") as file:
        stored = pyarrow.parquet.read_metadata(file)
        limits.check_shape(path.name, stored.num_rows, stored.num_columns)
        size = sum(stored.row_group(i).total_byte_size for i in range(stored.num_row_groups))
        limits.at_most(limits.MAX_UNPACKED_BYTES, size, "bytes when unpacked", path.name)
        frame = pd.read_parquet(file)
    pyarrow.default_memory_pool().release_unused()
    return _from_frame(path.name, frame)


def _read_json_lines(path: Path, encoding: str) -> Table:
    count_lines(path)
    with open_text(path, encoding) as text:
        frame = pd.read_json(
            text, lines=True, dtype=False,  convert_axes=False,
            precise_float=True,
        )  # fmt: skip
    return _from_frame(path.name, frame)


def _from_frame(name: str, frame: pd.DataFrame) -> Table:
    limits.check_shape(name, *frame.shape)
    # A named index is a column that someone moved, often the ID or the date.
    if any(level is not None for level in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    frame = frame.set_axis(unique_names(list(frame.columns)), axis=1)
    return Table(name, frame.set_axis(pd.RangeIndex(1, len(frame) + 1)))
