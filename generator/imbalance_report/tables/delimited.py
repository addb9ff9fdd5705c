"""CSV and its relatives, plain or compressed."""

import csv
import io
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..errors import InputError
from ..settings import Reading
from . import limits
from .cells import is_blank
from .packing import count_lines, open_text
from .table import HEAD_ROWS, Table, find_header, header_score, under_header, whole_header

SEPARATORS = ",;\t| "
# The first bounds the parser's memory, and the second keeps it within the processor's cache.
CELLS_AT_ONCE, ROWS_AT_ONCE = 4_000_000, 8_000
SENTINEL = "\x1a"


@contextmanager
def _long_cells() -> Iterator[None]:
    """The csv module stops at 128 KiB, and its limit is the whole program's."""
    before = csv.field_size_limit(limits.MAX_LINE_BYTES)
    try:
        yield
    finally:
        csv.field_size_limit(before)


def read_delimited(
    path: Path, wanted: Sequence[str], reading: Reading, cells: int | None
) -> Iterator[Table]:
    """In pieces of about so many cells, or else whole."""
    lines = count_lines(path)
    with open_text(path, reading.encoding) as text:
        head = [line.lstrip("\ufeff") for line in islice(text, HEAD_ROWS)]
    if not "".join(head).strip():
        raise InputError(f"{path.name} is empty. Export the table again.")
    if "\0" in head[0]:
        raise UnicodeDecodeError(reading.encoding, b"\0", 0, 1, "a zero byte")
    with _long_cells():
        separator = reading.separator or _separator(head, wanted)
        records = list(_records(head, separator))
    place = find_header([fields for _, fields in records], wanted)
    header_end, header = records[place]
    if _has_row_names(header, [fields for _, fields in records[place + 1 : -1] if fields]):
        header = ["", *header]
    above = records[place - 1][1] if place else []
    limits.check_shape(path.name, lines - header_end, len(header))

    @contextmanager
    def below_header() -> Iterator[IO[str]]:
        with open_text(path, reading.encoding) as text:
            for _ in range(header_end):
                text.readline()
            yield text

    body = Body(path.name, below_header, separator, header_end, header_end, len(header))
    size = cells // body.width + 1 if cells else lines
    pieces = _pieces(body, size) if lines > size else [(body, lines - header_end)]
    titles: Sequence[object] = ()
    rows_before = header_end
    for each, count in pieces:
        piece = replace(each, rows_before=rows_before)
        with _long_cells():
            rows = piece.cells(count)
            rows_before += len(rows)
            if not titles:
                titles, rows = whole_header(above, header, rows)
            table = under_header(path.name, titles, rows)
            table.comma_separated = separator == ","
            table.remove(piece.short_rows(table.frame), "short")
        yield table


def _pieces(body: "Body", size: int) -> Iterator[tuple["Body", int]]:
    """Each with its number of lines. None ends between two quotation marks."""
    skip = body.skip
    with body.text() as text:
        while lines := list(islice(text, size)):
            piece = "".join(lines)
            if piece.count('"') % 2:
                # A stray mark, as in 5" screen, is never closed, so the search has an end.
                for line in islice(text, size):
                    lines.append(line)
                    if line.count('"') % 2:
                        break
                piece = "".join(lines)
            yield replace(body, text=partial(_reopened, piece.encode()), skip=skip), len(lines)
            skip += len(lines)


def _reopened(piece: bytes) -> IO[str]:
    return io.TextIOWrapper(io.BytesIO(piece), encoding="utf-8")


def _has_row_names(header: list[str], rows: list[list[str]]) -> bool:
    """R starts every row with its name, and leaves that column out of the header."""
    longer = len(rows) > 1 and all(len(row) == len(header) + 1 for row in rows)
    return longer and any(row[-1] for row in rows) and len({row[0] for row in rows}) == len(rows)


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
        alike = sum(len(row) - len(rows[place]) in (0, 1) for row in rows[place:])
        # Spaces are everywhere, so they separate only where the target is found by them alone.
        return named, filled > 1 and separator != " ", alike

    return max(SEPARATORS, key=fit)


@dataclass(frozen=True)
class Body:
    """The lines below the header. pandas reads them; they are walked only when one looks wrong."""

    name: str
    text: Callable[[], AbstractContextManager[IO[str]]]
    separator: str
    # How many lines of the file come before them, and how many rows, as a spreadsheet counts.
    skip: int
    rows_before: int
    width: int

    def cells(self, lines: int) -> pd.DataFrame:
        try:
            # A spare column shows up a surplus field, which pandas would take for an index.
            cells = self._parse(self.width + 1)
            doubtful = not is_blank(cells[self.width]).all()
        except (pd.errors.ParserError, pd.errors.ParserWarning):
            cells, doubtful = None, True
        if doubtful or (cells is not None and len(cells) < lines):
            widest = self._field_counts().max(initial=self.width)
            limits.check_shape(self.name, lines, widest)
            cells = self._parse(widest) if cells is None else cells
        assert cells is not None
        rows = pd.RangeIndex(len(cells)) + self.rows_before + 1
        return cells.iloc[:, : self.width].set_axis(rows)

    def short_rows(self, frame: pd.DataFrame) -> Array:
        """Rows that lost a field, so that their values may sit under the wrong names."""
        open_ended = is_blank(frame.iloc[:, -1]) if frame.size else np.zeros(len(frame), bool)
        if not open_ended.any():
            return open_ended
        counts = self._field_counts()[frame.index - self.rows_before - 1]
        short: Array = open_ended & (counts < frame.shape[1])
        # Some programs leave out all blank fields at the end of a line.
        trimmed = short.sum() > 2 and (short == open_ended).all()
        return short & (not trimmed)

    def _parse(self, width: int) -> pd.DataFrame:
        strict = warnings.catch_warnings(action="error", category=pd.errors.ParserWarning)
        with self.text() as text, strict:
            chunks = pd.read_csv(
                text,
                sep=self.separator,
                names=range(width),
                index_col=False,
                dtype="str",
                na_filter=False,
                skip_blank_lines=False,
                skipinitialspace=True,
                low_memory=False,
                chunksize=min(CELLS_AT_ONCE // width, ROWS_AT_ONCE),
            )
            return pd.concat(chunks)

    def _field_counts(self) -> Array:
        """Refuses a row with too many fields, or a quotation mark that swallows whole rows."""
        counts, line = [], self.skip + 1
        with self.text() as text:
            # A closing line that only an unclosed quotation mark can swallow.
            sentinel = f"\n{SENTINEL}"
            try:
                for end, fields in _records(chain(text, sentinel.splitlines(True)), self.separator):
                    if self.skip + end > line and any(map(self._swallows, fields)):
                        raise csv.Error
                    if any(map(str.strip, fields[self.width :])):
                        raise InputError(
                            f"Line {line} of {self.name} has {len(fields)} fields, and the "
                            f"header has {self.width}. Put quotes around values that hold "
                            f"{self.separator!r}, or set --separator."
                        )
                    counts.append(len(fields))
                    line = self.skip + end + 1
            except csv.Error:
                raise InputError(
                    f"Line {line} of {self.name} opens a quotation mark that is not closed. "
                    "Remove or close it."
                ) from None
        return np.array(counts[:-2], int)

    def _swallows(self, field: str) -> bool:
        """Whether a later line of a field is a row: as wide, and with a number among its cells."""
        later = (line.split(self.separator) for line in field.split("\n")[1:])
        return field.endswith(SENTINEL) or any(
            len(cells) == self.width > 1
            and any(re.fullmatch(r"[-+\d.,]*\d", cell) for cell in cells)
            and not any(cell.startswith(" ") for cell in cells)
            for cells in later
        )
