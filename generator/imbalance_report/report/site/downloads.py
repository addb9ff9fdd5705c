"""What an analyst takes away: the tables as CSV, and the command that reproduces the report."""

import csv
import io
import shlex
from typing import Any

from ...results import Record, Results
from ...settings import flag
from ...spreadsheet import escape_formula


def command(results: Results) -> str:
    if results.data.simulated:
        return "imbalance-report demo"
    name = results.data.name or "TABLE"
    words = ["imbalance-report", "build", f"./{name}" if name.startswith("-") else name]
    for option, given in results.run.options.items():
        for value in given if isinstance(given, list) else [given]:
            text = f"{value:.12g}" if isinstance(value, float) else str(value)
            # 1.125 would be refused, as a number that could also be 1125.
            text += "0" * (isinstance(value, float) and text[-4:-3] == ".")
            words += [flag(option)] if value is True else [flag(option), text]
    return shlex.join(words)


def tables(results: Results) -> dict[str, str]:
    decision = results.decision
    records: dict[str, list[Any]] = {
        "candidates": results.candidates,
        "cut-offs": decision.stops,
        "workload": decision.workload,
        "other-costs": decision.other_costs,
        "drivers": results.drivers,
        "periods": results.timeline.periods if results.timeline else [],
    }
    return {f"{name}.csv": _csv(rows) for name, rows in records.items() if rows}


def _flat(value: Any, prefix: str = "") -> dict[str, Any]:
    """Nested figures as columns such as `at_own.savings.low`. Curves are left out."""
    if isinstance(value, dict):
        return {
            k: v for name, each in value.items() for k, v in _flat(each, f"{prefix}{name}.").items()
        }
    if isinstance(value, list) or value is None:
        return {}
    shown = (
        escape_formula(value)
        if isinstance(value, str)
        else f"{value:.8g}"
        if isinstance(value, float)
        else value
    )
    return {prefix[:-1]: shown}


def _csv(records: list[Record]) -> str:
    rows = [_flat(record.model_dump()) for record in records]
    text = io.StringIO()
    writer = csv.DictWriter(
        text, list(dict.fromkeys(k for row in rows for k in row)), lineterminator="\n"
    )
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()
