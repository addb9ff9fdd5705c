"""The table inside an export: its header, and its rows without totals and padding."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ..arrays import Array
from ..errors import InputError, nearest
from .cells import NO_VALUE, as_text, fold, is_blank, spelt

# How far from the top the header may be, and from the bottom the totals.
HEAD_ROWS = 100
FOOT_ROWS = 5
# A header fills this share of the widest row, or the larger if no wanted name vouches for it.
NAMED_WIDTH, UNNAMED_WIDTH = 0.3, 0.6
# It has this share of the words of the wordiest row that could be it.
WORDY = 0.75
NUMERIC = r"[-+]?[\d.,]*\d[\d.,]*"
TOTAL = re.compile(
    r"((grand|genel) )?((sub)?total[eis]?|sum|somma|summe|toplam|gesamt\w*)"
    r"( (generale|general|complessivo))?:?( \(.*\))?"
)


@dataclass
class Table:
    """Named columns of raw cells. The index holds each row's number in its file."""

    name: str
    frame: pd.DataFrame
    set_aside: Counter[str] = field(default_factory=Counter)
    first_set_aside: dict[str, int] = field(default_factory=dict)
    comma_separated: bool = False
    # Columns that held lists or records, and are now blank.
    nested: list[str] = field(default_factory=list)

    def find(self, wanted: str) -> str | None:
        if wanted in self.frame.columns:
            return wanted
        alike = [name for name in self.frame.columns if fold(name) == fold(wanted)]
        return alike[0] if len(alike) == 1 else None

    def column(self, wanted: str, option: str) -> str:
        """The name of the column that an option refers to."""
        if (name := self.find(wanted)) is None:
            raise InputError(
                f"{option}: {self.name} has no column {wanted!r}. "
                + nearest(wanted, self.frame.columns)
            )
        return name

    def remove(self, rows: Array, reason: str) -> None:
        if rows.any():
            self.set_aside[reason] += int(rows.sum())
            self.first_set_aside[reason] = self.frame.index[int(rows.argmax())]
            self.frame = self.frame[~rows]


def header_score(row: Sequence[object], wanted: Sequence[str]) -> tuple[int, int]:
    """How many of the wanted names a row holds, then how many cells it fills."""
    filled = [fold(text) for text in map(spelt, row) if text]
    return len(set(filled) & set(map(fold, wanted))), len(filled)


def find_header(rows: Sequence[Sequence[object]], wanted: Sequence[str]) -> int:
    """The first row that names the wanted columns and is about as wordy as any that does.

    A wanted name can also turn up above it, as an export's detail, and below it, as a label.
    """
    scores = [header_score(row, wanted) for row in rows]
    most, widest = (max(each) for each in zip(*scores, strict=True))
    words = {
        place: sum(not re.fullmatch(r"[-+\d.,:/ ]*", spelt(cell)) for cell in rows[place])
        for place, (named, filled) in enumerate(scores)
        if named == most and filled > (NAMED_WIDTH if most else UNNAMED_WIDTH) * widest
    }
    enough = WORDY * max(words.values(), default=0) if most else 0
    return next((place for place, count in words.items() if count >= enough), 0)


def unique_names(header: Sequence[object]) -> list[str]:
    names: dict[str, None] = {}
    for place, cell in enumerate(header):
        name = base = spelt(cell).lstrip("\ufeff") or f"Unnamed: {place}"
        copy = 1
        while name in names:
            copy += 1
            name = f"{base} ({copy})"
        names[name] = None
    return list(names)


def _is_second_header(body: pd.DataFrame) -> bool:
    """Whether the first row has words or nothing wherever the rows below it have numbers."""
    if len(body) < 3:
        return False
    first = [spelt(cell) for cell in body.iloc[0]]
    if any(re.fullmatch(NUMERIC, text) for text in first):
        return False
    below = body.iloc[1:HEAD_ROWS].to_numpy()
    words = 0
    for place, text in enumerate(first):
        if fold(text) not in NO_VALUE:
            cells = [spelt(cell) for cell in below[:, place]]
            words += sum(bool(re.fullmatch(NUMERIC, cell)) for cell in cells) > len(cells) / 2
    return words > 1 or (words == 1 and not all(first))


def _joined(top: Sequence[object], bottom: Sequence[object], main: Sequence[object]) -> list[str]:
    """Two header rows as one. A name in the `main` row that is clear by itself stays as it is."""
    tops, mains = [*map(spelt, top), ""], [*map(spelt, main), "end"]
    repeats, heading, names = Counter(mains), "", []
    for place, below in enumerate(map(spelt, bottom)):
        above = tops[min(place, len(top))]
        heading = above or heading
        spans = (
            main is top
            and not mains[place + 1]
            and place + 1 < len(bottom)
            and spelt(bottom[place + 1])
        )
        clear = mains[place] and repeats[mains[place]] == 1 and not (spans and below)
        names.append(mains[place] if clear else f"{heading} {below}".strip() if below else above)
    return names


def from_grid(
    name: str, above: Sequence[object], header: Sequence[object], body: pd.DataFrame
) -> Table:
    """Name the columns of a sheet or text file, and set aside the rows that are not cases."""
    return under_header(name, *whole_header(above, header, body))


def whole_header(
    above: Sequence[object], header: Sequence[object], body: pd.DataFrame
) -> tuple[Sequence[object], pd.DataFrame]:
    """With any second row of it, and the rows that are left below."""
    if _is_second_header(body):
        return _joined(header, body.iloc[0].tolist(), main=header), body.iloc[1:]
    if sum(bool(spelt(cell)) for cell in above) > 1:
        return _joined(above, header, main=header), body
    return header, body


def under_header(name: str, header: Sequence[object], body: pd.DataFrame) -> Table:
    body = body.set_axis(unique_names(header), axis=1)
    padding = [
        column
        for column, cell in zip(body.columns, header, strict=True)
        if not spelt(cell) and is_blank(body[column]).all()
    ]
    table = Table(name, body.drop(columns=padding))
    table.remove(_rows_equal_to(table.frame, [""] * table.frame.shape[1]), "empty")
    titles = [spelt(c) for c, n in zip(header, body.columns, strict=True) if n not in padding]
    table.remove(_rows_equal_to(table.frame, titles), "repeated_header")
    table.remove(_footer(table.frame), "totals")
    return table


def _rows_equal_to(frame: pd.DataFrame, texts: Sequence[str]) -> Array:
    rows = np.arange(len(frame))
    for column, text in zip(frame.columns, texts, strict=True):
        if not len(rows):
            break
        rows = rows[(as_text(frame[column].iloc[rows]) == text).to_numpy()]
    return np.isin(np.arange(len(frame)), rows)


def _footer(frame: pd.DataFrame) -> Array:
    """Totals and closing remarks: the last rows, as far up as they are unlike the rest."""
    footer = np.zeros(len(frame), bool)
    body = frame.iloc[:-FOOT_ROWS] if len(frame) > 2 * FOOT_ROWS else frame.iloc[:-1]
    for row in range(len(frame) - 1, len(body) - 1, -1):
        filled = [(i, text) for i, text in enumerate(map(spelt, frame.iloc[row])) if text]
        place, first = filled[0]
        remark = len(filled) == 1 and frame.shape[1] > 2 and " " in first
        labelled = remark or TOTAL.fullmatch(fold(first))
        if labelled and not (as_text(body.iloc[:, place]) == first).any():
            footer[row] = True
        elif _sums_the_rest(frame.iloc[: row + 1], [i for i, _ in filled]):
            footer[row] = True
            break
        else:
            break
    return footer


def _sums_the_rest(frame: pd.DataFrame, filled: list[int]) -> bool:
    """Whether the last row is an unlabelled total: each of its cells sums its column."""
    largest = 0.0
    for place in filled:
        if pd.isna(pd.to_numeric(as_text(frame.iloc[-1:, place]), errors="coerce").iloc[0]):
            return False
        values = pd.to_numeric(as_text(frame.iloc[:, place]), errors="coerce")
        if not np.isclose(values.iloc[:-1].sum(), values.iloc[-1]):
            return False
        largest = max(largest, values.iloc[-1] - values.iloc[:-1].max())
    return largest > 0
