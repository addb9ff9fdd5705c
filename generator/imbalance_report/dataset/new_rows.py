"""New rows to be scored, read with the types that training found."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import TYPE_CHECKING, Self

import numpy as np
import pandas as pd

from ..arrays import Array
from ..errors import InputError
from ..settings import Reading
from ..tables.cells import as_text, is_no_value
from ..tables.columns import Column, ColumnType, read_as
from ..tables.files import Source, read_pieces
from ..tables.table import Table
from .cases import Cases
from .column_profile import ColumnProfile
from .cost_columns import CostSources, with_blanks_filled
from .features import Layout
from .score_column import ScoreType
from .text import lengths

if TYPE_CHECKING:
    from .dataset import Dataset


@dataclass(frozen=True)
class NewRows:
    cases: Cases
    table: Table
    ids: pd.DataFrame
    # For each column, the cells that were unreadable or held a level that training never saw.
    strange_cells: dict[str, int]
    # For each cost column, the blanks that took training's typical amount.
    blank_costs: dict[str, int]
    unlike_training: list[str] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class NewRowReader:
    layout: Layout
    costs: CostSources
    # The columns that are needed beside the layout's.
    others: list[ColumnType]
    # The audited models, of which the rule needs one, and today's flags, which it may not need.
    audited: list[ScoreType]
    current: ScoreType | None
    ids: list[str]
    reading: Reading
    profiles: dict[str, ColumnProfile]

    @classmethod
    def like(cls, dataset: "Dataset", settings: Reading, only: list[str] | None = None) -> Self:
        """For the model or, with `only`, for a rule that reads just those columns."""
        roles, columns = dataset.roles, dataset.columns
        ids = [
            name
            for name in columns
            if roles.set_aside.get(name) in ("identifier", "group")
            or name in roles.repeated_ids
            or name in roles.row_ids
        ]
        audited = [vendor.type for vendor in dataset.vendors] if only is None else []
        current = dataset.current if only is None else None
        # An audited model is applied to its own scores, and needs no other column.
        layout = dataset.layout if only is None and not audited else Layout([], [], [], None)
        others = [columns[name].type for name in (*(only or []), *dataset.costs.columns)]
        needed = [each.name for each in (*layout.types, *others)]
        needed += [each.column for each in audited if not each.answers]
        profiles = {name: ColumnProfile.of(measured(columns[name], layout)) for name in needed}
        reading = Reading.parse(settings.model_dump(include=set(Reading.model_fields)))
        return cls(layout, dataset.costs, others, audited, current, ids, reading, profiles)

    def read(self, source: Source, wanted: Sequence[str] = ()) -> NewRows:
        [rows] = map(self.rows_of, self.tables(source, None, wanted))
        columns = {name: measured(each, self.layout) for name, each in rows.cases.columns.items()}
        return replace(rows, unlike_training=self.compare(columns, rows.table.name))

    def tables(self, source: Source, cells: int | None, wanted: Sequence[str]) -> Iterator[Table]:
        """About so many cells at a time, or else whole."""
        names = [each.name for each in (*self.layout.types, *self.others)]
        names += [*wanted, *(each.column for each in self.audited)]
        # The training table's sheet need not exist here: the wanted names find the right one.
        try:
            tables = read_pieces(
                source, names, self.reading.model_copy(update={"sheet": None}), cells
            )
            tables = chain([next(tables)], tables)
        except InputError:
            if not self.reading.sheet:
                raise
            tables = read_pieces(source, names, self.reading, cells)
        return tables

    def compare(self, columns: Mapping[str, Column], file: str) -> list[str]:
        """The `measured` columns that no longer look like training. Another unit is refused."""
        profiles = {name: each for name, each in self.profiles.items() if name in columns}
        for name, profile in profiles.items():
            profile.check_unit(columns[name], file)
            if name == self.layout.time:
                profile.check_hours(columns[name], file)
        return [
            n
            for n, each in profiles.items()
            if each.differs(columns[n], self.is_timeless(columns[n]))
        ]

    def is_timeless(self, column: Column) -> bool:
        """Beside a time, dates count only by their distance from it, and may well be later."""
        return not (self.layout.time and column.type.kind == "date")

    def rows_of(self, table: Table) -> NewRows:
        if short := table.first_set_aside.get("short"):
            raise InputError(
                f"Row {short} of {table.name} has too few fields. Complete or remove it."
            )
        scored = [each for each in self.audited if table.find(each.column)] or self.audited[:1]
        scored += [self.current] if self.current and table.find(self.current.column) else []
        types = [ColumnType(e.column, "text" if e.answers else "number") for e in scored]
        columns = read_as(table, [*self.layout.types, *self.others, *types], self.reading)
        filled, blank_costs = dict(columns), {}
        for name, typical in self.costs.typical.items():
            filled[name], _, blank_costs[name] = with_blanks_filled(table, columns[name], typical)
        found = [name for name in map(table.find, self.ids) if name]
        ids = pd.DataFrame({name: as_text(table.frame[name]) for name in found}, table.frame.index)
        cases = Cases(
            self.layout.features(filled, len(ids)),
            self.layout.read_texts(columns),
            {each.column: _scores(table, each, columns[each.column]) for each in scored},
            self.costs.amounts(filled),
            columns,
        )
        known = [each.name for each in (*self.layout.types, *self.others)]
        strange = {name: columns[name].unreadable for name in known if name not in blank_costs}
        return NewRows(cases, table, ids, {n: c for n, c in strange.items() if c}, blank_costs)


def measured(column: Column, layout: Layout) -> Column:
    """As it is compared with training. All texts are new, so their lengths stand for them."""
    name = column.type.name
    return Column(ColumnType(name, "text"), lengths(column)) if name in layout.texts else column


def _scores(table: Table, audited: ScoreType, column: Column) -> Array:
    cells = table.frame[table.column(audited.column, "The rule")]
    scores = audited.read(cells, column)
    # A blank is a case that the model skipped, as in the audit. Anything else is a mistake.
    unreadable = np.isnan(scores) & ~is_no_value(as_text(cells))
    wrong = unreadable | (audited.kind == "probability") & (abs(scores - 0.5) > 0.5)
    if wrong.any():
        raise InputError(
            f"Row {cells.index[wrong][0]} of {table.name} has no score in "
            f"{audited.column!r} like those audited. Correct it, or remove the row."
        )
    return scores
