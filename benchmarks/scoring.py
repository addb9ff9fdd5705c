"""`score` on 30 columns, as a whole process. Usage: scoring.py [ROWS...]"""

import sys
import tempfile
from pathlib import Path

import pyarrow
import pyarrow.csv

from simulated import simulate
from tables import PROGRAM, build, measure

# By rows: the most seconds and GiB.
TARGETS = {1_000: (1.5, 1.5), 1_000_000: (30, 1.5)}
ROWS_AT_ONCE = 1_000_000


def write(path, rows):
    with path.open("wb") as file:
        for seed, first in enumerate(range(0, rows, ROWS_AT_ONCE), start=1):
            table = simulate(min(ROWS_AT_ONCE, rows - first), 31, seed).drop(columns="y")
            table.insert(0, "case_id", [f"C{n}" for n in range(first, first + len(table))])
            options = pyarrow.csv.WriteOptions(include_header=not first, quoting_style="none")
            pyarrow.csv.write_csv(pyarrow.table(table), file, options)


def main():
    passed = True
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        table = simulate(50_000, 31)
        table.insert(0, "case_id", [f"T{n}" for n in range(len(table))])
        table.to_csv(folder / "train.csv", index=False)
        costs = "--cost-miss", 60, "--cost-false-alarm", 1
        build(folder / "report", folder / "train.csv", "--target", "y", *costs, memory=False)
        for rows in map(int, sys.argv[1:]) if sys.argv[1:] else [*TARGETS, 10_000_000]:
            write(folder / "new.csv", rows)
            measured = measure(*PROGRAM, "score", folder / "report", folder / "new.csv")
            print(f"{rows:,} rows: {measured}")
            seconds, gibibytes = TARGETS.get(rows, (float("inf"),) * 2)
            passed &= measured.seconds <= seconds and measured.gibibytes <= gibibytes
    return int(not passed)


if __name__ == "__main__":
    sys.exit(main())
