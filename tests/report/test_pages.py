"""What the pages say off the plain path."""

import csv
import io
import re

import numpy as np
import pandas as pd
import pytest

from imbalance_report.report.site import downloads
from imbalance_report.results import Counts, Results
from support import COSTS, STORED, analysed, audited, days, noise, pages, table, true_risk

CHURN = table(4000, offset=-1.8)
OFFERS = {"cost_false_alarm": 40, "cost_catch": 40, "success_rate": "30%"}
WORDS = {"case_name": "customers", "event_name": "churn", "action_name": "offer", "currency": "$"}


def test_the_summarys_sentences():
    results = Results.load(STORED / "results.json")
    counts = Counts(caught=84, missed=36, false_alarms=226, cleared=9654)
    saved = results.decision.saved.model_copy(update={"value": 3.2568, "low": 2.6, "high": 3.74})
    bill = results.advice.bill.model_copy(update={"saved": saved, "caught_stake": 0})
    advice = results.advice.model_copy(update={"counts": counts, "bill": bill})
    assert (
        "Among every 40,000 payments there are 480 cases of fraud. The model flags 1,240, and so "
        "catches 336 and misses 144. Of those 1,240 reviews, 904 are false alarms. That saves "
        "about €130,000 per 40,000 payments a month, against doing nothing. The saving is likely "
        "between €100,000 and €150,000."
    ) in pages(results.model_copy(update={"advice": advice}))["index"]


def test_a_churn_team_reads_its_own_words_and_prices():
    names = {"a": "months with us", "kind": "contract"}
    results = analysed(CHURN, cost_miss=600, segment="kind", column_names=names, **OFFERS, **WORDS)
    texts = pages(results)
    caught, kept = re.search(
        r"catches (\d+) .* really averted in about (\d+)", texts["index"]
    ).groups()
    assert int(kept) == round(0.3 * int(caught))
    for said in "Acting on a real case: $40", "How often acting works: 30%", " offers, ":
        assert said in texts["index"]
    assert re.search("leans most on (“months with us”|“contract”| and )+. Is each", texts["index"])
    assert "Acting on a real case saves 30% × $600 − $40 = $140" in texts["line"]
    for name, text in texts.items():
        assert name == "analysts" or not re.search(r"(?i)review|involve|“(a|kind)”|\$460", text), (
            name
        )


def test_an_action_that_cannot_pay_is_named_as_the_cause():
    summary = pages(audited(CHURN, CHURN.a, cost_miss=100, **OFFERS, **WORDS))["index"]
    assert "acting costs more than it saves" in summary
    assert "costs $40 and averts only $30" in summary
    assert "look for columns" not in summary


def test_without_names_the_outcome_is_still_a_phrase():
    texts = pages(analysed(table().assign(y=lambda t: t.y.map({1: "bad", 0: "good"})), **COSTS))
    assert re.search(r"In [\d,]+ of every 10,000 cases, “y” is “bad”", texts["index"])
    assert not re.search(r"cost of “|cases of [“.,]|y = bad", " ".join(texts.values()))


def test_too_few_cases_stay_the_files_own_under_a_real_rate():
    frame = table(214).assign(y=np.arange(214) < 9)
    results = analysed(frame.assign(a=frame.a + 3 * frame.y), keep="a", prevalence="0.5%", **COSTS)
    assert (
        "Rows in the file: 214. Of these, cases where “y” is “True”: 9." in pages(results)["index"]
    )
    assert not re.search(
        "saving|saved|cost",
        "".join(t.partition("\n")[0] for t in downloads.tables(results).values()),
    )


def test_the_safe_range_ends_where_the_advice_does():
    frame = noise(4000, offset=-2.95)
    turn = int(10 * (frame.y == 0).sum() / frame.y.sum())
    texts = pages(analysed(frame, cost_miss=150, cost_false_alarm=10))
    for page in "index", "line":
        assert f"The advice may change if a miss costs more than {turn}." in texts[page]
        assert "3,000" not in texts[page]
    assert "flags" not in texts["index"].partition("A rule that")[0]


def test_a_period_may_be_given_as_an_adjective():
    summary = pages(Results.load(STORED / "results.json"), period="daily")["index"]
    assert "per 40,000 payments a day" in summary


def test_costs_by_row_give_a_formula_and_a_worked_case():
    costs = {"cost_miss": "fee", "cost_false_alarm": 4, "cost_catch": 2, "success_rate": "80%"}
    frame = table(4000).assign(fee=lambda t: 100 + t.index % 2 / 10)
    line = pages(audited(frame, frame.a, **costs))["line"]
    assert "risk × (80% × “fee” − 2) is above (1 − risk) × 4" in line
    assert (
        "a case whose miss would cost 100. Acting on a real case saves 80% × 100 − 2 = 78" in line
    )
    assert "4 ÷ (4 + 78) = 4.9%" in line


@pytest.mark.parametrize(("capacity", "idle"), [("2%", False), ("60%", True)])
def test_it_says_when_more_staff_is_worth_nothing(capacity, idle):
    frame = table(4000)
    line = pages(audited(frame, frame.a, capacity=capacity, **COSTS))["line"]
    assert ("More capacity is worth nothing" in line) == idle


def test_every_compared_point_obeys_the_limit_and_uses_one_rate():
    results = analysed(
        table(4000), capacity="3%", prevalence="4%", cost_miss=400, cost_false_alarm=10
    )
    for candidate in results.candidates:
        assert max(candidate.at_half.flagged_share, candidate.at_own.flagged_share) <= 0.0301
        assert (candidate.mean_risk == pytest.approx(0.04, rel=0.15)) == (
            candidate.strategy == "none"
        )
    texts = pages(results)
    assert "The true rate is 4%" in texts["tried"]
    assert " | " not in texts["tried"]
    assert not re.search("No treatment|Random forest", " ".join(texts.values()))


def test_when_rebalancing_helps_it_says_which_and_by_how_much():
    # A line through the many common rows' outliers misses the cases. Centroids thin those out.
    rng = np.random.default_rng(0)
    frame = table(6000, strength=2.5, offset=-5.5)[["a", "y"]]
    frame.loc[(frame.y == 0) & (rng.random(6000) < 0.012), "a"] = 150
    results = analysed(frame, cost_miss=150, cost_false_alarm=10)
    best, plain = results.featured
    assert results.rebalancing in ("helped", "helped_weaker")
    assert best.at_own.savings.value > plain.at_own.savings.value + 0.1
    before, after = (round(100 * each.at_own.savings.value) for each in (plain, best))
    tried = pages(results)["tried"]
    assert re.search(
        f"Logistic regression: “[^”]+” raised the saving from .?{abs(before)}.*% to {after}%", tried
    )
    assert "The advice does not change" in tried


def test_fraud_at_weekends_gets_the_weekday_table_and_each_driver_a_direction():
    rng = np.random.default_rng(0)
    frame = table(6000).assign(
        at=days(6000) + pd.to_timedelta(rng.integers(86_400, size=6000), "s")
    )
    odds = -4 + 2.2 * (frame["at"].dt.day_of_week > 4) + frame.a - frame.b / 60
    text = pages(analysed(frame.assign(y=rng.logistic(size=6000) < odds + 1), **COSTS))["drivers"]
    assert re.search(r"highest for “S(atur|un)day”.{0,60}By day of the week", text)
    assert "a Higher values are riskier" in text
    assert "b Lower values are riskier" in text


def test_the_tables_have_real_dates_and_the_vendors_row():
    frame = table(4000).assign(day=days(4000), vendor=true_risk)
    results = analysed(frame, scores="vendor", segment=["kind", "day"], capacity="20%", **COSTS)
    tables = {n: list(csv.DictReader(io.StringIO(t))) for n, t in downloads.tables(results).items()}
    assert tables["periods.csv"][0]["start"] == "2024-01-01"
    assert re.fullmatch(r"2024-\d\d-\d\d", tables["segments.csv"][-1]["bin.low"])
    theirs = {row["strategy"]: row for row in tables["candidates.csv"] if row["model"] == "vendor"}
    assert int(theirs["as_used"]["at_own.caught"]) == results.audit.as_used.caught
    assert int(theirs["calibrated"]["at_own.caught"]) == results.decision.caught
    assert {"rates.csv", "other-capacities.csv", "calibration.csv", "checks.csv"} <= tables.keys()
