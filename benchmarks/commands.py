"""Each command and its Python form, on a small and a large input. Usage: commands.py"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from simulated import simulate
from tables import PROGRAM, measure

# Rows, and reports to publish.
SIZES = {5_000: 1, 200_000: 20}
BUILD = "build t.csv --target y --cost-false-alarm 1"
# In this order: the arguments, then the same in Python, where it has a form.
FORMS = {
    "init": ("init t.csv", None),
    "build": (
        f"{BUILD} --cost-miss 60 --out r",
        "build(read('t.csv'), 'y', cost_miss=60, cost_false_alarm=1, out='p')",
    ),
    "with new costs": (
        f"{BUILD} --cost-miss 50 --out r",
        "build(read('t.csv'), 'y', cost_miss=50, cost_false_alarm=1, out='p')",
    ),
    "with --scores alone": (
        "build scores.csv --target y --scores x0 --out audit",
        "build(read('scores.csv'), 'y', scores='x0', out='other')",
    ),
    "from a workbook": ("build t.xlsx --target y --out book", None),
    "render": ("render r --lang it", "load('p').save('p', lang='it')"),
    "score": ("score r later.csv", "load('p').score(read('later.csv'))"),
    "follow-up": ("follow-up r later.csv", "follow_up('p', read('later.csv'), name='later')"),
}
PYTHON = sys.executable, "-c"
IMPORTS = "from pandas import read_csv as read; from imbalance_report import build, follow_up, load"


def time_all(folder, rows, reports):
    def seconds(*command):
        return f"{measure(*command, memory=False, cwd=folder).seconds:.1f} s"

    table = simulate(rows, 15, seed=1)
    table.to_csv(folder / "t.csv", index=False)
    table.to_excel(folder / "t.xlsx", index=False)
    table[["x0", "y"]].to_csv(folder / "scores.csv", index=False)
    simulate(rows, 15, seed=2).to_csv(folder / "later.csv", index=False)
    for name, (arguments, code) in FORMS.items():
        command = seconds(*PROGRAM, *arguments.split())
        python = f"; Python {seconds(*PYTHON, f'{IMPORTS}; {code}')}" if code else ""
        print(f"  {name}: {command}{python}")
    subprocess.run(["git", "init", "--quiet", "--bare", folder / "remote.git"], check=True)
    names = [shutil.copytree(folder / "r", folder / f"r{n}") for n in range(reports)]
    published = seconds(*PROGRAM, "publish", *names, "--remote", "remote.git", "--yes")
    print(f"  publish {reports}: {published}")


def main():
    for rows, reports in SIZES.items():
        print(f"{rows:,} rows")
        with tempfile.TemporaryDirectory() as folder:
            time_all(Path(folder), rows, reports)
    with tempfile.TemporaryDirectory() as folder:
        print("demo:", measure(*PROGRAM, "demo", cwd=folder))
    print(f"--help: {measure(*PROGRAM, '--help', memory=False).seconds:.2f} s")


if __name__ == "__main__":
    main()
