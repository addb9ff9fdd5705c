"""Cold builds beside the notebook baseline, in one run. Usage: speed.py [TABLE...]"""

import sys
import tempfile
from statistics import geometric_mean, median

from tables import SHARED, arguments, build, measure

TABLES = ("oil_spill", "ai4i2020", "lending_club", "vehicle_claim_fraud", "credit_default")
RUNS = 3


def main():
    ratios = []
    for name in sys.argv[1:] or TABLES:
        baseline = measure(sys.executable, SHARED / "yardsticks" / "plain_workflow.py", name)
        cold, again = [], []
        for _ in range(RUNS):
            with tempfile.TemporaryDirectory() as out:
                cold.append(build(out, *arguments(name))[0])
                costs = "--cost-miss", 4000, "--cost-false-alarm", 250
                again.append(build(out, *arguments(name), *costs)[0].seconds)
        typical = sorted(cold, key=lambda run: run.seconds)[RUNS // 2]
        ratios.append(baseline.seconds / typical.seconds)
        print(
            f"{name}: baseline {baseline}; report {typical}; {ratios[-1]:.1f} times faster; "
            f"with new costs {median(again):.1f} s"
        )
    print(f"geometric mean: {geometric_mean(ratios):.1f} times faster")
    return int(geometric_mean(ratios) < 3 or min(ratios) < 1.5)


if __name__ == "__main__":
    sys.exit(main())
