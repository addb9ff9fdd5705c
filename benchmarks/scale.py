"""Large tables. Usage: scale.py [rows | ten_million | wide | sampling | limits]..."""

import gzip
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import imbalance_report
from imbalance_report.validation import splits
from simulated import simulate
from tables import PROGRAM, build


def timed(folder, rows, columns, ending):
    path = folder / f"{rows}x{columns}.{ending}"
    getattr(simulate(rows, columns), f"to_{ending}")(path, index=False)
    run, results = build(folder / path.stem, path, "--target", "y")
    print(f"{path.name}: {run}; savings {results['decision']['savings']['value']:.3f}")
    return run


def rows(folder):
    small, large = (timed(folder, count, 30, "csv") for count in (100_000, 1_000_000))
    print(f"ten times the rows take {large.seconds / small.seconds:.1f} times as long")
    return large.seconds <= min(6 * small.seconds, 60) and large.gibibytes <= 2


def ten_million(folder):
    return timed(folder, 10_000_000, 20, "parquet").gibibytes <= 12


def wide(folder):
    return timed(folder, 5_000, 5_000, "csv").gibibytes <= 3


def sampling(folder):
    """What training on a bounded sample of the common rows costs in savings."""
    table, savings = simulate(400_000, 12), []
    for limit in [splits.COMMON_ROWS, len(table)]:
        splits.COMMON_ROWS = limit
        start = time.perf_counter()
        savings.append(imbalance_report.analyse(table, "y", jobs=1).results.decision.savings.value)
        seconds = time.perf_counter() - start
        print(f"up to {limit:,} common rows: savings {savings[-1]:.3f}, {seconds:.0f} s")
    return savings[0] > savings[1] - 0.01


def limits(folder):
    """Files past each limit must be refused within a minute and 2 GiB of memory."""
    bombs = {
        "rows": (b"x,y\n", b"1,0\n" * 2**20, 30),
        "columns": (b"y" + b",x" * 50_000 + b"\n", b"1" + b",0" * 50_000 + b"\n", 50),
        "one line": (b"x,y\n", b"0" * 2**24, 600),
        "unpacked size": (b"x,y\n", (b"0" * 1021 + b",1\n") * 2**14, 600),
    }
    refused = []
    for name, (header, block, repeats) in bombs.items():
        path = folder / "large.csv.gz"
        path.write_bytes(gzip.compress(header) + gzip.compress(block) * repeats)
        start = time.perf_counter()
        done = subprocess.run(
            [*PROGRAM, "build", path, "--target", "y", "--out", folder / "out"],
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31)),
            capture_output=True,
            text=True,
            timeout=60,
        )
        print(f"{name}: {time.perf_counter() - start:.1f} s; {done.stderr[:70]}")
        refused.append(done.returncode == 2 and "which is the limit" in done.stderr)
    return all(refused)


def main():
    checks = {check.__name__: check for check in (rows, ten_million, wide, limits, sampling)}
    passed = []
    for name in sys.argv[1:] or checks:
        with tempfile.TemporaryDirectory() as folder:
            passed.append(checks[name](Path(folder)))
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
