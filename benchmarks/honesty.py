"""Do the intervals hold the truth, and does noise get recommended? Usage: honesty.py [TABLES]

The truth is what the fitted rule saves on 200,000 fresh rows from the same source.
"""

import sys

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from scipy import special

import imbalance_report

FRESH_ROWS = 200_000


def source(rng, strength, rate, grouped):
    """A random population, as a function that draws a table from it."""
    weights, shops = rng.normal(size=6), rng.normal(0, 0.5, 8)
    bend = rng.uniform(0, 1)

    def draw(rows, offset):
        person = rng.integers(rows // 5, size=rows) if grouped else np.arange(rows)
        x = rng.normal(size=(rows, 8))
        x[:, :3] = rng.normal(size=(rows, 3))[person]
        shop = rng.integers(8, size=rows)
        signal = x[:, :6] @ weights / np.linalg.norm(weights) + bend * x[:, 0] * x[:, 4] / 2
        odds = strength * (signal + shops[shop]) + grouped * 1.5 * rng.normal(size=rows)[person]
        table = pd.DataFrame(x).add_prefix("x").assign(shop=np.array(list("abcdefgh"))[shop])
        table = table.assign(customer_id=person) if grouped else table
        return table.assign(y=(rng.random(rows) < special.expit(odds + offset)).astype(int)), odds

    odds = draw(50_000, 0)[1]
    offset = min(np.arange(-14, 0, 0.05), key=lambda b: abs(special.expit(odds + b).mean() - rate))
    return lambda rows: draw(rows, offset)[0]


def trial(seed, noise):
    rng = np.random.default_rng([seed, noise])
    cases = np.exp(rng.uniform(np.log(40), np.log(1000)))
    rate, grouped = rng.uniform(0.03, 0.12), seed % 3 == 0
    draw = source(rng, 0 if noise else rng.uniform(0.5, 2.5), rate, grouped)
    miss = (1 - rate) / rate * rng.choice([0.25, 0.5, 1, 2])
    report = imbalance_report.analyse(
        draw(round(cases / rate)), "y", positive=1, cost_miss=miss, cost_false_alarm=1, jobs=1
    )
    decision = report.results.decision
    row = {"grouped": grouped, "few": cases < 150, "use": decision.verdict == "use"}
    if noise:
        return row
    fresh = draw(FRESH_ROWS)
    rare, flags = fresh.y.to_numpy(bool), report.classifier.predict(fresh).astype(bool)
    cost = miss * (rare & ~flags).sum() + (~rare & flags).sum()
    truth, claim = 1 - cost / min(miss * rare.sum(), (~rare).sum()), decision.savings
    return row | {
        "covered": claim.low <= truth <= claim.high,
        "overpromised": truth < claim.low,
        "claimed minus true": claim.value - truth,
        "width": claim.high - claim.low,
    }


def main():
    count = int(sys.argv[1]) if sys.argv[1:] else 200
    real, noise = (
        pd.DataFrame(Parallel(-1)(delayed(trial)(seed, is_noise) for seed in range(tables)))
        for is_noise, tables in ((False, count), (True, count // 2))
    )
    print(real.groupby(["grouped", "few"]).mean().round(3).to_string())
    print(real.drop(columns=["grouped", "few"]).mean().round(3).to_string())
    print(f"covered {real.covered.sum()} of {len(real)}")
    print(f"`use` on noise: {noise.use.sum()} of {len(noise)}")
    return int(real.covered.mean() < 0.92 or noise.use.mean() > 0.05)


if __name__ == "__main__":
    sys.exit(main())
