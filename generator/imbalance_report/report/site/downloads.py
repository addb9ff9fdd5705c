"""What an analyst takes away: the tables as CSV, and the command that reproduces the report."""

import csv
import io
import shlex
from datetime import date, timedelta
from typing import Any

from ...results import Bin, Record, Results, Unit
from ...settings import flag
from ...spreadsheet import escape_formula

Row = dict[str, Any]
# Left out where the report promises no saving.
MONEY = {"savings", "saved", "cost", "worth", "benefit", "false_alarm", "keeps"}


def command(results: Results) -> str:
    """It gives the same pages, but for a logo and templates, whose paths are not stored."""
    name, wording = results.data.name or "TABLE", results.wording.model_dump(exclude_defaults=True)
    if results.data.simulated:
        return _line(["demo"], wording)
    build = ["build", f"./{name}" if name.startswith("-") else name]
    if not results.rescaled:
        return _line(build, results.run.options | wording)
    return f"{_line(build, results.run.options)}; {_line(['render', 'report'], wording)}"


def _line(words: list[str], options: dict[str, Any]) -> str:
    for option, given in options.items():
        if isinstance(given, dict):
            given = [f"{key}={_typed(value)}" for key, value in given.items()]
        given = "100%" if (option, given) == ("capacity", 1) else given
        for value in given if isinstance(given, list) else [given]:
            words += [flag(option)] if value is True else [flag(option), _typed(value)]
    return shlex.join(["imbalance-report", *words])


def _typed(value: object) -> str:
    text = f"{value:.12g}" if isinstance(value, float) else str(value)
    # 1.125 would be refused, as a number that could also be 1125.
    return text + "0" * (isinstance(value, float) and text[-4:-3] == ".")


def tables(results: Results) -> dict[str, str]:
    decision, audit, timeline = results.decision, results.audit, results.timeline
    unit: Unit | None = "date" if timeline and timeline.dated else None
    bands = (audit.as_given if audit else decision.ranking).calibration
    every: dict[str, list[Any]] = {
        "candidates": [*_scorers(results), *results.candidates],
        "blend": [{"model": name, "weight": weight} for name, weight in decision.blend.items()],
        "workload": decision.workload,
        "anomalies": results.anomalies,
        "drivers": results.drivers,
        "rates": [
            {"column": driver.column, "unit": driver.unit} | _bin(each, driver.unit)
            for driver in results.drivers
            for each in driver.bins
        ],
        "segments": [
            {"column": segment.column} | dict(group) | {"bin": _bin(group.bin, segment.unit)}
            for segment in results.segments
            for group in segment.groups
        ],
        "periods": [
            dict(period) | {"start": _dated(period.start, unit), "end": _dated(period.end, unit)}
            for period in (timeline.periods if timeline else [])
        ],
        "follow-ups": results.follow_ups,
        "editions": results.editions,
        "simple-rule": [results.simple_rule] if results.simple_rule else [],
        "offers": results.offers,
        "today": [results.today] if results.today else [],
        "other-goals": results.goal.others if results.goal else [],
        "kinds": results.kinds,
        "diagnostics": [results.diagnostics] if results.diagnostics else [],
        "decision-curve": _decision_curve(results),
        "calibration": bands,
        "learning": results.learning,
        "checks": [
            {"code": each.code, "severity": each.severity, "columns": each.columns}
            for each in (*results.findings, *results.other_checks)
        ],
        "columns": [
            *results.data.columns,
            *({"name": n, "set_aside": why} for n, why in results.data.columns_set_aside.items()),
        ],
        "rows": [{"set_aside": why, "rows": n} for why, n in results.data.rows_set_aside.items()],
    }
    if results.advice.bill:
        every |= {
            "advice": [results.advice],
            "cut-offs": decision.stops,
            "other-costs": decision.other_costs,
            "other-capacities": decision.other_capacities,
            "other-success-rates": decision.other_success_rates,
        }
    hidden = set() if results.advice.bill else MONEY
    return {f"{name}.csv": _csv(rows, hidden) for name, rows in every.items() if rows}


def _scorers(results: Results) -> list[Row]:
    """The rows that go above the compared candidates, in the same columns."""
    decision, audit = results.decision, results.audit
    at_own = {
        name: getattr(decision, name)
        for name in type(results.dummy).model_fields
        if name != "roc_auc"
    }
    rows: list[Row] = [{"model": "dummy", "strategy": "none", "at_half": results.dummy}]
    if decision.modelled:
        model = audit.column if audit else "blend"
        figures = {"at_half": decision.at_half, "at_own": at_own}
        rows.append({"model": model, "strategy": "calibrated"} | dict(decision.ranking) | figures)
    if audit:
        as_used = {"own_cutoff": audit.used_cutoff, "at_own": audit.as_used}
        rows.append({"model": audit.column, "strategy": "as_used"} | dict(audit.as_given) | as_used)
    if audit and audit.own:
        own = {"roc_auc": audit.own_roc_auc, "at_own": audit.own}
        rows.append({"model": "blend", "strategy": "calibrated"} | own)
    return rows


def _decision_curve(results: Results) -> list[Row]:
    if not (found := results.diagnostics):
        return []
    everybody, today = dict(found.net_benefit_of_all), dict(found.net_benefit_today)
    return [
        {"threshold": at, "model": model, "everybody": everybody[at], "today": today.get(at)}
        for at, model in found.net_benefit
    ]


def _dated(value: float | None, unit: Unit | None) -> float | str | None:
    if value is None or unit != "date":
        return value
    return (date(1970, 1, 1) + timedelta(seconds=value)).isoformat()


def _bin(group: Bin, unit: Unit | None) -> Row:
    return dict(group) | {"low": _dated(group.low, unit), "high": _dated(group.high, unit)}


def _flat(value: Any, hidden: set[str], prefix: str = "") -> Row:
    """Nested figures as columns such as `at_own.savings.low`. Curves are left out."""
    if isinstance(value, dict | Record):
        parts = ((name, each) for name, each in dict(value).items() if name not in hidden)
        return {k: v for n, each in parts for k, v in _flat(each, hidden, f"{prefix}{n}.").items()}
    if isinstance(value, list):
        value = ", ".join(value) if value and isinstance(value[0], str) else None
    if isinstance(value, float):
        return {prefix[:-1]: f"{value:.8g}"}
    if value is None:
        return {}
    return {prefix[:-1]: escape_formula(value) if isinstance(value, str) else value}


def _csv(records: list[Any], hidden: set[str]) -> str:
    rows = [_flat(record, hidden) for record in records]
    text = io.StringIO()
    names = list(dict.fromkeys(name for row in rows for name in row))
    writer = csv.DictWriter(text, names, lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    # Excel needs the byte-order mark to read other alphabets, and other tools prefer none.
    return "\ufeff" * (not text.getvalue().isascii()) + text.getvalue()
