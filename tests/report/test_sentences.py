"""Every pair of advice and options: the pages add up, and promise no more than the advice."""

import re
from itertools import combinations, product

import numpy as np
import pytest

from support import analysis, days, noise, pages, table, true_risk

OPTIONS = {
    "costs": ("fixed", "by row", "assumed"),
    **dict.fromkeys(
        ("success", "capacity", "prevalence", "time", "audit", "volume"), (False, True)
    ),
}
# Options that an advice cannot do without, or have.
ADVICE = {
    "use_model": {},
    "use_scores": {"audit": (True,)},
    "keep_current": {"audit": (True,), "time": (True,), "costs": ("fixed", "by row")},
    "by_amount": {"costs": ("by row",)},
    "trial": {"costs": ("fixed", "by row")},
    "review_nothing": {},
    "review_everything": {"costs": ("fixed", "by row")},
    "collect_more": {},
}


def pairs(case):
    return set(combinations(case.items(), 2))


def covering_cases():
    """Few cases that hold every possible pair, chosen greedily."""
    every = [
        dict(zip(("advice", *OPTIONS), (advice, *values), strict=True))
        for advice, limits in ADVICE.items()
        for values in product(*(OPTIONS | limits).values())
    ]
    left, cases = set().union(*map(pairs, every)), []
    while left:
        cases.append(max(every, key=lambda case: len(pairs(case) & left)))
        left -= pairs(cases[-1])
    return cases


def table_for(case):
    """The table, the vendor's scores, and the miss costs at which to look for the advice."""
    advice, rng = case["advice"], np.random.default_rng(1)
    if advice in ("by_amount", "review_nothing", "review_everything"):
        frame = noise(3000, offset=-2.4, seed=5)
        misses = {"by_amount": [120], "review_nothing": [40], "review_everything": [3000]}[advice]
        return frame, rng.random(3000), misses
    if advice == "collect_more":
        return table(250), true_risk(table(250)), [120]
    if advice == "trial":
        frame = table(1500, strength=0.8, offset=-3)
        return frame, frame.a, np.geomspace(25, 2000, 24).round()
    frame = table(3000)
    if advice == "keep_current":
        frame = table(6000)
        frame["y"] *= (frame.index > 2600) | (frame.index % 12 == 0)
        return frame.drop(columns=["a", "kind"]), true_risk(frame) * 2.4 / 2.5, [70, 100, 150, 200]
    weak = frame.a + rng.normal(0, 4, 3000)
    return frame, weak if advice == "use_model" else true_risk(frame), [150]


def report_for(case, cache):
    frame, scores, misses = table_for(case)
    frame = frame.assign(s=scores, day=days(len(frame)))
    frame = frame.drop(columns=["s"] * (not case["audit"]) + ["day"] * (not case["time"]))
    spread = frame.pop("b") ** (2 if case["advice"] == "by_amount" else 0.01)
    options = {
        "success_rate": 0.7 if case["success"] else None,
        "capacity": 0.3 if case["capacity"] else None,
        "prevalence": 0.06 if case["prevalence"] else None,
        "scores": "s" if case["audit"] else None,
        "scores_cutoff": 0.15 if case["advice"] == "keep_current" else None,
        "volume": 300 if case["volume"] else None,
        "currency": "EUR",
    }
    for miss in misses:
        costs = {"cost_miss": miss, "cost_false_alarm": 10, "cost_catch": 2.5}
        if case["costs"] == "by row":
            frame["stake"], costs["cost_miss"] = (miss * spread / spread.mean()).round(2), "stake"
        results = analysis(
            frame, cache, **options, **({} if case["costs"] == "assumed" else costs)
        ).results
        if results.advice.action == case["advice"]:
            return results, pages(results, currency="EUR", volume=options["volume"])
    pytest.fail(f"no table for {case}: {results.advice.action}")


def value(text):
    """Works a printed sum, as a calculator would."""
    plain = re.sub(r"[€,]", "", text).replace("×", "*").replace("−", "-").replace("%", "/100")
    assert re.fullmatch(r"[-\d.*/() ]+", plain), text
    return eval(plain)


def check_the_sum(text):
    """Returns the result, and the saving against doing nothing."""
    labels = "Losses|Acting on real|False|Saving against|What act"
    lines = re.findall(
        rf"((?:{labels})[a-z ]+) \| ([-−€\d.,%×() ]*)\| (−?€?[\d,.]+) \|",
        text,
    )
    assert lines[0][0].strip() == "Losses averted"
    running, totals = 0, []
    for label, working, amount in lines:
        if label.startswith("Saving"):
            assert value(amount) == pytest.approx(running, abs=1e-6)
            totals.append(running)
        else:
            assert abs(value(amount)) == pytest.approx(value(working), rel=1e-3, abs=0.51)
            running += value(amount)
    return totals[-1], totals[0]


def close(printed, exact):
    """To the two digits that a saving is given in."""
    return value(printed) == pytest.approx(exact, rel=0.06)


@pytest.mark.parametrize(
    "case",
    covering_cases(),
    ids=lambda case: "-".join(k if v is True else v for k, v in case.items() if v),
)
def test_the_pages_add_up_and_promise_no_more_than_the_advice(case, tmp_path):
    results, texts = report_for(case, tmp_path / "cache.npz")
    advice, summary = results.advice, texts["index"]
    everything = " ".join(texts.values())
    assert not re.search(r"\{\w+\}|\bnan\b|\bNone\b(?! [a-z])|\binf\b", everything)
    assert ("€" in everything) == (case["costs"] != "assumed")

    given = {
        "success": "acting works: 70%",
        "capacity": "reviews: 30%",
        "prevalence": "Real rate: 6%",
    }
    assert {name: said in summary for name, said in given.items()} == {n: case[n] for n in given}
    if case["costs"] != "assumed":
        assert re.search(r"A miss: .*A false alarm: €10 Acting on a real case: €2.50", summary)
    assert summary.startswith(("Use it", "Keep it")) == (
        advice.reason in ("saves", "as_used_is_best")
    )

    if advice.bill is None:
        assert not re.search(
            r"(?i)\b(saves|saving (is|of|against|from)|would save) [^.]{0,40}\d", everything
        )
        assert "Flag " not in summary + texts["line"]
        return
    if advice.needs_no_rule:
        assert not re.search(r"model flags|Flag (every|a case)|In each batch|That saves", summary)
        assert "Yes." not in texts["trust"].partition("Does it beat")[2]
        assert "does not beat" in texts["line"]
    else:
        assert ("That could be luck" in summary) == (advice.action == "trial")
        assert ("Flag every case" in summary) <= (not case["capacity"])
    if results.decision.flagged:
        tested, _ = check_the_sum(texts["line"].partition("The arithmetic")[2])
        decision = results.decision
        exact = decision.total * (decision.saved.value or decision.bill.gain)
        assert tested == pytest.approx(exact, rel=0.011, abs=5)  # Half a scaled false alarm.
    if not advice.counts.flagged:
        return

    saving, against_nothing = check_the_sum(summary)
    whole = value(re.search(r"does with ([\d,]+) cases", summary)[1])
    drawn = re.search(
        r"([\d,]+) Caught ([\d,]+) Missed ([\d,]+) False alarms ([\d,]+) Rightly", summary
    )
    caught, missed, alarms, cleared = map(value, drawn.groups())
    assert caught + missed + alarms + cleared == whole
    assert caught + alarms <= (0.3 if case["capacity"] else 1) * whole + 1
    assert value(re.search(r"Losses averted \| ([\d,.]+)", summary)[1]) == pytest.approx(
        caught, abs=1.1
    )
    assert against_nothing == pytest.approx(whole * advice.bill.gain, rel=0.03)
    if advice.needs_no_rule:
        return
    share, cost = re.search(r"That is ([\d.]+%) of the (€?[\d,.]+) that", summary).groups()
    assert value(share) == pytest.approx(saving / value(cost), abs=0.012)
    assert f"about {share}" in summary.partition(" In ")[0]
    if case["costs"] != "assumed":
        assert close(re.search(r"That saves about (€[\d,.]*\d)", summary)[1], saving)
        if advice.bill.baseline != "nobody":
            assert close(
                re.search(r"doing nothing, it saves about (€[\d,.]*\d)", summary)[1],
                against_nothing,
            )
