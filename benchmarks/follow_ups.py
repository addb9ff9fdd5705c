"""Are promises called short only when they are, and for the right reason?

Usage: follow_ups.py [--tables N]

Each table gets one report, and a follow-up with about 200 rare cases for each kind of change.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import optimize, special

import imbalance_report
from imbalance_report.service.follow_up import follow_up
from imbalance_report.settings import FollowUpSettings
from simulated import simulate, trials
from tables import PROGRAM, build, measure

MOST_FALSE_SHORT, LEAST_FOUND, LEAST_NAMED, MOST_SECONDS = 0.05, 0.8, 0.8, 10
CASES, LARGE = 200, 60_000


def population(rng):
    """Draws rows, after one of three changes of any size from 0 up."""
    weights, strength = np.sort(abs(rng.normal(size=4)))[::-1], rng.uniform(1.5, 3)
    weights *= strength / np.linalg.norm(weights)
    offset = -2.6 - 0.9 * strength + rng.normal(0, 0.3)

    def draw(rows, cause=None, size=0.0, seed=None):
        own = np.random.default_rng(seed) if seed else rng
        x = own.normal(size=(rows, 6))
        x[:, 0] -= size * (cause == "cases")
        odds = x[:, :4] @ weights + offset - size * (cause == "rate")
        if cause == "behaviour":
            # The signal turns towards a column that meant nothing, and the rate stays.
            odds = np.cos(size) * (odds - offset) + np.sin(size) * strength * x[:, 5] + offset
        return pd.DataFrame(x).add_prefix("x").assign(y=own.random(rows) < special.expit(odds))

    return draw


def trial(seed):
    rng = np.random.default_rng([seed, 16])
    draw = population(rng)
    rate = draw(LARGE).y.mean()
    miss = (1 - rate) / rate * rng.choice([0.25, 0.5])
    cases = np.exp(rng.uniform(np.log(200), np.log(1000)))
    report = imbalance_report.analyse(
        draw(round(cases / rate)), "y", cost_miss=miss, cost_false_alarm=1, jobs=1
    )
    simple = report.results.advice.action == "use_simple_rule"

    def followed(table):
        settings = FollowUpSettings(name="later")
        return follow_up(report._model, report.results, table, settings, {}).follow_ups[0]

    def saved(table):
        rule = report._model.chosen(simple)
        flags = rule.predict(rule.reader.rows_of(next(rule.reader.tables(table, None, ()))).cases)[
            1
        ]
        return np.where(table.y, miss, -1)[flags].sum() / len(table)

    found = {"nothing": followed(draw(round(CASES / rate))).standing}
    found["small month"] = followed(draw(round(19 / rate))).standing
    whole = saved(draw(LARGE, seed=1))
    for cause, most in {"rate": 3, "cases": 4, "behaviour": 1.5}.items():
        size = optimize.brentq(
            lambda s, c=cause: saved(draw(LARGE // 3, c, s, seed=1)) - whole / 2, 0, most, xtol=0.05
        )
        later = followed(draw(round(CASES / draw(LARGE, cause, size).y.mean()), cause, size))
        found[cause] = later.standing
        found[f"{cause} named"] = [each.code for each in later.causes[:1]] == [cause]
    return found


def quick():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        simulate(30_000, 30).to_csv(folder / "first.csv", index=False)
        simulate(100_000, 30, seed=1).to_csv(folder / "later.csv", index=False)
        costs = "--cost-miss", 60, "--cost-false-alarm", 1
        build(folder / "report", folder / "first.csv", "--target", "y", *costs, memory=False)
        measured = measure(*PROGRAM, "follow-up", folder / "report", folder / "later.csv")
    print(f"100,000 rows of 30 columns: {measured}")
    return measured.seconds <= MOST_SECONDS


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--tables", type=int, default=200)
    count = parser.parse_args().tables
    passed = [quick()]
    found = trials(count, trial)
    for name in "nothing", "small month":
        print(f"{name}: {found[name].value_counts().to_dict()}")
        passed.append((found[name] == "short").mean() <= MOST_FALSE_SHORT)
    for cause in "rate", "cases", "behaviour":
        short, named = (found[cause] == "short").sum(), found[f"{cause} named"].sum()
        print(f"saving halved by {cause}: short in {short} of {count}, and named in {named}")
        passed += [short >= LEAST_FOUND * count, named >= LEAST_NAMED * count]
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
