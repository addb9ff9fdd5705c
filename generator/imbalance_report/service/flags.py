"""flags.csv: the new rows in their order, with their IDs, probability and flag."""

from pathlib import Path

import pandas as pd

from ..dataset.new_rows import Cases
from ..spreadsheet import inert
from ..tables.table import unique_names
from .rule import Rule


def write_flags(path: Path, cases: Cases, rule: Rule) -> int:
    """Returns how many rows were flagged."""
    risks = rule.risks(cases)
    flags = rule.flags(cases, risks)
    ours = {"probability": risks.round(9), "flag": flags.astype(int)}
    if cases.rows_set_aside:
        # The lines no longer pair off with the file's, so each says where it came from.
        ours["row"] = cases.ids.index.to_numpy()
    names = unique_names([*ours, *map(inert, cases.ids.columns)])[len(ours) :]
    theirs = {
        name: cells.mask(odd := cells.str.contains(r"^[^\w]|[;\t\r\n]"), cells[odd].map(inert))
        for name, (_, cells) in zip(names, cases.ids.items(), strict=True)
    }
    table = pd.DataFrame(theirs | ours, index=cases.ids.index)
    # Excel needs the byte-order mark to read other alphabets, and other tools prefer none.
    plain = all(name.isascii() and cells.str.isascii().all() for name, cells in theirs.items())
    table.to_csv(path, index=False, encoding="utf-8" if plain else "utf-8-sig", lineterminator="\n")
    return int(flags.sum())
