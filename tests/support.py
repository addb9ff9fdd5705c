"""Small tables, and short ways to run the product on them."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd

import imbalance_report
from imbalance_report.dataset.dataset import load
from imbalance_report.settings import Settings

ROOT = Path(__file__).parents[1]
STORED = ROOT / "tests" / "stored" / "format-1"
PROGRAM = [sys.executable, "-m", "imbalance_report"]
COSTS = {"cost_miss": 100, "cost_false_alarm": 10}


def table(rows=2000, strength=1.5, offset=-3.6, seed=0):
    """About 8% rare. `a` and `kind` carry the signal, and `b` is noise."""
    rng = np.random.default_rng(seed)
    a, kind = rng.normal(size=rows), rng.choice(["north", "south", "west"], rows)
    risk = 1 / (1 + np.exp(-(offset + strength * (a + 0.6 * (kind == "west")))))
    return pd.DataFrame(
        {
            "a": a.round(4),
            "b": rng.gamma(2, 40, rows).round(2),
            "kind": kind,
            "y": (rng.random(rows) < risk).astype(int),
        }
    )


def days(rows):
    return pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(rows) * 360 // rows, unit="D")


def dataset(source, target="y", **settings):
    return load(source, Settings.parse({"target": target} | settings))


def analysed(frame, target="y", **settings):
    return imbalance_report.analyse(frame, target, **{"jobs": 1} | settings).results


def codes(results):
    return {finding.code for finding in results.findings}


def run(*arguments, **options):
    command = [*PROGRAM, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=200, **options)


def contents(folder):
    """Every file of a report but the work files."""
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and ".imbalance-report" not in path.parts
    }
