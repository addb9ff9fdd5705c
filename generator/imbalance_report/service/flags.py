"""flags.csv: the new rows in their order, with their IDs, probability and flag."""

from pathlib import Path

import numpy as np
import pandas as pd

from ..dataset.new_rows import NewRows
from ..spreadsheet import escape_formula
from ..tables.table import unique_names
from .list_file import as_plain_text
from .rule import Rule


def write_flags(path: Path, rows: NewRows, rule: Rule) -> int:
    """Returns how many rows were flagged."""
    risks, flags = rule.predict(rows.cases)
    ours = {"probability": risks.round(9), "flag": np.nan if flags is None else flags.astype(int)}
    if rows.table.set_aside:
        # The lines no longer pair off with the file's, so each says where it came from.
        ours["row"] = rows.ids.index.to_numpy()
    names = unique_names([*ours, *map(escape_formula, rows.ids.columns)])[len(ours) :]
    theirs = {
        name: as_plain_text(cells) for name, (_, cells) in zip(names, rows.ids.items(), strict=True)
    }
    table = pd.DataFrame(theirs | ours, index=rows.ids.index)
    # Excel needs the byte-order mark to read other alphabets, and other tools prefer none.
    plain = all(name.isascii() and cells.str.isascii().all() for name, cells in theirs.items())
    table.to_csv(path, index=False, encoding="utf-8" if plain else "utf-8-sig", lineterminator="\n")
    return 0 if flags is None else int(flags.sum())
