"""Every pair of advice and options: the pages add up, and promise no more than the advice."""

import re
from itertools import combinations, product

import numpy as np
import pytest

from support import analysis, days, noise, pages, table, true_risk, wide

OPTIONS = {
    "costs": ("fixed", "by row", "assumed"),
    **dict.fromkeys(
        ("success", "capacity", "prevalence", "time", "audit", "volume"), (False, True)
    ),
    # What else a team may bring.
    "extra": (None, "today", "offers", "kinds", "goal"),
}
NO_GOAL = (None, "today", "offers", "kinds")
# Options that an advice cannot do without, or have.
PRICED = ("fixed", "by row")
ADVICE = {
    "use_model": {},
    "use_simple_rule": {"audit": (False,)},
    "use_scores": {"audit": (True,)},
    "keep_current": {"audit": (True,), "time": (True,), "costs": PRICED, "extra": (None, "kinds")},
    "today_is_best": {"extra": ("today",)},
    "by_amount": {"costs": ("by row",), "extra": NO_GOAL},
    "trial": {"costs": PRICED, "extra": NO_GOAL},
    "review_nothing": {"extra": NO_GOAL},
    "review_everything": {"costs": PRICED, "extra": NO_GOAL},
    "collect_more": {},
    "goal_out_of_reach": {"extra": ("goal",)},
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
    every = [case for case in every if case["audit"] or case["extra"] != "offers"]
    left, cases = set().union(*map(pairs, every)), []
    while left:
        cases.append(max(every, key=lambda case: len(pairs(case) & left)))
        left -= pairs(cases[-1])
    return cases


def table_for(case):
    """The table, the vendor's scores, and the miss costs at which to look for the advice."""
    advice, rng = case["advice"], np.random.default_rng(1)
    if advice in ("by_amount", "review_nothing", "review_everything"):
        frame = noise(3000, offset=-2.4, seed=6)
        misses = {"by_amount": [120], "review_nothing": [40], "review_everything": [3000]}[advice]
        return frame, rng.random(3000), misses
    if advice == "collect_more":
        return table(250), true_risk(table(250)), [120]
    if advice == "trial":
        frame = table(1500, strength=0.8, offset=-3)
        return frame, frame.a, np.geomspace(25, 2000, 24).round()
    frame = table(3000)
    if advice == "use_simple_rule":
        rare = rng.random(3000) < np.where(frame.a > 1, 0.45, 0.01)
        return frame.assign(y=rare.astype(int)), frame.a, [150]
    if advice == "use_model":
        frame = wide(3000).rename(columns={"n0": "a"}).assign(b=frame.b)
    if advice == "keep_current":
        frame = table(6000)
        frame["y"] *= (frame.index > 2600) | (frame.index % 12 == 0)
        return frame.drop(columns=["a", "kind"]), true_risk(frame) * 2.4 / 2.5, [70, 100, 150, 200]
    weak = frame.a + rng.normal(0, 4, 3000)
    if advice == "today_is_best":
        frame = frame.assign(now=true_risk(frame) > 0.1, a=frame.a + rng.normal(0, 1.5, 3000))
        return frame, weak, [150]
    return frame, weak if advice == "use_model" else true_risk(frame), [150]


def extras(case, frame):
    """Adds the columns that they need, and returns their options."""
    rng, priced = np.random.default_rng(2), case["costs"] != "assumed"
    if case["extra"] == "today":
        if "now" not in frame:
            frame["now"] = rng.random(len(frame)) < 0.02 + 0.02 * frame.y
        return {"current": "now"}
    if case["extra"] == "offers":
        frame["t"] = rng.random(len(frame))
        return {"scores": ["t", "s"], "fee": {"s": 0.01, "t": 0.3} if priced else None}
    if case["extra"] == "kinds":
        frame["y"] *= rng.integers(1, 3, len(frame))
        return {"positive": [1, 2]}
    if case["extra"] == "goal":
        return {"min_recall": 0.6, "min_precision": 0.9 if "reach" in case["advice"] else None}
    return {}


def report_for(case):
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
    } | extras(case, frame)
    for miss in misses:
        costs = {"cost_miss": miss, "cost_false_alarm": 10, "cost_catch": 2.5}
        if case["costs"] == "by row":
            frame["stake"], costs["cost_miss"] = (miss * spread / spread.mean()).round(2), "stake"
        results = analysis(
            frame, **options, **({} if case["costs"] == "assumed" else costs)
        ).results
        if case["advice"] in (results.advice.action, results.advice.reason):
            return results, pages(results, currency="EUR", volume=options["volume"])
    pytest.fail(f"no table for {case}: {results.advice.action}")


def value(text):
    """Works a printed sum, as a calculator would."""
    plain = re.sub(r"[€,]", "", text).replace("×", "*").replace("−", "-").replace("%", "/100")
    assert re.fullmatch(r"[-\d.*/() ]+", plain), text
    return eval(plain)


def check_the_sum(text):
    """Returns the result, and the saving against doing nothing."""
    labels = "Losses|Acting on real|False|The model’s|Saving against|Less what"
    lines = re.findall(
        rf"((?:{labels})[a-z’ ]+) \| ([-−€\d.,%×() ]*)\| (−?€?[\d,.]+) \|",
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


def check_against_today(text):
    table = text.partition("Caught by it alone")[2].partition("Counts are")[0]
    figures = [
        int(re.sub(",", "", n).replace("−", "-")) for n in re.findall(r"[+−]?\d[\d,]*", table)
    ]
    before, after, (flagged, *_), (caught, low, high) = (
        figures[n : n + 3] for n in range(0, 12, 3)
    )
    assert (after[0] - before[0], after[1] - before[1]) == (flagged, caught)
    assert after[2] - before[2] == caught
    assert low <= caught <= high


def close(printed, exact):
    """To the two digits that a saving is given in."""
    return value(printed) == pytest.approx(exact, rel=0.06)


@pytest.mark.parametrize(
    "case",
    covering_cases(),
    ids=lambda case: "-".join(k if v is True else v for k, v in case.items() if v),
)
def test_the_pages_add_up_and_promise_no_more_than_the_advice(case):
    results, texts = report_for(case)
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
    good = advice.reason in ("saves", "as_used_is_best", "meets_goal", "needs_no_software")
    good |= advice.reason == "move_cutoff" and case["extra"] == "offers"
    assert summary.startswith(("Use it", "Keep it", "A simple rule")) == good
    assert ("90% sure" in summary) == (case["extra"] == "goal" and advice.action.startswith("use"))
    if results.today and not advice.too_early:
        check_against_today(summary)

    if advice.bill is None:
        assert not re.search(
            r"(?i)\b(saves|saving (is|of|against|from)|would save) [^.]{0,40}\d", everything
        )
        assert bool(re.search(r"\b[Ff]lag (every|the) ", texts["line"])) != advice.too_early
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
        # Scaled counts are rounded, which shows where the saving is next to nothing.
        stake = decision.total * decision.bill.at_stake
        assert tested == pytest.approx(exact, rel=0.011, abs=5 + 1e-4 * stake)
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
    if results.goal and advice.bill.saved.value <= 0:
        assert ("That costs about" in summary) == (case["costs"] != "assumed")
        return
    share, cost = re.search(r"That is ([\d.]+%) of the (€?[\d,.]+) that", summary).groups()
    assert value(share) == pytest.approx(saving / value(cost), abs=0.012)
    assert results.goal or f"about {share}" in summary.partition(" In ")[0]
    if case["costs"] != "assumed":
        assert close(re.search(r"That saves about (€[\d,.]*\d)", summary)[1], saving)
        if advice.bill.baseline != "nobody":
            assert close(
                re.search(r"doing nothing, it saves about (€[\d,.]*\d)", summary)[1],
                against_nothing,
            )
