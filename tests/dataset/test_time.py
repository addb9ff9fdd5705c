import numpy as np
import pandas as pd
import pytest

from imbalance_report import InputError
from support import dataset, days, invoke, table

BASE = table(6000)
RNG = np.random.default_rng(0)
AROSE = pd.Series(days(6000))


def after(low, high):
    return AROSE + pd.to_timedelta(RNG.integers(low, high, 6000), "D")


OTHER_DATES = {
    "a due date": after(300, 7000),
    "the day on which the outcome was recorded": after(5, 60),
    "a sign-up date": after(-3000, -10),
    "an extract date": pd.Timestamp("2025-06-01") + pd.to_timedelta(np.arange(6000), "s"),
    "a placeholder": after(5, 60).dt.strftime("%Y-%m-%d").where(BASE.index % 9 == 0, "9999-12-31"),
}


@pytest.mark.parametrize("other", OTHER_DATES)
def test_the_time_is_when_the_case_arose_whatever_the_names(other):
    assert dataset(BASE.assign(u=OTHER_DATES[other], v=AROSE)).roles.time == "v"


def test_two_dates_that_both_fit_need_a_choice():
    frame = BASE.assign(u=AROSE, v=RNG.permutation(AROSE))
    with pytest.raises(InputError, match="--time"):
        dataset(frame)
    assert dataset(frame, time="v").roles.time == "v"


@pytest.mark.parametrize(
    ("name", "values", "is_time"),
    [
        ("ApprovalDate", RNG.integers(13_000, 18_600, 6000), True),
        ("salary", RNG.integers(13_000, 18_600, 6000), False),
        ("year", RNG.integers(2015, 2024, 6000), True),
        ("u", np.sort(RNG.integers(2015, 2024, 6000)), True),
        ("year_built", RNG.integers(2000, 2024, 6000), False),
        ("u", AROSE.dt.strftime("%Y%m%d").astype(int), True),
    ],
    ids=range(6),
)
def test_day_numbers_and_years(name, values, is_time):
    assert dataset(BASE.assign(**{name: values})).roles.time == (name if is_time else None)


def test_the_terminal_names_the_way_out(tmp_path):
    table(600).assign(signed_up=days(600)).to_csv(tmp_path / "t.csv", index=False)
    assert "--no-time" in invoke("build", "t.csv", "--target", "y", cwd=tmp_path)


class TestOutcomesNotYetKnown:
    day = np.arange(6000) * 360 // 6000

    @pytest.mark.parametrize("delay", [(70, 140), (0, 120), (45, 46)])
    def test_they_are_found_and_left_out(self, delay):
        seen = BASE.y * (self.day + RNG.integers(*delay, 6000) < 360)
        profile = dataset(BASE.assign(t=AROSE, y=seen)).profile
        assert profile.rate == pytest.approx(BASE.y[: profile.rows].mean(), rel=0.06)
        assert profile.rows_set_aside["too_recent"] < 6000 * (delay[1] + 40) / 360

    @pytest.mark.parametrize("seed", range(10))
    def test_a_steady_rate_or_one_in_waves_loses_no_row(self, seed):
        rng = np.random.default_rng(seed)
        stormy = (rng.random(360) < 0.05)[self.day]
        for rate in 0.01, 0.08, np.where(stormy, 0.7, 0.005):
            assert dataset(BASE.assign(t=AROSE, y=rng.random(6000) < rate)).profile.rows == 6000

    def test_until_says_where(self):
        frame = BASE.assign(t=AROSE + pd.Timedelta(hours=15))
        assert dataset(frame, until="2024-06-30").profile.rows == (AROSE <= "2024-06-30").sum()
        for until, message in ("30/06/2024", "as in 2026-03-31"), ("2020-01-01", "Go later"):
            with pytest.raises(InputError, match=message):
                dataset(frame, until=until)
        with pytest.raises(InputError, match="--time"):
            dataset(BASE, until="2024-06-30")


@pytest.mark.parametrize(("name", "time"), [("day", "day"), ("week_no", "week_no"), ("shop", None)])
def test_sorted_period_numbers_are_the_time(name, time):
    frame = table().assign(**{name: np.arange(2000) // 10 + 1})
    assert dataset(frame).roles.time == time
    assert dataset(frame.sample(frac=1, random_state=0)).roles.time is None


def test_most_of_the_rows_are_not_left_out_without_asking():
    frame = table(6000).assign(day=days(6000))
    frame.loc[2000:, "y"] = 0
    with pytest.raises(InputError, match=r"real fall.*--until"):
        dataset(frame)
    assert dataset(frame, until="2024-04-29").profile.rows == 2000
