"""Promised against delivered, by hand, and what a file with few outcomes can show."""

import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

import imbalance_report
from imbalance_report import InputError
from imbalance_report.results import Measure
from imbalance_report.results.history import with_follow_up
from imbalance_report.service.follow_up import follow_up
from imbalance_report.settings import FollowUpSettings
from support import COSTS, STORED, contents, days, invoke, mixed, pages, run, table, true_risk, wide

FIRST, LATER = wide(8000), wide(5000, seed=1)
CHANGED = {
    "rate": wide(14_000, seed=2, offset=-5.6),
    "cases": wide(14_000, seed=3, moved=-1.6),
    "behaviour": wide(5000, seed=4).assign(n0=lambda t: t.n0.to_numpy()[::-1], n1=lambda t: -t.n1),
}


@pytest.fixture(scope="module")
def report():
    return imbalance_report.analyse(FIRST, "y", jobs=1, currency="EUR", **COSTS)


def followed(report, frame, name="March", **settings):
    chosen = FollowUpSettings.parse({"name": name} | settings)
    return follow_up(report._model, report.results, frame, chosen, {}).follow_ups[0]


def page(report, *follow_ups, **wording):
    results = report.results
    for each in follow_ups:
        results = with_follow_up(results, each)
    return pages(results, **wording)


def test_promised_against_delivered_by_hand(report):
    found, advice = followed(report, LATER), report.results.advice
    flags, rare = report.classifier.predict(LATER) == 1, LATER.y == 1
    caught, alarms = (flags & rare).sum(), (flags & ~rare).sum()
    assert dict(found.delivered) == pytest.approx(
        {
            "caught": caught,
            "missed": rare.sum() - caught,
            "false_alarms": alarms,
            "saved": 100 * caught - 10 * alarms,
            "savings": (100 * caught - 10 * alarms) / (100 * rare.sum()),
        }
    )
    assert found.promised.saved == pytest.approx(5000 * advice.bill.saved.value)
    assert found.promised.caught == pytest.approx(advice.counts.caught * 5 / 8)
    assert (found.standing, found.step, found.rows_set_aside) == ("kept", "carry_on", {})
    assert page(report, found)["index"].startswith("Use it")


@pytest.mark.parametrize(
    ("cause", "step"), [("rate", "move_line"), ("cases", "rebuild"), ("behaviour", "rebuild")]
)
def test_a_shortfall_has_its_cause_and_one_step(report, cause, step):
    found = followed(report, CHANGED[cause])
    assert (found.standing, found.causes[0].code, found.step) == ("short", cause, step)
    gap = found.delivered.saved - found.promised.saved
    assert sum(each.saved for each in found.causes) == pytest.approx(gap, rel=0.3)
    assert found.workload_is_off == (cause == "cases")
    assert [each.column for each in found.shifts] == ["n0"] * (cause == "cases")
    assert page(report, found)["index"].startswith("Promise not kept")


def test_a_new_kind_of_event_breaks_the_promise_although_the_money_is_the_same(report):
    found = followed(report, LATER.assign(y=LATER.y | ((LATER.n0 < -1) & (LATER.index % 2 == 0))))
    assert found.delivered.saved > 0.9 * found.promised.saved
    assert (found.standing, found.causes[0].code) == ("short", "behaviour")


@pytest.mark.parametrize(
    ("delivered", "errors", "standing"),
    [
        (79, 5, "kept"),
        (60, 5, "short"),
        (60, 15, "unclear"),
        (80, 0.1, "kept"),
        (90, 40, "unclear"),
    ],
)
def test_the_standing_allows_for_chance(delivered, errors, standing):
    assert (
        Measure(
            promised=83, delivered=delivered, promise_error=errors, file_error=errors, weight=1
        ).standing
        == standing
    )


def test_small_months_show_their_counts_and_add_up(report):
    months = [followed(report, LATER[n : n + 200], f"month {n}") for n in range(0, 3000, 200)]
    results = report.results.model_copy(update={"follow_ups": months})
    total, whole = results.running_total, followed(report, LATER[:3000])
    assert [each.standing for each in months].count("unclear") > 5
    assert total.standing == "kept"
    assert total.delivered.saved == pytest.approx(whole.delivered.saved)
    assert total.promised.missed == pytest.approx(whole.promised.missed)
    assert (
        f"Caught | {months[-1].promised.caught:.0f} | {months[-1].delivered.caught:.0f} |"
        in pages(results)["follow-up"]
    )


def test_a_broken_promise_stands_until_one_is_kept(report):
    short, small = followed(report, CHANGED["behaviour"], "a"), followed(report, LATER[:100], "b")
    assert page(report, short, small)["index"].startswith("Promise not kept")
    assert page(report, short, small, followed(report, LATER, "c"))["index"].startswith("Use it")


@pytest.mark.parametrize("how", ["blank", "pending", "filled with 0", "column"])
def test_unreviewed_cases_are_never_innocent(report, how):
    flags, whole = report.classifier.predict(LATER) == 1, followed(report, LATER)
    hidden = {"blank": None, "pending": "Pending"}.get(how, 0)
    frame = LATER.assign(y=LATER.y.astype(object).where(flags, hidden), seen=flags)
    found = followed(report, frame, reviewed="seen" if how == "column" else None)
    assert (found.known, found.standing) == ("flagged", "kept")
    assert found.delivered.saved == whole.delivered.saved
    assert found.delivered.missed == pytest.approx(
        report.classifier.predict_proba(LATER)[~flags, 1].sum()
    )
    assert re.search(r"Missed \| \d+ \| \d+ \| An estimate", page(report, found)["follow-up"])


def test_with_few_or_no_outcomes_nothing_is_judged(report):
    frame = CHANGED["behaviour"]
    top = report.classifier.predict_proba(frame)[:, 1] > 0.5
    for known, y in (
        ("none", None),
        ("some", frame.y.where(top)),
        ("some", frame.y.where(frame.y == 1)),
    ):
        found = followed(report, frame.drop(columns="y") if y is None else frame.assign(y=y))
        assert (found.known, found.standing, len(found.estimated)) == (known, "unclear", 5)


def test_outcomes_that_are_missing_at_random_leave_the_rest_to_judge(report):
    found = followed(report, LATER.assign(y=LATER.y.where(LATER.index < 4000)))
    assert found.rows_set_aside == {"no_outcome": 1000}
    assert found.delivered == followed(report, LATER[:4000]).delivered


def test_successful_action_is_not_taken_for_a_broken_promise():
    report = imbalance_report.analyse(FIRST, "y", jobs=1, success_rate=0.6, **COSTS)
    averted = (report.classifier.predict(LATER) == 1) & (LATER.index % 5 < 3)
    after = LATER.assign(y=LATER.y.mask(averted, 0))
    found = followed(report, after)
    assert (found.standing, found.doubts) == ("unclear", ["acting", "acted"])
    assert "what would have happened without it" in page(report, found)["follow-up"]
    assert followed(report, after, not_acted=True).standing == "short"


def test_rows_that_it_learned_from_are_set_aside(report, tmp_path):
    both = pd.concat([FIRST.sample(900, random_state=0), LATER])
    both.to_excel(tmp_path / "both.xlsx", index=False)
    found = followed(report, tmp_path / "both.xlsx")
    assert found.rows_set_aside == {"learned_from": 900}
    assert found.delivered == followed(report, LATER).delivered
    with pytest.raises(InputError, match="learned from 500 rows"):
        followed(report, FIRST[:500])


def test_a_table_saved_without_seconds_is_still_known_and_without_hours_is_refused():
    frame = table().assign(at=days(2000) + pd.to_timedelta(np.arange(2000) * 7919 % 86_000, "s"))
    report = imbalance_report.analyse(frame, "y", jobs=1, **COSTS)
    with pytest.raises(InputError, match="learned from 2,000 rows"):
        followed(report, frame.assign(at=frame["at"].dt.strftime("%d/%m/%Y %H:%M")))
    with pytest.raises(InputError, match="only dates"):
        report.score(frame.assign(at=frame["at"].dt.date))


def test_rows_that_are_alike_by_chance_are_not_set_aside():
    def coarse(seed):
        return table(4000, seed=seed).drop(columns="b").assign(a=lambda t: t.a.round())

    report = imbalance_report.analyse(coarse(0), "y", jobs=1, **COSTS)
    assert followed(report, coarse(1)).rows == 4000
    with pytest.raises(InputError, match="learned from 4,000 rows"):
        followed(report, coarse(0))
    assert (
        followed(report, pd.concat([coarse(0), coarse(1)])).delivered
        == followed(report, coarse(1)).delivered
    )


def test_no_amount_or_name_reaches_the_page():
    costs = {"cost_miss": "b", "cost_false_alarm": 6}
    report = imbalance_report.analyse(mixed(), "y", jobs=1, **costs)
    later = mixed(200, seed=1).assign(shop="Anna Rossi")
    with pytest.warns(UserWarning, match="shop"):
        later["y"] = later.index == report.score(later).index[0]
    later.loc[later.y, "b"] = 743.19
    found = followed(
        report, later.assign(y=later.y.astype(int)).assign(y=lambda t: t.y | (t.a < -2))
    )
    alarms = found.delivered.false_alarms
    assert (found.delivered.caught, found.doubts) == (1, ["pooled"])
    assert abs(found.delivered.saved + 6 * alarms - 743.19) > 1
    for lang in "en", "it", "tr":
        assert not re.search(
            "Rossi|zq|case-1", found.model_dump_json() + str(page(report, found, lang=lang))
        )


OPTIONS = {
    "goal": {"min_recall": 0.8},
    "both goals, priced": {"min_recall": 0.5, "min_precision": 0.2, **COSTS},
    "assumed": {},
    "by row, limited": {"cost_miss": "b", "cost_false_alarm": 6, "capacity": 40, "volume": 400},
    "today": {"current": "now", **COSTS},
    "today over the limit": {"current": "now", "capacity": 0.08, **COSTS},
    "fee": {"fee": 0.2, "cost_miss": 300, "cost_false_alarm": 10},
}


@pytest.mark.parametrize("name", OPTIONS)
def test_every_kind_of_promise_in_every_language(name):
    def scored(seed):
        frame, rng = table(8000, seed=seed), np.random.default_rng(seed + 9)
        return frame[["b", "y"]].assign(
            s=true_risk(frame), now=frame.a + rng.normal(0, 2, 8000) > 2.5
        )

    report = imbalance_report.analyse(
        scored(0), "y", scores="s", jobs=1, currency="EUR", **OPTIONS[name]
    )
    worse = scored(2).assign(s=lambda t: t.s.to_numpy()[::-1])
    found = [
        followed(report, each, str(n))
        for n, each in enumerate([scored(1), scored(3).drop(columns="y"), worse])
    ]
    assert [each.standing for each in found[1:]] == ["unclear", "short"]
    assert found[0].standing == "kept" or (name, found[0].standing) == ("goal", "unclear")
    if bill := report.results.advice.bill:
        assert found[0].promised.savings == pytest.approx(bill.savings.value)
    for lang in "en", "it", "tr":
        text = page(report, *found, lang=lang)["follow-up"]
        assert not re.search(r"\{\w+\}|\bnan\b|\bNone\b", text)
        assert ("€" in text) == ("cost_miss" in OPTIONS[name])
        assert ("promise" in text.lower().split()) == (lang == "en")


def test_a_sample_must_say_so():
    report = imbalance_report.analyse(
        FIRST, "y", jobs=1, prevalence=0.01, cost_miss=500, cost_false_alarm=10
    )
    with pytest.raises(InputError, match="--prevalence"):
        followed(report, LATER)
    found = followed(report, LATER, prevalence="1%")
    assert (found.standing, found.rate(found.delivered)) == ("kept", pytest.approx(0.01))


def test_labels_are_trainings(report):
    assert (
        followed(report, LATER.assign(y=LATER.y == 1)).delivered
        == followed(report, LATER).delivered
    )
    with pytest.raises(InputError, match="has 'maybe', which training had not"):
        followed(report, LATER.assign(y=LATER.y.astype(object).mask(LATER.index == 7, "maybe")))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("history")
    imbalance_report.build(FIRST, "y", out=root / "report", jobs=1, **COSTS)
    CHANGED["behaviour"].to_csv(root / "march.csv", index=False)
    done = run("follow-up", root / "report", root / "march.csv")
    assert "march: the promise was not kept" in done.stdout
    return root / "report"


def test_the_same_name_replaces_and_the_same_file_counts_once(folder, tmp_path):
    out = shutil.copytree(folder, tmp_path / "report")
    with pytest.raises(InputError, match="already there as 'march'"):
        imbalance_report.follow_up(out, folder.parent / "march.csv", name="April")
    assert contents(out) == contents(folder)
    [again] = imbalance_report.follow_up(out, LATER, name="march").results.follow_ups
    assert again.standing == "kept"


def test_a_cumulative_export_adds_each_case_once(folder, tmp_path):
    out = shutil.copytree(folder, tmp_path / "report")

    def follow(frame, name):
        return imbalance_report.follow_up(out, frame, name=name).results

    follow(LATER[:1000].drop(columns="y"), "no outcomes yet")
    assert follow(LATER[:2000], "march").follow_ups[0].rows == 2000
    pd.concat([FIRST[:300], LATER]).sample(frac=1, random_state=0).to_csv(tmp_path / "year.csv")
    results = follow(tmp_path / "year.csv", "year")
    assert results.follow_ups[-1].rows_set_aside == {"learned_from": 300, "counted_before": 2000}
    total = results.running_total
    assert total.cases == 5000
    assert total.delivered.caught + total.delivered.missed == LATER.y.sum()
    assert "Counted in an earlier follow-up | 2,000" in pages(results)["follow-up"]
    with pytest.raises(InputError, match="already counted in 'march', 'year'"):
        follow(LATER[1500:2500], "again")
    assert follow(LATER[:3000], "year").running_total.cases == 3000


def test_a_later_export_has_the_last_word_on_the_outcomes(folder, tmp_path):
    out = shutil.copytree(folder, tmp_path / "report")
    early = LATER[:2000].assign(y=lambda t: t.y.mask(t.index < 600, 0))
    imbalance_report.follow_up(out, early, name="march")
    LATER.to_csv(tmp_path / "april.csv", index=False)
    said = invoke("follow-up", out, "april.csv", cwd=tmp_path)
    results = imbalance_report.load(out).results
    march, april = (each.delivered.caught + each.delivered.missed for each in results.follow_ups)
    assert (march, april) == (LATER.y[:2000].sum(), LATER.y[2000:].sum())
    assert "Updated from this file. march: " in said
    assert "updated from the file of “april”" in pages(results)["follow-up"]
    # A file that has lost the outcomes takes nothing away.
    blank = pd.concat([LATER, wide(500, seed=7)]).drop(columns="y")
    assert (
        imbalance_report.follow_up(out, blank, name="may").results.follow_ups[:2]
        == results.follow_ups
    )


def test_an_edited_case_is_known_by_its_id_and_day_and_an_id_alone_is_a_doubt():
    def cases(seed):
        return table(seed=seed).assign(id=[f"case {seed}-{n}" for n in range(2000)], n=range(2000))

    later = pd.concat([cases(0)[:300].assign(b=lambda t: t.b + 1), cases(1)[:1700]])
    dated = imbalance_report.analyse(cases(0).assign(day=days(2000)), "y", jobs=1, **COSTS)
    found = followed(dated, later.assign(day=days(2000)))
    assert (found.rows_set_aside, found.rows_with_old_ids) == ({"learned_from": 300}, 0)
    undated = imbalance_report.analyse(cases(0), "y", jobs=1, **COSTS)
    found = followed(undated, later)
    assert (found.rows, found.rows_with_old_ids) == (2000, 300)
    assert "ID of an earlier row, but other values: 300" in page(undated, found)["follow-up"]


def test_cases_that_are_alike_by_chance_are_not_taken_for_counted(tmp_path):
    def coarse(rows, seed):
        return table(rows, seed=seed).drop(columns="b").assign(a=lambda t: t.a.round(2))

    imbalance_report.build(coarse(4000, 0), "y", out=tmp_path, jobs=1, **COSTS)
    imbalance_report.follow_up(tmp_path, coarse(12, 1), name="a day")
    results = imbalance_report.follow_up(tmp_path, coarse(4000, 2), name="a year").results
    assert results.follow_ups[-1].rows == 4000


def test_the_published_index_shows_the_standing(folder, tmp_path):
    assert run("publish", folder, "--to", tmp_path).returncode == 0
    index = (tmp_path / "index.html").read_text(encoding="utf-8")
    assert re.search(
        'badge uncertain">Promise not kept.*march: the promise was not kept', index, re.DOTALL
    )


def test_a_refresh_keeps_the_past_and_new_costs_make_no_edition(folder, tmp_path):
    out, before = (
        shutil.copytree(folder, tmp_path / "report"),
        imbalance_report.load(folder).results,
    )

    def build(frame, **options):
        return imbalance_report.build(frame, "y", out=out, jobs=1, **COSTS | options).results

    assert run("render", out, "--title", "Cards").returncode == 0
    with pytest.raises(InputError, match="no column"):
        build(LATER, drop="nothing")
    dearer = build(FIRST, cost_miss=150)
    assert (dearer.editions, dearer.follow_ups) == ([], before.follow_ups)
    assert "under earlier costs" in pages(dearer)["index"]
    newer = build(CHANGED["behaviour"])
    [edition] = newer.editions
    assert (edition.savings, edition.follow_ups) == (dearer.advice.bill.savings, before.follow_ups)
    assert (newer.follow_ups, newer.promise_is_broken) == ([], False)
    told = pages(newer)["follow-up"]
    assert (
        f"The saving was {edition.savings.value:.0%}, and is now {newer.decision.savings.value:.0%}"
        in told
    )
    assert re.search("The main columns were “n0”.*march: Fell short", told)
    with pytest.raises(InputError, match="history of a report on another outcome"):
        imbalance_report.build(LATER.rename(columns={"y": "z"}), "z", out=out)
    assert imbalance_report.load(out).results == newer


def test_history_survives_the_monthly_workflow(folder, tmp_path):
    """A fresh checkout holds only what the workflow commits."""
    workflow = (STORED.parents[2] / "docs" / "examples" / "reports.yml").read_text(encoding="utf-8")
    adding = re.search("git add .*", workflow)[0]
    shutil.copytree(folder, tmp_path / "old" / "settings" / "reports" / "cards")
    script = f"git init -q; {adding}; git checkout-index -a --prefix=../new/"
    subprocess.run(["bash", "-ec", script], cwd=tmp_path / "old", check=True)
    out = tmp_path / "new" / "settings" / "reports" / "cards"
    [edition] = imbalance_report.build(LATER, "y", out=out, jobs=1, **COSTS).results.editions
    assert [each.name for each in edition.follow_ups] == ["march"]


def test_a_report_without_a_rule_has_no_promise():
    with pytest.raises(InputError, match="no promise"):
        followed(imbalance_report.analyse(table(200), "y", jobs=1), table(500, seed=1))
