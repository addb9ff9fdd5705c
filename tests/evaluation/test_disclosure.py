"""Nothing that rests on a few people reaches the results or the site."""

import html
import json
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import imbalance_report
from imbalance_report import InputError
from imbalance_report.evaluation.disclosure import Pools
from imbalance_report.policy.costs import Costs
from support import (
    COSTS,
    analysed,
    audited,
    dataset,
    days,
    pages,
    public_contents,
    table,
    true_risk,
)

GIVEN = ["Anna", "Ben", "Carla", "Elif", "Hana", "Ivo"]
FAMILY = ["Rossi", "Okafor", "Yilmaz", "Novak", "Smith"]
PEOPLE = [f"{one} {other}" for one in GIVEN for other in FAMILY]
SHOPS = ["Corner shop", "Fuel", "Online", "Market", "Kiosk", "Pharmacy"]


def is_private(labels, name="k"):
    return dataset(table(900).assign(**{name: np.resize(labels, 900)})).is_private(name)


@pytest.mark.parametrize(
    "labels",
    [
        PEOPLE,
        [name.upper() for name in PEOPLE],
        [name.lower().replace(" ", ".") for name in PEOPLE],
        [f"Zq{a}vx Wk{b}rr" for a in "aeiou" for b in "aeiou"],
        ["Rossi, Anna", "Smith, John", "Müller, Hans"],
        ["Anna", "John", "Mehmet", "Giulia"],
        [*SHOPS, "Anna Rossi", "John Smith"],
        ["Ayşe Yılmaz", "Mehmet Öztürk", "İbrahim Çelik"],
        ["Иван Петров", "Ольга Смирнова", "Сергей Иванов"],
        ["Dr. Patel", "Dr. Nguyen"],
        ["JamesMoore", "MaryJones"],
        ["192.0.2.7", "192.0.2.8"],
        ["2001:db8::1", "2001:db8::2"],
        ["+44 20 7946 0001", "+44 20 7946 0002"],
        ["said she lost her job and cannot pay", "wants a call back after the funeral"],
    ],
    ids=lambda labels: labels[0],
)
def test_values_that_could_identify_someone(labels):
    assert is_private(labels)


@pytest.mark.parametrize(
    ("name", "labels"),
    [
        ("supplier_name", ["Borg", "Altra", "Nexo", "Vesta"]),
        ("method", ["Credit Card", "Debit Card", "Bank Transfer"]),
        ("band", ["20000-29999", "30000-39999"]),
        ("email", ["yes", "no"]),
        ("city", ["San Jose", "Santa Clara", "St Louis"]),
        ("sales_region", ["Victoria", "Georgia", "Virginia"]),
        ("month", pd.date_range("2024", periods=12, freq="MS").strftime("%B").tolist()),
    ],
)
def test_ordinary_categories(name, labels):
    assert not is_private(labels, name)


@pytest.mark.parametrize("name", ["approved_by", "assigned_to", "cashier", "notes"])
def test_where_values_do_not_tell_the_heading_does(name):
    assert is_private(["jsmith", "oyelaran", "zorbek"], name)


def test_stand_ins_agree_between_tables_and_give_way_to_public():
    frame = table(3000)
    frame = frame.assign(kind=np.array(PEOPLE)[(frame.a + 4).astype(int)]).drop(columns="a")
    results = analysed(frame, segment="kind", **COSTS)
    sizes = frame.kind.value_counts()
    for _, bins in (each for each in results.tables if each[0] == "kind"):
        named = [each for each in bins if each.kind == "stand_in"]
        assert len(named) > 3
        assert all(each.rows == sizes.iloc[int(each.label) - 1] for each in named)
    assert "kind" not in results.public_columns
    assert "Group 1" in pages(results)["drivers"]
    vouched = analysed(frame, segment="kind", public="kind", **COSTS)
    assert "kind" in vouched.public_columns
    assert sizes.index[0] in pages(vouched)["drivers"]


@pytest.mark.parametrize("hidden", [1, 9])
def test_a_few_hidden_rows_cannot_be_had_by_subtraction(hidden):
    frame = table(1000).assign(
        site=np.repeat(["x", "y", "z", "tiny"], [500, 300, 200 - hidden, hidden])
    )
    [segment] = audited(frame, true_risk(frame), segment="site", drop="site", **COSTS).segments
    assert [(g.bin.label, g.bin.rows) for g in segment.groups] == [
        ("x", 500),
        ("y", 300),
        (None, 200),
    ]


def pooled(amounts, *exact):
    costs = Costs(amounts, np.array(1.0), np.array(0.0))
    pools = Pools.of(costs, list(exact))
    return pools.apply(costs).miss, pools.of_row[0]


def test_pooling_by_hand():
    amounts = np.array([0, *range(100, 110), *range(200, 209), 800.0])
    # The upper pool holds 2,636. 800 is about four times the others, so it has 4 shares of 13.
    assert pooled(amounts)[0] == pytest.approx([0, *[104.5] * 10, *[2636 / 13] * 9, 4 * 2636 / 13])


@given(st.integers(0, 10_000), st.integers(40, 400), st.lists(st.floats(0, 1), max_size=4))
def test_every_pool_has_ten_amounts_and_keeps_their_total(seed, rows, shares):
    rng = np.random.default_rng(seed)
    amounts = rng.lognormal(4, 2, rows) * (np.arange(rows) % 3 > 0)
    exact = [rng.random(rows) < share for share in shares]
    shown, pools = pooled(amounts, *exact)
    assert np.bincount(pools[amounts > 0])[1:].min() >= 10
    assert np.bincount(pools, shown) == pytest.approx(np.bincount(pools, amounts))
    for inside in exact[:1]:
        if min(np.count_nonzero(amounts[side]) for side in (inside, ~inside)) >= 10:
            assert shown[inside].sum() == pytest.approx(amounts[inside].sum())


def test_one_huge_missed_case_still_sinks_the_saving():
    frame = table(2000)
    answers = frame.y.mask(frame.index == frame.y.idxmax(), 0)
    frame["fee"] = np.where(frame.index == frame.y.idxmax(), 1e6, 100 + frame.b)
    results = audited(frame, answers, cost_miss="fee", cost_false_alarm=1000, keep="fee")
    truth = frame.fee[answers == 1].sum() / frame.fee[frame.y == 1].sum()
    assert results.audit.as_used.savings.value == pytest.approx(truth, abs=0.002)


def test_a_cost_column_with_a_few_amounts_is_refused():
    frame = table(500).assign(fee=[7.5] * 5 + [0] * 495)
    with pytest.raises(InputError, match="only 5 tested rows"):
        audited(frame, true_risk(frame), cost_miss=100, cost_false_alarm="fee")


def money(results):
    """Each amount of money in the stored results, as a total over the tested rows."""
    rows, rare = results.validation.tested_rows, results.validation.tested_rare
    per_case = "cost|cost_nobody|cost_everybody|cost_baseline|at_stake|caught_stake|averted|saved"
    found = [results.costs.miss.amount * rare]

    def collect(record):
        for key, value in record.items():
            value = value.get("value") if isinstance(value, dict) else value
            if isinstance(value, float) and re.fullmatch(rf"{per_case}|\w+_cost|line", key):
                found.append(value if "at" in record or key == "line" else value * rows)
        return record

    json.loads(results.model_dump_json(), object_hook=collect)
    return np.unique(found)


KINDS = {
    "plain": {},
    "audit": {"scores": "s"},
    "answers": {"scores": "answer", "drop": "s"},
    "capacity": {"capacity": 0.05, "volume": 10},
    "timed": {"time": "day", "success_rate": 0.5},
    "sample": {"prevalence": 0.01, "cost_catch": 2},
    "noise": {"drop": ["a", "s", "answer", "handler", "origin"]},
}


@pytest.mark.parametrize(("seed", "kind"), list(enumerate(KINDS)))
def test_planted_names_and_amounts_are_nowhere(tmp_path, seed, kind):
    rng, frame = np.random.default_rng(seed), table(1200, strength=5, offset=-8, seed=seed)
    level = (frame.a * 3 + 12).clip(0, 29).astype(int)
    cases = frame.index[frame.y == 1]
    frame = frame.assign(
        handler=np.array([f"{name}zq" for name in PEOPLE])[level],
        origin=[f"203.0.113.{n}" for n in level],
        remark=[f"zq said she lost her job on day {n}" for n in rng.integers(5, size=1200)],
        fee=rng.lognormal(5, 0.5, 1200),
        day=days(1200),
        s=frame.a + rng.normal(0, 0.2, 1200),
        answer=(frame.y | (rng.random(1200) < 0.1)).mask(frame.index == cases[-1], 0),
    )
    frame.loc[:2, "kind"] = "zq village"
    frame.loc[cases[-1], ["a", "s", "fee"]] = -2, -2, 743.1937
    options = {"cost_miss": "fee", "cost_false_alarm": 8, "segment": ["handler", "remark", "kind"]}
    options |= {"drop": ["answer"], "no_time": kind != "timed"} | KINDS[kind]
    out = tmp_path / "out"
    results = imbalance_report.build(frame, "y", out=out, jobs=1, **options).results

    for name, content in public_contents(out).items():
        if not re.search("assets/", name):
            text = html.unescape(content.decode())
            assert not re.search(r"(?i)[a-z]zq\b|\bzq |203\.0\.113|743\.19\b", text), name
    # Any case's amount, alone or net of the fixed costs, in any figure or any difference of two.
    figures = np.append(money(results), 0)
    gaps = np.sort(abs(figures - figures[:, None]), axis=None)
    stakes = frame.fee[cases].to_numpy()
    for secrets in stakes, stakes * options.get("success_rate", 1) - options.get("cost_catch", 0):
        assert not (gaps.searchsorted(secrets + 1e-8) - gaps.searchsorted(secrets - 1e-8)).any()
