"""CSV and its relatives, plain or compressed."""

import bz2
import csv
import gzip
import io
import lzma
import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd

from ..errors import InputError
from ..settings import Reading
from . import limits
from .cells import is_blank
from .table import HEAD_ROWS, Table, find_header, from_grid, header_score

SEPARATORS = ",;\t|"
CELLS_AT_ONCE = 4_000_000


def _only_member(path: Path) -> Any:
    with zipfile.ZipFile(path) as archive:
        files = [n for n in archive.namelist() if not n.endswith("/") and "__MACOSX" not in n]
        if len(files) != 1:
            raise InputError(f"{path.name} holds {len(files)} files. Unpack it and give the table.")
        return archive.open(files[0])


UNPACKERS: dict[str, Callable[[Path], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zip": _only_member,
}


def _open_bytes(path: Path) -> Any:
    unpack = UNPACKERS.get(path.suffix.lower())
    return unpack(path) if unpack else path.open("rb")


def open_text(path: Path, encoding: str) -> io.TextIOWrapper:
    return io.TextIOWrapper(_open_bytes(path), encoding=encoding)


def count_lines(path: Path) -> int:
    """Stream through the file, refusing it as soon as it passes a limit."""
    size = feeds = returns = unbroken = 0
    with _open_bytes(path) as stream:
        while chunk := stream.read(2**20):
            size += len(chunk)
            feeds += chunk.count(b"\n")
            returns += 0 if feeds else chunk.count(b"\r")
            unbroken = 0 if b"\n" in chunk or b"\r" in chunk else unbroken + len(chunk)
            limits.at_most(limits.MAX_UNPACKED_BYTES, size, "bytes when unpacked", path.name)
            limits.at_most(limits.MAX_LINE_BYTES, unbroken, "bytes in one line", path.name)
            limits.at_most(limits.MAX_ROWS, (feeds or returns) - 1, "rows", path.name)
    return feeds or returns


def read_delimited(path: Path, wanted: Sequence[str], reading: Reading) -> Table:
    lines = count_lines(path)
    with open_text(path, reading.encoding) as text:
        head = [line.lstrip("\ufeff") for line in islice(text, HEAD_ROWS)]
    if not "".join(head).strip():
        raise InputError(f"{path.name} is empty. Export the table again.")
    if "\0" in head[0]:
        raise UnicodeError
    separator = reading.separator or _separator(head, wanted)
    records = list(_records(head, separator))
    place = find_header([fields for _, fields in records], wanted)
    header_end, header = records[place]
    limits.check_shape(path.name, lines - header_end, len(header))

    # A spare column shows up surplus fields, which pandas would otherwise take for an index.
    width = max(len(fields) for _, fields in records[place:]) + 1
    with open_text(path, reading.encoding) as text:
        for _ in range(header_end):
            text.readline()
        try:
            body = _cells(text, separator, width)
        except pd.errors.ParserError:
            raise _broken_row(path, reading.encoding, separator, header_end, len(header)) from None
    surplus = any(not is_blank(body[extra]).all() for extra in body.columns[len(header) :])
    if surplus or (len(body) < lines - header_end and _swallowed_rows(body, separator, header)):
        raise _broken_row(path, reading.encoding, separator, header_end, len(header))
    body.index = pd.RangeIndex(header_end + 1, header_end + 1 + len(body))
    table = from_grid(path.name, header, body.iloc[:, : len(header)])
    table.comma_separated = separator == ","
    return table


def _records(lines: Any, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each record with the number of the line that it ends on."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    for fields in reader:
        yield reader.line_num, fields


def _separator(head: list[str], wanted: Sequence[str]) -> str:
    if declared := re.match(r'"?sep=(.)', head[0], re.IGNORECASE):
        return declared[1]

    def fit(separator: str) -> tuple[int, bool, int]:
        rows = [fields for _, fields in _records(head, separator)]
        place = find_header(rows, wanted)
        named, filled = header_score(rows[place], wanted)
        return named, filled > 1, sum(len(row) == len(rows[place]) for row in rows[place:])

    return max(SEPARATORS, key=fit)


def _cells(text: io.TextIOWrapper, separator: str, width: int) -> pd.DataFrame:
    with pd.read_csv(
        text,
        sep=separator,
        names=range(width),
        dtype="str",
        na_filter=False,
        skip_blank_lines=False,
        skipinitialspace=True,
        low_memory=False,
        chunksize=CELLS_AT_ONCE // width,
    ) as chunks:
        return pd.concat(chunks)


def _swallows(text: str, separator: str, width: int) -> bool:
    return "\n" in text and text.count(separator) >= max(width - 1, 3)


def _swallowed_rows(body: pd.DataFrame, separator: str, header: list[str]) -> bool:
    """Whether a stray quotation mark has turned whole rows into one cell."""
    return any(
        _swallows(text, separator, len(header))
        for _, cells in body.items()
        for text in cells[cells.str.contains("\n", regex=False)]
    )


def _broken_row(path: Path, encoding: str, separator: str, skip: int, width: int) -> InputError:
    """Find the line at fault. pandas counts records, and people count lines."""
    start = previous = 1
    with open_text(path, encoding) as text:
        try:
            for end, fields in _records(text, separator):
                start, previous = previous, end + 1
                if end <= skip:
                    continue
                if any(_swallows(field, separator, width) for field in fields):
                    break
                if len(fields) > width + 1 or any(map(str.strip, fields[width:])):
                    return InputError(
                        f"Line {start} of {path.name} has {len(fields)} fields, and the header has "
                        f"{width}. Put quotes around values that hold {separator!r}, or set "
                        "--separator."
                    )
        except csv.Error:
            start = previous
    return InputError(
        f"Line {start} of {path.name} opens a quotation mark that is not closed. "
        "Remove or close it."
    )
