"""Do the intervals hold the truth, and does noise get recommended?

Usage: honesty.py [--tables N] [SCENARIO...]

The truth is what the fitted model, under the report's policy, saves on fresh rows from the same
source. A width is honest if the errors, each in units of its own interval, have a spread of 1.
"""

import argparse
import sys
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

import imbalance_report
from simulated import trials

COVERAGE = 0.92, 0.98
WIDTH = 0.75, 1.25
MOST_NOISE_USED = 0.05


@dataclass(frozen=True)
class Scenario:
    # The range of the number of rare cases, or else the number of rows.
    cases: tuple[int, int] = 40, 1000
    rows: int | None = None
    # Each table takes the next of these rows for each group.
    group_sizes: tuple[int, ...] = (5, 1, 1)
    capacity: bool = False
    # Audit a column in place of fitting models, which leaves the intervals to do all the work.
    audit: bool = False
    fresh_rows: int = 200_000


SCENARIOS = {
    "plain": Scenario(),
    "large": Scenario(rows=200_000, group_sizes=(1,), audit=True, fresh_rows=3_000_000),
    "capacity": Scenario(cases=(100, 1000), capacity=True),
    "groups": Scenario(cases=(400, 1000), group_sizes=(50, 100), fresh_rows=600_000),
}


def source(rng, strength, rate, group_size, audit):
    """A random population, as a function that draws a table from it."""
    weights, shops = rng.normal(size=6), rng.normal(0, 0.5, 8)
    bend, grouped = rng.uniform(0, 1), group_size > 1

    def scored(rows):
        score = rng.normal(size=rows)
        return pd.DataFrame({"score": score}), strength * score

    def described(rows):
        person = rng.integers(rows // group_size, size=rows) if grouped else np.arange(rows)
        x = rng.normal(size=(rows, 8))
        x[:, :3] = rng.normal(size=(rows, 3))[person]
        shop = rng.integers(8, size=rows)
        signal = x[:, :6] @ weights / np.linalg.norm(weights) + bend * x[:, 0] * x[:, 4] / 2
        odds = strength * (signal + shops[shop]) + grouped * 1.5 * rng.normal(size=rows)[person]
        table = pd.DataFrame(x).add_prefix("x").assign(shop=np.array(list("abcdefgh"))[shop])
        return table.assign(customer_id=person) if grouped else table, odds

    population = scored if audit else described
    odds = population(50_000)[1]
    offset = min(np.arange(-14, 0, 0.05), key=lambda b: abs(special.expit(odds + b).mean() - rate))

    def draw(rows):
        table, odds = population(rows)
        return table.assign(y=(rng.random(rows) < special.expit(odds + offset)).astype(int))

    return draw


def trial(seed, scenario, noise=False):
    rng = np.random.default_rng([seed, noise])
    cases, rate = np.exp(rng.uniform(*np.log(scenario.cases))), rng.uniform(0.03, 0.12)
    group_size = scenario.group_sizes[seed % len(scenario.group_sizes)]
    draw = source(rng, 0 if noise else rng.uniform(0.5, 2.5), rate, group_size, scenario.audit)
    miss = (1 - rate) / rate * rng.choice([0.25, 0.5, 1, 2])
    # Every other limit applies to batches of 200, and the rest to the table as a whole.
    capacity = rng.choice([0.02, 0.05, 0.1]) if scenario.capacity else None
    volume = 200 if capacity and seed % 2 else None
    report = imbalance_report.analyse(
        draw(scenario.rows or round(cases / rate)),
        "y",
        positive=1,
        cost_miss=miss,
        cost_false_alarm=1,
        capacity=capacity,
        volume=volume,
        scores="score" if scenario.audit else None,
        group="customer_id" if group_size > 1 else None,
        jobs=1,
    )
    decision = report.results.decision
    if noise:
        action = report.results.advice.action
        return {"use": action.startswith("use"), "trial": action == "trial"}

    fresh = draw(scenario.fresh_rows)
    rare, risks = fresh.y.to_numpy(bool), report.classifier.predict_proba(fresh)[:, 1]
    flags = risks > 1 / (1 + miss)
    if capacity:
        batches = risks.reshape(-1, volume or len(risks))
        places = (-batches).argsort(1).argsort(1) + 1
        flags &= places.ravel() <= capacity * batches.shape[1] + 1e-6
    nobody, gain = miss * rare.sum(), miss * (rare & flags).sum() - (~rare & flags).sum()
    blind = max(nobody - (~rare).sum(), 0) * (capacity or 1)
    truth, claim = (gain - blind) / (nobody - blind), decision.savings
    margin = claim.high - claim.value if truth > claim.value else claim.value - claim.low
    return {
        "covered": claim.low <= truth <= claim.high,
        "overpromised": truth < claim.low,
        "error": claim.value - truth,
        "standard error": margin / 1.96,
        "width": claim.high - claim.low,
    }


def honest(name, count):
    if name == "noise":
        found = trials(count // 2, trial, SCENARIOS["plain"], True)
        print(f"noise: `use` in {found.use.sum()} of {len(found)}, a trial in {found.trial.sum()}")
        return found.use.mean() <= MOST_NOISE_USED
    found = trials(count, trial, SCENARIOS[name])
    # Where the model flags nothing, the claim is 0 with no width to judge.
    ranged = found[found["standard error"] > 0]
    width = 1 / np.sqrt(((ranged.error / ranged["standard error"]) ** 2).mean())
    print(
        f"{name}: held the truth in {found.covered.sum()} of {count}, and promised too much in "
        f"{found.overpromised.sum()}; mean error {found.error.mean():+.3f}; mean width "
        f"{found.width.mean():.3f}, {width:.2f} times the true spread"
    )
    return COVERAGE[0] <= found.covered.mean() <= COVERAGE[1] and WIDTH[0] <= width <= WIDTH[1]


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--tables", type=int, default=200)
    parser.add_argument("scenarios", nargs="*", default=[*SCENARIOS, "noise"])
    given = parser.parse_args()
    passed = [honest(name, given.tables) for name in given.scenarios]
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
