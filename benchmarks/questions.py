"""Are goals kept on fresh rows, are equal vendors called equal, and how quick is text?

Usage: questions.py [--tables N] [recall | precision | recall-200 | vendors | text]...
"""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import imbalance_report
from honesty import source
from simulated import trials
from tables import build

LEAST_KEPT, MOST_MEAN_RECALL, MOST_CALLED_BETTER = 0.85, 0.95, 0.05
TEXT_SECONDS, TEXT_GIB = 120, 3


def goal_trial(seed, measure, cases=None):
    rng = np.random.default_rng([seed, 14])
    rate = rng.uniform(0.04, 0.15)
    draw = source(rng, rng.uniform(1.5, 4), rate, (5, 1, 1)[seed % 3], audit=False)
    goal = 0.9 if cases else rng.choice([0.7, 0.8, 0.9] if measure == "recall" else [0.4, 0.6, 0.8])
    table = draw(round((cases or np.exp(rng.uniform(np.log(50), np.log(1000)))) / rate))
    group = "customer_id" if "customer_id" in table else None
    settings = {f"min_{measure}": goal, "positive": 1, "group": group, "jobs": 1}
    report = imbalance_report.analyse(table, "y", **settings)
    fresh = draw(100_000)
    flags, rare = report.classifier.predict(fresh).astype(bool), fresh.y.to_numpy(bool)
    if report.results.advice.action == "use_simple_rule":
        flags = report.score(fresh, simple=True).flag.sort_index().to_numpy(bool)
    reached = (flags & rare).sum() / max((rare if measure == "recall" else flags).sum(), 1)
    promised = report.results.advice.action in ("use_model", "use_simple_rule", "review_everything")
    return {"promised": promised, "reached": reached, "kept": reached >= goal}


def vendor_trial(seed):
    rng = np.random.default_rng([seed, 15])
    rows = int(np.exp(rng.uniform(np.log(1000), np.log(20_000))))
    signal = rng.normal(size=rows)
    table = pd.DataFrame({name: signal + rng.normal(0, 0.7, rows) for name in "ab"})
    table["y"] = rng.logistic(size=rows) < 2 * signal - 3.8
    asked = {"min_recall": 0.8} if seed % 2 else {"cost_miss": 15, "cost_false_alarm": 1}
    results = imbalance_report.analyse(table, "y", scores=["a", "b"], jobs=1, **asked).results
    return {"better": results.offers[1].standing != "tie"}


def goals(count, measure):
    found = trials(count, goal_trial, measure)
    promised = found[found.promised]
    print(f"{measure}: promised in {len(promised)} of {count}, and kept in {promised.kept.sum()}")
    return promised.kept.mean() >= LEAST_KEPT


def margin(count):
    mean = trials(count // 5, goal_trial, "recall", 200).reached.mean()
    print(f"a 90% goal on 200 cases: mean recall {mean:.3f} in {count // 5} tables")
    return mean < MOST_MEAN_RECALL


def vendors(count):
    better = trials(count, vendor_trial).better
    print(f"equal vendors: one called better in {better.sum()} of {count}")
    return better.mean() <= MOST_CALLED_BETTER


def texts(rows, words=50, seed=0):
    """Zipf's law over 60,000 invented words. Some are a little commoner in the rare 3%."""
    rng = np.random.default_rng(seed)
    letters = np.array(list("etaoinshrdlcumwfgypbvkjxqz"))
    spelt = np.array(["".join(rng.choice(letters, rng.integers(2, 11))) for _ in range(60_000)])
    shares = 1 / np.arange(3, 60_003)
    drawn = rng.choice(60_000, (rows, words), p=shares / shares.sum())
    rare = rng.random(rows) < 0.03
    telling = rare[:, None] & (rng.random(drawn.shape) < 0.08)
    drawn[telling] = rng.integers(300, 600, telling.sum())
    return pd.DataFrame({"text": [" ".join(row) for row in spelt[drawn]], "y": rare.astype(int)})


def text_speed(count):
    with tempfile.TemporaryDirectory() as folder:
        texts(100_000).to_csv(table := Path(folder, "texts.csv"), index=False)
        measured, results = build(Path(folder, "out"), table, "--target", "y")
    print(f"100,000 texts of 50 words: {measured}; {results['advice']['action']}")
    return measured.seconds <= TEXT_SECONDS and measured.gibibytes <= TEXT_GIB


CHECKS = {
    "recall": lambda count: goals(count, "recall"),
    "precision": lambda count: goals(count, "precision"),
    "recall-200": margin,
    "vendors": vendors,
    "text": text_speed,
}


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--tables", type=int, default=200)
    parser.add_argument("checks", nargs="*", default=list(CHECKS))
    given = parser.parse_args()
    passed = [CHECKS[name](given.tables) for name in given.checks]
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
