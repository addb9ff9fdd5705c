"""Tables of any size, for timing, and seeded trials on all cores."""

import numpy as np
import pandas as pd
from joblib import Parallel, delayed


def trials(count, trial, *arguments):
    return pd.DataFrame(Parallel(-1)(delayed(trial)(seed, *arguments) for seed in range(count)))


def simulate(rows, columns, seed=0):
    """About 1% rare. A fifth of the columns are categories, and one number has gaps."""
    rng = np.random.default_rng(seed)
    words = np.array([f"kind {letter}" for letter in "abcdefghijkl"])
    table = {
        f"x{j}": pd.Categorical.from_codes(rng.integers(12, size=rows), words)
        if j % 5 == 4
        else rng.normal(size=rows).round(4)
        for j in range(columns - 1)
    }
    odds = table["x0"] + table["x1"] * table["x2"] * 0.7 + abs(table["x3"]) + table["x4"].codes / 8
    table["x5"] = np.where(rng.random(rows) < 0.05, np.nan, table["x5"])
    return pd.DataFrame(table | {"y": (rng.logistic(size=rows) < odds - 7.2).astype(int)})
