"""Each case counts once: not if the model learned from it, nor again in a cumulative export.

The digests of counted rows are no aggregates, so they stay out of the results.
"""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter

from ..arrays import Array
from ..dataset.row_digests import HARDLY_ANY, RowDigests
from ..errors import InputError
from ..results import SMALLEST_GROUP, FollowUp
from ..settings import Reading
from ..tables.columns import Column, read_as
from ..tables.table import Table


@dataclass(frozen=True, eq=False)
class Seen:
    """Rows by their IDs, and in other forms, of which a file uses the first that it allows."""

    rows: list[RowDigests]
    ids: RowDigests | None


# By the digest of the follow-up's file.
CountedRows = dict[str, Seen]
_STORED = TypeAdapter(CountedRows)


def load_counted_rows(path: Path) -> CountedRows:
    with suppress(OSError, ValueError):
        return _STORED.validate_json(path.read_bytes())
    return {}


def save_counted_rows(path: Path, counted: CountedRows, follow_ups: list[FollowUp]) -> None:
    kept = {each.sha256 for each in follow_ups}
    path.touch(0o600)
    path.write_bytes(_STORED.dump_json({key: counted[key] for key in counted.keys() & kept}))


class Overlap:
    """Which of a file's rows training had, and which each of the `earlier` follow-ups, by name."""

    def __init__(
        self, table: Table, reading: Reading, learned: Seen, earlier: dict[str, Seen]
    ) -> None:
        self.table, self.reading, self.learned, self.earlier = table, reading, learned, earlier
        self._columns: dict[str, Column] = {}
        self.trained = self._among(learned.rows)
        self.counted = {
            name: self._among(each.rows) & ~self.trained for name, each in earlier.items()
        }

    def _read(self, forms: list[RowDigests]) -> list[RowDigests]:
        """Those whose columns the file has, which are then read."""
        usable = [each for each in forms if all(self.table.find(t.name) for t in each.types)]
        unread = {t.name: t for each in usable for t in each.types if t.name not in self._columns}
        self._columns |= read_as(self.table, [*unread.values()], self.reading)
        return usable

    def _among(self, forms: list[RowDigests]) -> Array:
        for each in self._read(forms):
            return each.among(self._columns)
        return np.zeros(len(self.table.frame), bool)

    def part(self, rows: Array) -> Table:
        return replace(self.table, frame=self.table.frame[rows], set_aside=Counter())

    def unseen(self) -> Table:
        table = replace(self.table, set_aside=self.table.set_aside.copy())
        repeated = np.any([np.zeros_like(self.trained), *self.counted.values()], axis=0)
        table.remove(self.trained, "learned_from")
        table.remove(repeated[~self.trained], "counted_before")
        if (left := len(table.frame)) >= SMALLEST_GROUP:
            return table
        if names := [repr(name) for name, rows in self.counted.items() if rows.any()]:
            raise InputError(
                f"{repeated.sum():,} rows of {table.name} are already counted in "
                f"{', '.join(names)}, which leaves {left}, and a follow-up needs {SMALLEST_GROUP}. "
                "Give later cases. To replace a follow-up, give its name as --name."
            )
        if self.trained.any():
            raise InputError(
                f"The model learned from {self.trained.sum():,} rows of {table.name}, which leaves "
                f"{left} to test it. Give later or outside cases."
            )
        raise InputError(
            f"{table.name} has under {SMALLEST_GROUP} rows, too few for a public page."
        )

    def with_old_ids(self, part: Table) -> int:
        """Rows that may be a new case of the same customer, or an old case that was edited."""
        seen = (each.ids for each in (self.learned, *self.earlier.values()))
        found = np.any([self._among([ids] if ids else []) for ids in seen], axis=0)
        return int(found[self._rows_of(part)].sum())

    def seen_in(self, part: Table) -> Seen:
        """In the forms that told the training rows apart. A small file could not show that."""
        rows, ids = self._rows_of(part), self.learned.ids

        def digests(forms: list[RowDigests]) -> list[RowDigests]:
            return [
                e.of_other(self._columns, rows) for e in self._read(forms) if e.twins < HARDLY_ANY
            ]

        return Seen(digests(self.learned.rows), next(iter(digests([ids] if ids else [])), None))

    def _rows_of(self, part: Table) -> Array:
        return self.table.frame.index.isin(part.frame.index)
