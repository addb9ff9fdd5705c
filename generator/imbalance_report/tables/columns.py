"""Each column's type, learned from the training table and reused for new rows."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from ..arrays import Array
from ..errors import InputError
from ..settings import Reading
from .cells import NO_VALUE, as_text, distinct, fold, is_no_value
from .dates import compact_dates, read_dates
from .levels import match_levels
from .names import says_date
from .numbers import EITHER_MARK, AmbiguousError, Parsed, read_numbers
from .table import Table
from .units import same_unit

Kind = Literal["number", "category", "date", "text"]
# Among more codes than this, aB3 and Ab3 are different things.
CODES = 10_000


@dataclass(frozen=True)
class ColumnType:
    name: str
    kind: Kind
    convention: str | None = None
    labels: list[str] = field(default_factory=list, repr=False)
    unit: str | None = None
    # For a category: the share of the training rows that each label and, last, a blank had.
    shares: Array = field(default_factory=lambda: np.ones(1), repr=False, compare=False)


@dataclass(frozen=True)
class Column:
    """Numbers, seconds or places in `type.labels`, with NaN for a missing cell."""

    type: ColumnType
    values: Array
    unreadable: int = 0
    respelt: int = 0
    proven: bool = False

    @cached_property
    def codes(self) -> Array:
        """Equal cells share a code, counted from 0. A missing cell has -1."""
        return pd.factorize(self.values)[0].astype(np.int32)

    @property
    def levels(self) -> int:
        return int(self.codes.max()) + 1


@dataclass(frozen=True)
class Conventions:
    decimal: str | None
    date_order: str | None


def learn_columns(table: Table, names: Iterable[str], reading: Reading) -> dict[str, Column]:
    return _settle(
        table, list(names), reading, lambda name, known: _learn(table.frame[name], known)
    )


def read_as(table: Table, types: Iterable[ColumnType], reading: Reading) -> dict[str, Column]:
    """New rows, read with the types that training found."""
    by_name = {learned.name: learned for learned in types}
    if missing := [name for name in by_name if table.find(name) is None]:
        raise InputError(
            f"{table.name} lacks {', '.join(map(repr, missing[:10]))}, which the rule needs. Add "
            "it or, if it is not known when the decision is made, build again with --drop."
        )

    def read(name: str, known: Conventions) -> Column:
        return _reread(table.frame[table.column(name, "--apply")], by_name[name], known, table.name)

    habits = {learned.convention for learned in by_name.values()}
    return _settle(table, list(by_name), reading, read, habits)


def _settle(
    table: Table,
    names: list[str],
    reading: Reading,
    read: Callable[[str, Conventions], Column],
    habits: Iterable[str | None] = (),
) -> dict[str, Column]:
    """Read the clear columns first: they show how to read the ambiguous ones."""
    columns, doubtful = {}, []
    for name in names:
        try:
            columns[name] = read(name, Conventions(reading.decimal, reading.date_order))
        except AmbiguousError:
            doubtful.append(name)
    shown = {column.type.convention for column in columns.values() if column.proven}

    def agreed(*options: str) -> str | None:
        seen = shown.intersection(options) or set(habits).intersection(options)
        return seen.pop() if len(seen) == 1 else None

    for name in doubtful:
        decimal = reading.decimal or agreed(".", ",") or _fixed_decimals(table, name)
        columns[name] = read(name, Conventions(decimal, reading.date_order or agreed("dmy", "mdy")))
    return {name: columns[name] for name in names}


def _fixed_decimals(table: Table, name: str) -> str | None:
    """Between commas, a column with three digits after a point throughout is a program's %.3f."""
    texts = as_text(table.frame[table.find(name)])
    texts = texts[~is_no_value(texts)]
    uniform = (texts.str.fullmatch(EITHER_MARK) & ~texts.str.contains(",")).all()
    return "." if table.comma_separated and uniform else None


def _learn(cells: pd.Series, known: Conventions) -> Column:
    name = str(cells.name)
    if isinstance(cells.dtype, pd.CategoricalDtype) and cells.cat.categories.dtype.kind in "iu":
        return learn_category(cells)
    if not pd.api.types.is_datetime64_any_dtype(cells) and (
        numbers := read_numbers(cells, known.decimal)
    ):
        filled = not np.isnan(numbers.values).all()
        if filled and (seconds := compact_dates(numbers.values, says_date(name))) is not None:
            return Column(ColumnType(name, "date", "compact"), seconds, numbers.unreadable)
        return _column(name, "number", numbers)
    if dates := read_dates(cells, known.date_order):
        return _column(name, "date", dates)
    return learn_category(cells)


def _column(name: str, kind: Kind, parsed: Parsed) -> Column:
    learned = ColumnType(name, kind, parsed.convention, unit=parsed.unit)
    return Column(learned, parsed.values, parsed.unreadable, proven=parsed.proven)


def learn_category(cells: pd.Series) -> Column:
    """Spellings that differ in case or spacing are one level, under the commonest of them."""
    codes, texts, counts = distinct(cells)
    if len(texts) == 1 and fold(texts[0]) in NO_VALUE:
        texts[0] = ""
    keys = _keys(texts)
    places, levels = pd.factorize(keys.where(keys != ""), sort=True)
    commonest = pd.Series(counts)[places >= 0].groupby(places[places >= 0]).idxmax().to_numpy(int)
    respelt = int(counts[places >= 0].sum() - counts[commonest].sum())
    shares = np.bincount(places % (len(levels) + 1), counts, len(levels) + 1) / len(cells)
    labels = texts.iloc[commonest].tolist()
    learned = ColumnType(str(cells.name), "category", labels=labels, shares=shares)
    exact = np.float32 if len(levels) < 2**24 else np.float64
    return Column(learned, np.where(places < 0, np.nan, places).astype(exact)[codes], 0, respelt)


def _keys(texts: pd.Series) -> pd.Series:
    return texts if len(texts) > CODES else texts.map(fold).astype("str")


def _reread(cells: pd.Series, learned: ColumnType, known: Conventions, file: str) -> Column:
    if learned.kind == "text":
        return learn_category(cells)
    if learned.kind == "category":
        values = match_levels(cells, learned.labels, learned.shares, file)
        return Column(learned, values, unreadable=int((values == len(learned.labels)).sum()))
    parsed = None
    if learned.kind == "number" or learned.convention == "compact" or cells.dtype.kind in "if":
        parsed = read_numbers(cells, known.decimal, insist=True)
    if learned.kind == "date":
        compact = None
        if parsed and not np.isnan(parsed.values).all():
            compact = compact_dates(parsed.values, named=True)
        # A few dates such as 24-03-25 cannot show that their year comes first.
        order = "ymd" if learned.convention == "ymd" else known.date_order
        parsed = read_dates(cells, order, True) if compact is None else Parsed(compact)
    assert parsed is not None
    if parsed.unit and learned.unit and not same_unit(parsed.unit, learned.unit):
        raise InputError(
            f"Column {learned.name!r} was in {learned.unit} in training, but is in {parsed.unit} "
            f"in {file}. Export both in the same unit."
        )
    if parsed.unreadable and np.isnan(parsed.values).mean() > 0.5:
        texts = as_text(cells)
        wrong = texts[np.isnan(parsed.values) & ~is_no_value(texts)]
        if len(wrong) > len(texts) / 2 and wrong.nunique() > min(2, len(wrong) - 1):
            raise InputError(
                f"Column {learned.name!r} held {learned.kind}s in training, but row "
                f"{wrong.index[0]} of {file} has {wrong.iloc[0]!r}. Export both the same way."
            )
    return _column(learned.name, learned.kind, parsed)
