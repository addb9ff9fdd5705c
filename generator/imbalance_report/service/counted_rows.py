"""Each case counts once: not if the model learned from it, nor again in a cumulative export.

The digests of counted rows are no aggregates, so they stay out of the results.
"""

from contextlib import suppress
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter

from ..dataset.row_digests import HARDLY_ANY, RowDigests
from ..errors import InputError
from ..results import SMALLEST_GROUP, FollowUp
from ..settings import Reading
from ..tables.columns import Column, read_as
from ..tables.table import Table

# By the digest of the follow-up's file. The first whose columns a later file has is used.
CountedRows = dict[str, list[RowDigests]]
_STORED = TypeAdapter(CountedRows)


def load_counted_rows(path: Path) -> CountedRows:
    with suppress(OSError, ValueError):
        return _STORED.validate_json(path.read_bytes())
    return {}


def save_counted_rows(path: Path, counted: CountedRows, follow_ups: list[FollowUp]) -> None:
    kept = {each.sha256 for each in follow_ups}
    path.touch(0o600)
    path.write_bytes(_STORED.dump_json({key: counted[key] for key in counted.keys() & kept}))


def digests_like(learned: list[RowDigests], table: Table, reading: Reading) -> list[RowDigests]:
    """In the forms that told the training rows apart. A small file could not show that itself."""
    forms = [each.types for each in _comparable(learned, table) if each.twins < HARDLY_ANY]
    columns = read_as(table, [*{t.name: t for types in forms for t in types}.values()], reading)
    return [RowDigests.of(columns, (each.name for each in types)) for types in forms]


def _comparable(seen: list[RowDigests], table: Table) -> list[RowDigests]:
    return [each for each in seen if all(table.find(column.name) for column in each.types)]


def keep_unseen(
    table: Table, learned: list[RowDigests], earlier: dict[str, list[RowDigests]], reading: Reading
) -> None:
    """Set aside the rows that the model learned from, and those in the `earlier` follow-ups."""
    read: dict[str, Column] = {}
    reasons, overlapping = np.full(len(table.frame), "", object), []
    for name, seen in [(None, learned), *earlier.items()]:
        for each in _comparable(seen, table)[:1]:
            read |= read_as(table, [t for t in each.types if t.name not in read], reading)
            found = each.among(read) & (reasons == "")
            reasons[found] = "counted_before" if name else "learned_from"
            overlapping += [name] if name and found.any() else []
    for reason in "learned_from", "counted_before":
        table.remove(reasons == reason, reason)
        reasons = reasons[reasons != reason]
    if len(table.frame) >= SMALLEST_GROUP:
        return
    if overlapping:
        raise InputError(
            f"The cases in {table.name} are already counted in {', '.join(map(repr, overlapping))}"
            ". Give later ones. To replace a follow-up, give its name as --name."
        )
    if count := table.set_aside["learned_from"]:
        raise InputError(
            f"The model learned from {count:,} rows of {table.name}, which leaves "
            f"{len(table.frame)} to test it. Give later or outside cases."
        )
    raise InputError(f"{table.name} has under {SMALLEST_GROUP} rows, too few for a public page.")
