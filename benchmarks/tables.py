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

# The tables belong to their publishers, so they live beside the checkout and not in it.
SHARED = Path(os.environ.get("SHARED", Path(__file__).parents[2] / "shared"))
PROGRAM = [sys.executable, "-m", "imbalance_report"]


def manifest():
    return pd.read_csv(SHARED / "data" / "manifest.csv", dtype=str).fillna("").set_index("name")


def arguments(name):
    """A table's file and target, and its positive label."""
    entry = manifest().loc[name]
    return [SHARED / "data" / entry.file, "--target", entry.target, "--positive", entry.positive]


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
