"""New rows to be scored, read with the types that training found."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Array
from ..errors import InputError
from ..settings import Reading
from ..tables.cells import as_text, is_no_value
from ..tables.columns import Column, ColumnType, read_as
from ..tables.files import Source, read_table
from ..tables.table import Table
from .cases import Cases
from .column_profile import ColumnProfile
from .cost_columns import CostSources, with_blanks_filled
from .dataset import Dataset
from .features import Layout
from .score_column import ScoreType


@dataclass(frozen=True)
class NewRows:
    cases: Cases
    ids: pd.DataFrame
    rows_set_aside: dict[str, int]
    # For each column, the cells that were unreadable or held a level that training never saw.
    strange_cells: dict[str, int]
    # Columns that are mostly blank, or mostly outside what training saw.
    unlike_training: list[str]
    # For each cost column, the blanks that took training's typical amount.
    blank_costs: dict[str, int]


@dataclass(frozen=True)
class NewRowReader:
    layout: Layout
    costs: CostSources
    cost_types: list[ColumnType]
    # The audited models, of which the rule needs one, and today's flags, which it may not need.
    audited: list[ScoreType]
    current: ScoreType | None
    ids: list[str]
    reading: Reading
    profiles: dict[str, ColumnProfile]

    @classmethod
    def like(cls, dataset: Dataset, reading: Reading) -> "NewRowReader":
        roles = dataset.roles
        ids = [
            name
            for name in dataset.columns
            if roles.set_aside.get(name) in ("identifier", "group")
            or name in roles.repeated_ids
            or name in roles.row_ids
        ]
        # An audited model is applied to its own scores, and needs no other column.
        layout = Layout([], [], [], None) if dataset.vendors else dataset.layout
        audited = [vendor.type for vendor in dataset.vendors]
        needed = [each.name for each in layout.types] + dataset.costs.columns
        needed += [each.column for each in audited if not each.answers]
        profiles = {name: ColumnProfile.of(dataset.columns[name]) for name in needed}
        cost_types = [dataset.columns[name].type for name in dataset.costs.columns]
        return cls(
            layout, dataset.costs, cost_types, audited, dataset.current, ids, reading, profiles
        )

    def read(self, source: Source) -> NewRows:
        types = self.layout.types + self.cost_types
        table = self._table(source, [e.name for e in types] + [e.column for e in self.audited])
        scored = [each for each in self.audited if table.find(each.column)] or self.audited[:1]
        scored += [self.current] if self.current and table.find(self.current.column) else []
        types += [ColumnType(e.column, "text" if e.answers else "number") for e in scored]
        columns = read_as(table, types, self.reading)
        profiles = {name: each for name, each in self.profiles.items() if name in columns}
        for name, profile in profiles.items():
            profile.check_unit(columns[name], table.name)
        blank_costs = {}
        for name, typical in self.costs.typical.items():
            columns[name], _, blank_costs[name] = with_blanks_filled(table, columns[name], typical)
        unlike = [
            name
            for name, profile in profiles.items()
            if profile.differs(columns[name], timeless=name != self.layout.time)
        ]
        scores = {each.column: _scores(table, each, columns[each.column]) for each in scored}
        found = [name for name in map(table.find, self.ids) if name]
        ids = pd.DataFrame({name: as_text(table.frame[name]) for name in found}, table.frame.index)
        features, texts = self.layout.features(columns, len(ids)), self.layout.read_texts(columns)
        return NewRows(
            Cases(features, texts, scores, self.costs.amounts(columns)),
            ids,
            dict(table.set_aside),
            {
                e.name: columns[e.name].unreadable
                for e in self.layout.types
                if columns[e.name].unreadable
            },
            unlike,
            blank_costs,
        )

    def _table(self, source: Source, wanted: list[str]) -> Table:
        # The training table's sheet need not exist here: the wanted names find the right one.
        try:
            table = read_table(source, wanted, self.reading.model_copy(update={"sheet": None}))
        except InputError:
            if not self.reading.sheet:
                raise
            table = read_table(source, wanted, self.reading)
        if short := table.first_set_aside.get("short"):
            raise InputError(
                f"Row {short} of {table.name} has too few fields. Complete or remove it."
            )
        return table


def _scores(table: Table, audited: ScoreType, column: Column) -> Array:
    cells = table.frame[table.column(audited.column, "--apply")]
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
