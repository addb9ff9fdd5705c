"""Every public table as it comes: screening, warnings, time, and savings with per-row costs.

Usage: real_tables.py [TABLE...]
"""

import sys
import tempfile

from tables import arguments, build, manifest

# The best in Correa Bahnsen's thesis (2015), on other splits.
PUBLISHED = {
    "cost_bank": 0.497,
    "cost_tv_churn": 0.165,
    "cost_kaggle_credit": 0.515,
    "cost_pakdd_credit": 0.315,
}
ROW_COSTS = [
    *("--cost-miss", "cost_miss", "--cost-catch", "cost_catch"),
    *("--cost-false-alarm", "cost_false_alarm"),
]


def problems(name, entry):
    with tempfile.TemporaryDirectory() as out:
        run, results = build(out, *arguments(name), *(ROW_COSTS if name in PUBLISHED else ()))
    data, savings = results["data"], results["decision"]["savings"]["value"]
    print(f"{name}: {run}; {results['decision']['verdict']}, savings {savings:.3f}")
    traps = set(f"{entry.id_columns};{entry.leak_columns}".split(";"))
    expected = traps | {*entry.late_columns.split(";"), entry.group_column, entry.time_column}
    yield from (f"uses {column}" for column in traps & set(data["columns_used"]))
    for column, reason in data["columns_set_aside"].items():
        if column not in expected and reason not in ("empty", "constant", "cost"):
            yield f"loses {column} as {reason}"
    if data["positives"] != int(entry.positives):
        yield f"counts {data['positives']} rare rows"
    if savings < PUBLISHED.get(name, float("-inf")):
        yield f"is below the published {PUBLISHED[name]}"
    if run.errors:
        yield f"prints {run.errors!r}"


def main():
    tables = manifest()
    found = [
        f"{name} {problem}"
        for name in sys.argv[1:] or tables.index
        for problem in problems(name, tables.loc[name])
    ]
    print("\n".join(found) or "no problems")
    return int(bool(found))


if __name__ == "__main__":
    sys.exit(main())
