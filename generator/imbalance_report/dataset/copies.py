"""Rows that belong together, and so must never be on both sides of a test."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from ..arrays import Array
from ..tables.columns import Column

# A row that chance would bring up this often in the table is no copy.
EXPECTED_BY_CHANCE = 0.5
# A group with more than this share of the rows would be a whole fold.
LUMP = 0.2


def identical_rows(columns: Collection[Column], rows: int) -> Array:
    """A code for each row, shared by rows that agree in every column."""
    digest = np.zeros(rows, np.uint64)
    for column in columns:
        digest = pd.util.hash_array(digest + column.codes.astype(np.uint64))
    return pd.factorize(digest)[0]


def first_of_each(codes: Array) -> Array:
    return ~pd.Series(codes).duplicated().to_numpy()


def find_copies(columns: Collection[Column], rows: int) -> Array:
    """Like `identical_rows`, except that rows which chance would make alike stay apart."""
    codes = identical_rows(columns, rows)
    twins = np.flatnonzero(np.bincount(codes)[codes] > 1)
    log_expected = np.full(len(twins), np.log(rows))
    for column in columns if len(twins) else ():
        shares = np.bincount(column.codes + 1) / rows
        log_expected += np.log(shares[column.codes[twins] + 1])
    by_chance = twins[log_expected >= np.log(EXPECTED_BY_CHANCE)]
    codes[by_chance] = rows + by_chance
    return pd.factorize(codes)[0]


def join(ids: Array, copies: Array) -> Array:
    """Groups in which neither an ID's rows nor a set of copies is split. -1 is "no ID"."""
    rows = len(ids)
    groups = pd.factorize(np.where(ids < 0, rows + np.arange(rows), ids))[0]
    if copies.max() + 1 == rows:
        return groups
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    size = groups.max() + 1
    originals = groups[np.flatnonzero(first_of_each(copies))[copies]]
    links = coo_array((np.ones(rows, bool), (groups, originals)), shape=(size, size))
    joined: Array = connected_components(links, directed=False)[1][groups]
    # Look-alike rows can chain most groups into one lump, which would leave nothing to test on.
    lump = np.bincount(joined).max() > max(LUMP * rows, 2 * np.bincount(groups).max())
    return groups if lump else joined
