"""Cold builds beside the notebook baseline, in one run. Usage: speed.py [--memory] [TABLE...]

Watching the memory takes time from both sides, so it is a run of its own.
"""

import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean, median

from tables import arguments, build, measure

NUMERIC = ("Caravan", "alcohol", "nafld1", "page_blocks0", "segment0")
BASELINE = sys.executable, Path(__file__).with_name("notebook.py")
NEW_COSTS = "--cost-miss", 4000, "--cost-false-alarm", 250
RUNS = 3


def compare_memory(name):
    with tempfile.TemporaryDirectory() as out:
        print(
            f"{name}: baseline {measure(*BASELINE, name)}; report {build(out, *arguments(name))[0]}"
        )


def times_faster(name):
    baseline, cold, again = measure(*BASELINE, name, memory=False).seconds, [], []
    for _ in range(RUNS):
        with tempfile.TemporaryDirectory() as out:
            cold.append(build(out, *arguments(name), memory=False)[0].seconds)
            again.append(build(out, *arguments(name), *NEW_COSTS, memory=False)[0].seconds)
    print(
        f"{name}: baseline {baseline:.1f} s; report {median(cold):.1f} s; "
        f"{baseline / median(cold):.1f} times faster; with new costs {median(again):.1f} s"
    )
    return baseline / median(cold)


def main():
    names = [name for name in sys.argv[1:] if name != "--memory"] or NUMERIC
    if "--memory" in sys.argv:
        for name in names:
            compare_memory(name)
        return 0
    ratios = [times_faster(name) for name in names]
    print(f"geometric mean: {geometric_mean(ratios):.1f} times faster")
    return int(geometric_mean(ratios) < 3 or min(ratios) < 1.5)


if __name__ == "__main__":
    sys.exit(main())
