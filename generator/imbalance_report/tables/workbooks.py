"""Excel and OpenDocument workbooks."""

import re
import zipfile
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from ..errors import InputError, nearest
from . import limits
from .table import HEAD_ROWS, Table, find_header, from_grid, header_score


def read_workbook(path: Path, wanted: Sequence[str], sheet: str | None) -> Table:
    if zipfile.is_zipfile(path):
        _check_size(path)
    with pd.ExcelFile(path, engine="calamine") as book:
        names = [str(name) for name in book.sheet_names]
        if sheet is not None and sheet not in names:
            raise InputError(f"--sheet: {path.name} has no {sheet!r}. {nearest(sheet, names)}")
        grids = {
            name: pd.read_excel(book, name, header=None, dtype=object, na_filter=False)
            for name in ([sheet] if sheet else names)
        }
    grid = grids[_sheet_with_the_table(path, grids, wanted)]
    limits.check_shape(path.name, *grid.shape)
    place = find_header(_head(grid), wanted)
    grid.index += 1
    above = grid.iloc[place - 1].tolist() if place else []
    table = from_grid(path.name, above, grid.iloc[place].tolist(), grid.iloc[place + 1 :])
    table.frame = table.frame.mask(table.frame == "").infer_objects()
    return table


def _head(grid: pd.DataFrame) -> list[list[object]]:
    return [list(row) for row in grid.head(HEAD_ROWS).to_numpy()]


def _sheet_with_the_table(path: Path, grids: dict[str, pd.DataFrame], wanted: Sequence[str]) -> str:
    named = {}
    for name, grid in grids.items():
        if head := _head(grid):
            named[name] = header_score(head[find_header(head, wanted)], wanted)[0]
    if not named:
        raise InputError(f"{path.name} is empty. Export the table again, or set --sheet.")
    best = [name for name in named if named[name] == max(named.values())]
    if len(best) > 1 and named[best[0]]:
        raise InputError(
            f"More than one sheet of {path.name} has the wanted columns: "
            f"{', '.join(map(repr, best))}. Choose one with --sheet."
        )
    return max(best, key=lambda name: grids[name].size)


def _check_size(path: Path) -> None:
    """A sheet is read as one rectangle, so a stray cell far away can ask for all the memory."""
    with zipfile.ZipFile(path) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
        limits.at_most(limits.MAX_WORKBOOK_BYTES, unpacked, "bytes when unpacked", path.name)
        for name in archive.namelist():
            with archive.open(name) as member:
                corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', member.read(2000))
            if corner:
                columns = sum((c - 64) * 26**i for i, c in enumerate(reversed(corner[1])))
                cells = columns * int(corner[2])
                limits.at_most(limits.MAX_SHEET_CELLS, cells, "cells in a sheet", path.name)
