"""Savings on unseen rows, beside the rivals'. Usage: decisions.py [--autogluon] [TABLE...]

Each table is split 2:1 three times, with a miss at a quarter, once and twice the imbalance ratio.
AutoGluon's savings are read from autogluon.csv. `--autogluon` prints them afresh, in an environment
with autogluon.tabular[lightgbm,catboost,xgboost], imbalanced-learn and psutil.
"""

import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.model_selection import train_test_split

import rivals
from tables import TABLES, build, manifest, usable

FACTORS = 0.25, 1, 2
# Of AutoGluon's savings, on a table with enough rare cases to tell.
MOST_BEHIND, ENOUGH_CASES = 0.025, 200


def contest(name, seed, afresh):
    table, labels = usable(name)
    miss = round(max(1.5, FACTORS[seed] * (1 - labels.mean()) / labels.mean()), 2)
    train, test, taught, rare = train_test_split(
        table, labels, test_size=1 / 3, stratify=labels, random_state=seed
    )

    def savings(flags):
        flags = np.asarray(flags, int)
        cost = miss * (rare > flags).sum() + (rare < flags).sum()
        return 1 - cost / min(miss * rare.sum(), (1 - rare).sum())

    with tempfile.TemporaryDirectory() as scratch, closing(sqlite3.connect(":memory:")) as database:
        if afresh:
            return {
                "name": name,
                "savings": savings(rivals.autogluon(train, taught, miss, test, scratch)),
            }
        folder = Path(scratch)
        train.assign(outcome=taught).to_csv(folder / "train.csv", index=False)
        test.to_csv(folder / "test.csv", index=False)
        test.to_sql("cases", database, index=False)
        asked = "--target", "outcome", "--positive", 1, "--cost-miss", miss, "--cost-false-alarm", 1
        options = *asked, "--apply", folder / "test.csv", "--jobs", 1
        results = build(folder / "out", folder / "train.csv", *options, memory=False)[1]
        query = (folder / "out" / "simple-rule.sql").read_text(encoding="utf-8")
        recipes = rivals.tutorial, rivals.expert, rivals.small_tree
        return {
            "name": name,
            **{each.__name__: savings(each(train, taught, miss, test)) for each in recipes},
            "simple_rule": savings(pd.read_sql(query, database).flag),
            "rule_claimed": results["simple_rule"]["savings"]["value"],
            "report": savings(pd.read_csv(folder / "out" / "flags.csv").flag),
            "claimed": results["decision"]["savings"]["value"],
        }


def main():
    entries, afresh = manifest(), "--autogluon" in sys.argv
    names = sys.argv[1 + afresh :] or entries.index[entries.suite == "decisions"]
    played = Parallel(-1)(
        delayed(contest)(name, seed, afresh) for name in names for seed in range(len(FACTORS))
    )
    scores = pd.DataFrame(played).groupby("name").mean()
    if afresh:
        print(scores.round(4).to_csv(), end="")
        return 0
    stored = next(
        each for each in (TABLES, Path(__file__).parent) if (each / "autogluon.csv").exists()
    )
    scores["autogluon"] = pd.read_csv(stored / "autogluon.csv", index_col="name").savings
    print(pd.concat([scores, scores.mean().to_frame("mean").T]).round(3).to_string())
    behind = scores.autogluon - scores.report
    judged = behind[entries.positives.astype(int)[behind.index] >= ENOUGH_CASES]
    return int(behind.mean() > 0 or judged.max() > MOST_BEHIND)


if __name__ == "__main__":
    sys.exit(main())
