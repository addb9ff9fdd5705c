"""What the benchmarks share: the public tables, and timed runs of whole processes."""

import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import psutil

# The tables belong to their publishers, so git ignores the folder that fetch_tables.py fills.
TABLES = Path(os.environ.get("TABLES", Path(__file__).parents[1] / ".cache" / "tables"))
PROGRAM = [sys.executable, "-m", "imbalance_report"]


def manifest():
    return pd.read_csv(TABLES / "manifest.csv", dtype=str).fillna("").set_index("name")


def usable(name):
    """A table's columns but its IDs and leaks, and its outcome as 0 and 1."""
    entry = manifest().loc[name]
    table = pd.read_csv(
        TABLES / entry.file, sep=entry.separator, na_values=["?", " "], dtype={entry.target: str}
    )
    labels = (table.pop(entry.target) == entry.positive).to_numpy(int)
    unusable = ";".join([entry.id_columns, entry.leak_columns, entry.late_columns]).split(";")
    return table.drop(columns=list(filter(None, unusable))).dropna(axis=1, how="all"), labels


def arguments(name):
    """A table's file and target, and its positive label."""
    entry = manifest().loc[name]
    return [TABLES / entry.file, "--target", entry.target, "--positive", entry.positive]


@dataclass
class Measured:
    seconds: float
    gibibytes: float
    errors: str

    def __str__(self):
        return f"{self.seconds:.1f} s, {self.gibibytes:.2f} GiB"


def measure(*command, memory=True, cwd=None):
    """Wall time, and the peak of all processes' memory with shared pages counted once."""
    with tempfile.TemporaryFile() as errors:
        start, peak = time.perf_counter(), 0
        process = subprocess.Popen(
            list(map(str, command)), stdout=subprocess.DEVNULL, stderr=errors, cwd=cwd
        )
        while True:
            try:
                status = process.wait(0.25 if memory else None)
                break
            except subprocess.TimeoutExpired:
                peak = max(peak, _memory(process.pid))
        seconds = time.perf_counter() - start
        errors.seek(0)
        said = errors.read().decode()
    if status:
        raise SystemExit(f"{command} failed:\n{said}")
    return Measured(seconds, peak / 2**30, said)


def _memory(pid):
    try:
        process = psutil.Process(pid)
        return sum(p.memory_full_info().pss for p in [process, *process.children(recursive=True)])
    except psutil.Error:
        return 0


def build(out, *options, memory=True):
    """One run of `build`, and its results."""
    measured = measure(*PROGRAM, "build", *options, "--out", out, memory=memory)
    return measured, json.loads((Path(out) / "results.json").read_bytes())
