"""Any supported source as a `Table`."""

import csv
import hashlib
import lzma
import os
import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow
import pyarrow.parquet
from python_calamine import CalamineError

from ..errors import InputError, nearest
from ..settings import Reading
from . import limits, packing
from .cells import as_text
from .delimited import read_delimited
from .table import Table, unique_names
from .workbooks import read_workbook

Source = Path | pd.DataFrame
ENDINGS = {
    **dict.fromkeys((".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), "workbook"),
    **dict.fromkeys((".parquet", ".pq"), "Parquet"),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "JSON"),
    ".arff": "ARFF",
}
# What a file is by its first bytes, which outrank its ending.
SIGNATURES = {b"PAR1": "Parquet", b"\xd0\xcf\x11\xe0": "workbook", packing.ZIP: "workbook"}
DAMAGE = (
    ValueError,
    OSError,
    EOFError,
    NotImplementedError,
    CalamineError,
    csv.Error,
    lzma.LZMAError,
    pyarrow.ArrowException,
    zipfile.BadZipFile,
    zlib.error,
)


def as_source(data: Any) -> Source:
    """A path, a pandas DataFrame, or any table that speaks Arrow, such as a polars one."""
    if isinstance(data, str | os.PathLike):
        return Path(data)
    if isinstance(data, pd.DataFrame):
        return data
    if hasattr(data, "__arrow_c_stream__") and hasattr(type(data), "columns"):
        frame: pd.DataFrame = pyarrow.table(data).to_pandas(
            types_mapper=lambda kind: pd.ArrowDtype(kind) if pyarrow.types.is_nested(kind) else None
        )
        return frame
    raise InputError(f"Give a pandas or polars DataFrame or a path, not a {type(data).__name__}.")


def read_table(source: Source, wanted: Sequence[str], reading: Reading) -> Table:
    """Read a table whose header holds the `wanted` names."""
    [table] = read_pieces(source, wanted, reading, None)
    return table


def read_pieces(
    source: Source, wanted: Sequence[str], reading: Reading, cells: int | None
) -> Iterator[Table]:
    """The same, about so many cells at a time from text and Parquet. Other formats come whole."""
    if isinstance(source, pd.DataFrame):
        pieces = iter([_from_frame("the DataFrame", source)])
    else:
        pieces = _read_file(source, wanted, reading, cells)
    name, rows = source.name if isinstance(source, Path) else "the DataFrame", 0
    for table in pieces:
        if not table.frame.empty:
            rows += len(table.frame)
            yield table
    if not rows:
        raise InputError(f"{name} has no rows below its header. Export the table again.")


def fingerprint(source: Source) -> str:
    digest = hashlib.sha256()
    if isinstance(source, Path):
        for path in _parquet_files(source):
            with path.open("rb") as file:
                hashlib.file_digest(file, lambda: digest)
        return digest.hexdigest()
    digest.update(repr(list(source.columns)).encode())
    for _, cells in source.items():
        if _is_nested(cells):
            continue
        cells = as_text(cells) if cells.dtype == object else cells
        digest.update(pd.util.hash_pandas_object(cells, index=False).to_numpy().tobytes())
    return digest.hexdigest()


def _read_file(
    path: Path, wanted: Sequence[str], reading: Reading, cells: int | None
) -> Iterator[Table]:
    if not path.exists():
        beside = [file.name for file in path.parent.glob("*.*")]
        hint = nearest(path.name, beside) if beside else "Check the path."
        raise InputError(f"{path} is not a file. {hint}")
    kind = "Parquet" if path.is_dir() else "text"
    try:
        packed = path.is_file() and packing.unpacker(path) and not packing.is_workbook_archive(path)
        kind = _kind(path, bool(packed)) if path.is_file() else kind
        if packed and kind in ("workbook", "Parquet"):
            with tempfile.TemporaryDirectory() as folder:
                inner = Path(folder, packing.inner_name(path))
                yield from _read_file(packing.unpack_to(path, inner), wanted, reading, cells)
        elif kind == "workbook":
            yield read_workbook(path, wanted, reading.sheet)
        elif kind == "text":
            yield from read_delimited(path, wanted, reading, cells)
        elif kind == "Parquet":
            yield from _read_parquet(path, cells)
        else:
            reader = _read_json if kind == "JSON" else _read_arff
            yield _from_frame(path.name, reader(path, reading.encoding))
    except InputError:
        raise
    except UnicodeDecodeError:
        encoding = "UTF-8" if reading.encoding == "utf-8-sig" else reading.encoding
        raise InputError(
            f"{path.name} is not {encoding} text. Save it as UTF-8, or name its encoding: "
            "--encoding cp1252 (Western Windows), cp1254 (Turkish) or utf-16 (Unicode text)."
        ) from None
    except DAMAGE as error:
        raise InputError(
            f"{path.name} cannot be read as {kind} ({str(error)[:120].strip()}). Export it again "
            "as CSV, a workbook, Parquet or JSON, with the matching file ending."
        ) from None


def _kind(path: Path, packed: bool) -> str:
    with packing.open_bytes(path) if packed else path.open("rb") as stream:
        start = stream.read(1024)
    if kind := next((SIGNATURES[each] for each in SIGNATURES if start.startswith(each)), None):
        return kind
    name = packing.inner_name(path) if packed else path.name
    kind = ENDINGS.get(Path(name).suffix.lower(), "text")
    # No text has four zero bytes in a row, not even UTF-16 or UTF-32.
    if kind == "text" and (b"\0\0\0\0" in start or start.startswith((b"%PDF", b"SQLite format"))):
        raise InputError(
            f"{path.name} is not text, a workbook or Parquet. Export the table as one of those."
        )
    return kind


def _parquet_files(path: Path) -> list[Path]:
    """A file itself, or a folder's parts without its markers and checksums."""
    parts = (each for each in path.rglob("*") if each.is_file() and each.name[0] not in "._")
    return sorted(parts) if path.is_dir() else [path]


def _read_parquet(path: Path, cells: int | None) -> Iterator[Table]:
    parts = [pyarrow.parquet.read_metadata(each) for each in _parquet_files(path)]
    rows, columns = sum(p.num_rows for p in parts), max((p.num_columns for p in parts), default=0)
    limits.check_shape(path.name, rows, columns)
    size = sum(p.row_group(i).total_byte_size for p in parts for i in range(p.num_row_groups))
    limits.at_most(limits.MAX_UNPACKED_BYTES, size, "bytes when unpacked", path.name)
    if not cells or rows * columns <= cells:
        frame = pd.read_parquet(path)
        pyarrow.default_memory_pool().release_unused()
        yield _from_frame(path.name, frame)
        return
    from pyarrow.dataset import dataset

    first, ahead = 1, {"batch_readahead": 0, "fragment_readahead": 0, "use_threads": False}
    for batch in dataset(path, partitioning="hive").to_batches(
        batch_size=cells // columns + 1, **ahead
    ):
        yield _from_frame(path.name, batch.to_pandas(), first)
        first += len(batch)


def _read_json(path: Path, encoding: str) -> pd.DataFrame:
    """One object on each line, or one array of them."""
    with packing.open_text(path, encoding) as text:
        array = text.read(1024).lstrip().startswith("[")
    packing.count_lines(path, limits.MAX_WORKBOOK_BYTES if array else limits.MAX_LINE_BYTES)
    with packing.open_text(path, encoding) as text:
        return pd.read_json(
            text, lines=not array, dtype=False, convert_axes=False, precise_float=True
        )


def _read_arff(path: Path, encoding: str) -> pd.DataFrame:
    from scipy.io import arff

    packing.count_lines(path)
    with packing.open_text(path, encoding) as text:
        frame = pd.DataFrame(arff.loadarff(text)[0])
    for name, cells in frame.select_dtypes(object).items():
        labels = cells.str.decode("utf-8").str.strip("'\"")
        frame[name] = labels.mask(labels == "?").astype("category")
    return frame


def _is_nested(cells: pd.Series) -> bool:
    if isinstance(cells.dtype, pd.ArrowDtype):
        return bool(pyarrow.types.is_nested(cells.dtype.pyarrow_dtype))
    return cells.dtype == object and any(
        isinstance(cell, list | tuple | set | dict | np.ndarray) for cell in cells.dropna()[:1000]
    )


def _from_frame(name: str, frame: pd.DataFrame, first_row: int = 1) -> Table:
    limits.check_shape(name, *frame.shape)
    # A named index is a column that someone moved, often the ID or the date.
    if any(level is not None for level in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    header = [" ".join(map(str, n)) if isinstance(n, tuple) else n for n in frame.columns]
    frame = frame.set_axis(unique_names(header), axis=1).set_axis(
        pd.RangeIndex(first_row, first_row + len(frame))
    )
    nested = [str(column) for column, cells in frame.items() if _is_nested(cells)]
    return Table(name, frame.assign(**dict.fromkeys(nested, np.nan)), nested=nested)
