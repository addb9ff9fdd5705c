import numpy as np
import pandas as pd

from support import COSTS, analysed, audited, codes, pages, table, true_risk

BASE = table(12_000)
RISK = true_risk(BASE)


def by_region(scores, region, frame=BASE, **more):
    return audited(
        frame.assign(region=region), scores, segment="region", **COSTS | {"drop": "region"} | more
    )


def test_a_group_that_is_served_worse_is_pointed_out():
    frame = table(6000).assign(region=np.resize(["east", "hills", "coast"], 6000))
    blind = frame.region == "hills"
    frame.loc[blind, "a"] = np.random.default_rng(3).normal(size=blind.sum())
    results = analysed(frame, segment="region", drop="region", **COSTS)
    groups = results.segments[0].groups
    assert {group.bin.label for group in groups if group.worse} == {"hills"}
    assert sum(group.caught for group in groups) == results.advice.counts.caught


def test_every_level_is_tested_before_the_table_is_shortened():
    region = np.where(BASE.index < 150, 29, BASE.index % 29)
    results = by_region(RISK.mask(region == 29, 0), [f"R{n:02}" for n in region])
    groups, cases = results.segments[0].groups, BASE.y[:150].sum()
    assert (len(groups), sum(group.bin.rows for group in groups)) == (21, 12_000)
    assert [group.bin.label for group in groups if group.worse] == ["R29"]
    assert f"In the group “R29”, the rule catches 0 of {cases} cases" in pages(results)["index"]


def test_many_small_groups_raise_no_finding_by_chance():
    for seed in range(8):
        region = np.random.default_rng(seed).zipf(1.3, 12_000) % 49
        assert "segment_served_worse" not in codes(by_region(RISK, region.astype(str) + "x"))


def test_one_of_two_is_not_clearly_fewer():
    rare = np.flatnonzero(BASE.y)
    region = np.isin(BASE.index, [*rare[:2], *np.flatnonzero(BASE.y == 0)[:30]])
    scores = RISK.mask(BASE.y == 1, 0.9).mask(BASE.index == rare[0], 0)
    assert "segment_served_worse" not in codes(by_region(scores, region))


def test_a_plain_gap_in_false_alarms_is_no_pass():
    rng, women = np.random.default_rng(0), BASE.index % 2 == 0
    answers = rng.random(12_000) < np.where(BASE.y, 0.95, np.where(women, 0.53, 0.41))
    assert "segment_served_worse" in codes(by_region(answers, women))


def test_one_customers_many_misses_are_one_miss():
    frame = BASE.assign(customer_id=BASE.index // 10)
    frame["y"] = (frame.customer_id % 12 == 0) * 1
    scores = pd.Series(np.where(frame.y & (frame.customer_id % 120 > 0), 0.9, 0.01))
    region = frame.customer_id < 12
    assert "segment_served_worse" not in codes(
        by_region(scores, region, frame, group="customer_id")
    )
    assert "segment_served_worse" in codes(
        by_region(scores, region, frame, no_group=True, drop=["region", "customer_id"])
    )
