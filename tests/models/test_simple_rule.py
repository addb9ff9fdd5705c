"""The simple rule: what it finds, how it is graded, and that its three forms agree."""

import os
import shutil
import sqlite3
import subprocess

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import imbalance_report
from imbalance_report.models.conditions import BINS, Binned, round_cuts
from support import COSTS, analysed, noise, pages, table

AGE, KIND = 'a "g"e\'; --', "=kind`s [x]"
ODD = 'O\'Brien "Ltd"); DROP TABLE cases; *?'


def ruled(rows=4000, seed=0):
    """Risky if old and of the odd kind, or with a blank balance, or a member with code 07."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            AGE: rng.integers(18, 90, rows).astype(float),
            KIND: rng.choice([ODD, "plain", "Üç", ""], rows),
            "balance": np.where(rng.random(rows) < 0.04, np.nan, rng.normal(0, 1, rows).round(3)),
            "code": rng.choice(["07", "A1", "B2", "C3", "D4"], rows),
            "member": rng.random(rows) < 0.25,
        }
    )
    frame[AGE] = frame[AGE].mask(rng.random(rows) < 0.1)
    risky = (
        (frame[AGE] >= 65) & (frame[KIND] == ODD)
        | frame.balance.isna()
        | (frame.code == "07") & frame.member
    )
    return frame.assign(y=rng.random(rows) < np.where(risky, 0.5, 0.01)), risky


def exceptions(rows=4000, seed=0):
    """Risky unless it is young, or of two kinds with a balance below zero."""
    frame, rng = ruled(rows, seed)[0], np.random.default_rng(seed + 9)
    safe = (
        (frame[AGE] < 25)
        | (frame.balance < 0) & frame[KIND].isin(["plain", "Üç"])
        | (frame.code == "A1") & ~frame.member
    )
    return frame.assign(y=rng.random(rows) < np.where(safe, 0.003, 0.3)), ~safe


@pytest.fixture(scope="module", params=[ruled, exceptions])
def built(request, tmp_path_factory):
    out = tmp_path_factory.mktemp("rule")
    report = imbalance_report.build(request.param()[0], "y", out=out, jobs=1, **COSTS)
    new, risky = request.param(400, seed=1)
    new[KIND] = new[KIND].mask(
        new.index % 7 == 0, " " + new[KIND].str.replace(' "Ltd', '  "LTD') + "\u00a0"
    )
    flags = report.score(new, simple=True).flag.sort_index()
    return out, report, new.drop(columns="y"), risky, flags


def test_it_finds_a_planted_rule_and_advises_it(built):
    _, report, _, risky, flags = built
    rule, advice = report.results.simple_rule, report.results.advice
    assert (flags == risky).mean() > 0.97
    assert len(rule.lines) <= 4
    assert max(len(line.conditions) for line in rule.lines) <= 3
    assert (advice.action, advice.bill.savings) == ("use_simple_rule", rule.savings)
    assert rule.keeps == pytest.approx(rule.saved.value / report.results.decision.saved.value)
    assert sum(line.cases for line in rule.lines) + rule.rest_cases == 4000
    assert "needs no software" in pages(report.results)["index"]


@pytest.mark.parametrize("as_text", [False, True], ids=["typed", "imported as text"])
def test_the_sql_flags_the_same_rows(built, as_text):
    out, _, new, _, flags = built
    database = sqlite3.connect(":memory:")
    (new.astype(str).fillna("unknown") if as_text else new).to_sql("cases", database, index=False)
    found = pd.read_sql((out / "simple-rule.sql").read_text(encoding="utf-8"), database)
    database.close()
    assert list(found) == [*new, "flag"]
    assert found.flag.tolist() == flags.tolist()


def test_the_formula_flags_the_same_rows(built, tmp_path):
    if not (shutil.which("soffice") or os.environ.get("CI")):
        pytest.skip("no LibreOffice")
    out, _, new, _, flags = built
    formula = (out / "simple-rule.txt").read_text(encoding="utf-8").strip()
    new.set_axis(list("abcde"), axis=1).to_excel(tmp_path / "cases.xlsx", index=False)
    book = openpyxl.load_workbook(tmp_path / "cases.xlsx")
    filled_down = openpyxl.formula.translate.Translator(formula, "F2")
    for row in range(2, len(new) + 2):
        book.active[f"F{row}"] = filled_down.translate_formula(f"F{row}")
    book.save(tmp_path / "cases.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "csv", "cases.xlsx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert (
        pd.read_csv(tmp_path / "cases.csv", encoding="latin-1").iloc[:, -1].tolist()
        == flags.tolist()
    )


def test_apply_and_the_decision_stay_the_models(built):
    _, report, new, _, _ = built
    risks = report.classifier.predict_proba(new)[:, 1]
    assert report.classifier.predict(new).tolist() == (risks > 1 / 11).tolist()
    assert len(np.unique(risks)) > 100


def test_a_rule_that_falls_behind_is_priced_and_not_advised():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(4000, 15))).add_prefix("n")
    results = analysed(
        frame.assign(y=rng.logistic(size=4000) < frame.sum(axis=1) * 0.7 - 4), **COSTS
    )
    assert (results.advice.action, results.simple_rule.standing) == ("use_model", "worse")
    assert f"keeps about {results.simple_rule.keeps:.0%} of our" in pages(results)["drivers"]


def test_on_noise_it_claims_nothing_although_its_own_lines_look_good():
    rng = np.random.default_rng(0)
    frame = noise().join(pd.DataFrame(rng.normal(size=(2000, 60))).add_prefix("n"))
    rule = analysed(frame, cost_miss=170, cost_false_alarm=10).simple_rule
    assert rule.lines
    assert rule.savings.low < 0


def test_it_keeps_to_the_capacity_the_goal_and_the_amounts():
    limited = analysed(table(4000), capacity="5%", **COSTS).simple_rule
    assert sum(line.cases for line in limited.lines) <= 200 >= limited.flagged > 150
    assert analysed(table(4000), min_recall=0.9).simple_rule.recall > 0.88
    amounts = table(4000).assign(b=lambda t: t.b**2 / 40)
    by_row = analysed(amounts, cost_miss="b", cost_false_alarm=10).simple_rule
    assert {"a", "b"} <= {each.name for each in by_row.columns}


def test_it_names_nobody():
    staff = np.resize(["Anna Rossi", "Ben Smith", "Carla Brown", "David Jones"], 2000)
    frame = table().assign(cashier=staff, y=lambda t: t.y | ((staff == "Ben Smith") & (t.b > 60)))
    assert "Smith" not in analysed(frame, **COSTS).model_dump_json()
    assert "Smith" in analysed(frame, public="cashier", **COSTS).simple_rule.model_dump_json()


def test_conditions_on_one_column_are_said_once():
    shops, bins = Binned("shop", None, [], list("abcd")), np.arange(BINS)
    [listed] = shops.describe(np.array([bins < 3, bins != 1]))
    assert (listed.test, listed.labels) == ("one_of", ["a", "c"])
    ages, above = Binned("age", None, [30, 50, 70], []), (bins != BINS - 1)
    assert [
        c.number for c in ages.describe(np.array([above & (bins > 0), above & (bins > 1)]))
    ] == [50]
    assert [c.number for c in ages.describe(np.array([above & (bins > 0), bins < 3]))] == [30, 70]


@given(st.integers(0, 999), st.sampled_from([1e-6, 1, 7, 3e9]), st.sampled_from([0, 1, 12]))
def test_cuts_are_round_and_leave_ten_rows_on_each_side(seed, scale, places):
    values = np.sort((np.random.default_rng(seed).normal(1, 3, 600).round(places)) * scale)
    cuts = round_cuts(values)
    assert 5 < len(cuts) <= 30
    assert all(10 <= (values < cut).sum() <= 590 for cut in cuts)
    assert (
        np.median([len(f"{cut:.14e}".partition("e")[0].rstrip("0").strip("-")) - 1 for cut in cuts])
        <= 3
    )
