"""Each command and the Python interface, on a small and a large input. Usage: commands.py"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from simulated import simulate
from tables import PROGRAM, measure

SIZES = {"small": (3_000, 1), "large": (200_000, 20)}
PYTHON = (
    "import imbalance_report, pandas; table = pandas.read_csv('t.csv'); "
    "imbalance_report.analyse(table, 'y').classifier.predict(table)"
)


def time_all(folder, rows, reports):
    def seconds(*command):
        return measure(*command, memory=False, cwd=folder).seconds

    def build(data, out, *options):
        return seconds(*PROGRAM, "build", data, "--target", "y", "--out", out, *options)

    table = simulate(rows, 15, seed=1)
    table.to_csv(folder / "t.csv", index=False)
    table.to_excel(folder / "t.xlsx", index=False)
    table[["x0", "y"]].to_csv(folder / "scores.csv", index=False)
    subprocess.run(["git", "init", "--quiet", "--bare", folder / "remote.git"], check=True)
    times = {
        "init": seconds(*PROGRAM, "init", "t.csv"),
        "build": build("t.csv", "r0"),
        "build, new costs": build("t.csv", "r0", "--cost-miss", 90, "--cost-false-alarm", 1),
        "build --apply": build("t.csv", "applied", "--apply", "t.csv"),
        "build --scores": build("scores.csv", "audit", "--scores", "x0"),
        "build, workbook": build("t.xlsx", "book"),
        "render": seconds(*PROGRAM, "render", "r0", "--lang", "it"),
        "Python": seconds(sys.executable, "-c", PYTHON),
    }
    names = [shutil.copytree(folder / "r0", folder / f"p{n}") for n in range(reports)]
    times["publish"] = seconds(*PROGRAM, "publish", *names, "--remote", "remote.git", "--yes")
    return times


def main():
    for size, (rows, reports) in SIZES.items():
        with tempfile.TemporaryDirectory() as folder:
            times = time_all(Path(folder), rows, reports)
        print(f"{size}:", "; ".join(f"{name} {value:.1f} s" for name, value in times.items()))
    with tempfile.TemporaryDirectory() as folder:
        print("demo:", measure(*PROGRAM, "demo", cwd=folder))
    print(f"--help: {measure(*PROGRAM, '--help', memory=False).seconds:.2f} s")


if __name__ == "__main__":
    main()
