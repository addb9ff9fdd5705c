"""Results that earlier releases stored, brought up to today's format. Nothing is dropped."""

from collections.abc import Callable
from typing import Any

Stored = dict[str, Any]
COUNTS = ("caught", "missed", "false_alarms", "cleared")
NO_SAVING = {"value": 0, "low": 0, "high": 0}


def _add_advice(stored: Stored) -> Stored:
    """Format 1 left the advice and the bill to its templates. These are the choices they made."""
    decision, costs, audit = stored["decision"], stored["costs"], stored["audit"]
    decision = decision | {"terms": _terms(decision, costs, audit), "bill": _bill(decision, costs)}
    decision["reach"] = costs["capacity"] or 1
    action, reason = _action(decision, costs, audit)
    advice = {
        "action": action,
        "reason": reason,
        "column": audit["column"] if audit and action in ("use_scores", "trial") else None,
        "terms": decision["terms"],
        "counts": {name: decision[name] for name in COUNTS},
        "bill": None if action == "collect_more" else decision["bill"],
        "holds": None if action == "collect_more" else decision["rule_pays"],
        "caveats": [f["code"] for f in stored["findings"] if f["severity"] != "note"],
    }
    if decision["verdict"] == "do_not_use":
        advice |= _baseline_advice(decision, costs)
    tested = stored["validation"]
    rate = tested["tested_rare"] / tested["tested_rows"]
    return stored | {"decision": decision, "advice": advice, "candidates_rate": rate}


def _action(decision: Stored, costs: Stored, audit: Stored | None) -> tuple[str, str]:
    verdict, alone = decision["verdict"], decision["costs_alone"]
    if verdict == "too_few_cases":
        return "collect_more", "too_few_cases"
    if verdict == "do_not_use":
        action = "review_nothing" if decision["baseline"] == "nobody" else "review_everything"
        futile = _benefit(costs) <= 0 and not decision["caught"]
        return action, "acting_costs_more" if futile else "no_saving"
    if verdict == "uncertain":
        return "trial", "could_be_luck"
    if alone and alone["low"] > 0 and not decision["beats_costs_alone"]:
        return "by_amount", "model_adds_nothing"
    if not audit:
        return "use_model", "saves"
    worse = audit["as_used"] and audit["as_used"]["savings"]["high"] < decision["savings"]["value"]
    return "use_scores", "move_cutoff" if worse else "saves"


def _benefit(costs: Stored) -> float:
    return float(costs["success_rate"] * costs["miss"]["amount"] - costs["catch"]["amount"])


def _terms(decision: Stored, costs: Stored, audit: Stored | None) -> Stored:
    if decision["cutoff"] is None:
        return {"kind": "gain"}
    if audit and audit["kind"] == "answers" and not costs["capacity"]:
        return {"kind": "answers", "below": audit["reversed"]}
    if audit and audit["best_cutoff"] is not None and not costs["capacity"]:
        return {"kind": "score", "line": audit["best_cutoff"], "below": audit["reversed"]}
    # Under a capacity, the stored cut-offs are typical ones, and not the line that was priced.
    alarm, benefit = costs["false_alarm"]["amount"], _benefit(costs)
    return {"kind": "risk", "line": alarm / (alarm + benefit) if benefit > 0 else 1}


def _bill(decision: Stored, costs: Stored, stop: int | None = None, share: float = 1) -> Stored:
    """At the recommended stop, or for a share of the cases up to another."""
    stops, cases = decision["stops"], sum(decision[name] for name in COUNTS)
    totals = stops[decision["recommended_stop"] if stop is None else stop] if stops else {}
    miss, catch, alarm = (
        share * totals.get(name, 0) / cases
        for name in ("miss_cost", "catch_cost", "false_alarm_cost")
    )
    return {
        "at_stake": decision["cost_nobody"],
        "caught_stake": miss,
        "averted": costs["success_rate"] * miss,
        "catch_cost": catch,
        "false_alarm_cost": alarm,
        "baseline": decision["baseline"],
        "baseline_gain": decision["cost_nobody"] - decision["cost_baseline"],
        "savings": decision["savings"] if stop is None else NO_SAVING,
        "saved": decision["saved"] if stop is None else NO_SAVING,
    }


def _baseline_advice(decision: Stored, costs: Stored) -> Stored:
    share = 0 if decision["baseline"] == "nobody" else costs["capacity"] or 1
    rare = decision["caught"] + decision["missed"]
    common = decision["false_alarms"] + decision["cleared"]
    caught, alarms = round(share * rare), round(share * common)
    holds, everybody = decision["verdict_stands"], _bill(decision, costs, -1)
    if holds and everybody["averted"]:
        # The verdict outlasts the advice, which turns where acting on everybody starts to pay.
        turn = (everybody["catch_cost"] + everybody["false_alarm_cost"]) / everybody["averted"]
        end, nearer = ("low", max) if share else ("high", min)
        holds = holds | {end: nearer(turn, holds[end] or turn)}
    return {
        "terms": {"kind": decision["baseline"]},
        "counts": dict(zip(COUNTS, (caught, rare - caught, alarms, common - alarms), strict=True)),
        "bill": _bill(decision, costs, -1, share),
        "holds": holds,
    }


# Each step takes the format of its place, counted from 1, to the next.
STEPS: list[Callable[[Stored], Stored]] = [_add_advice]
FORMAT_VERSION = len(STEPS) + 1


def migrate(stored: Stored) -> Stored:
    for step in STEPS[stored["format_version"] - 1 :]:
        stored = step(stored)
    return stored | {"format_version": FORMAT_VERSION}
