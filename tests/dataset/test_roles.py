import numpy as np
import pandas as pd
import pytest

from imbalance_report import InputError
from support import dataset, days, table

BASE = table(3000)
RARE = BASE.y.to_numpy(bool)
RNG = np.random.default_rng(1)
SOME = RARE & (RNG.random(3000) < 0.3)
NOISE = RNG.normal(size=3000)

LEAKS = {
    "a copy of the target": BASE.y,
    "a flag on some rare rows": SOME.astype(int),
    "empty for rare rows": np.where(RARE, np.nan, NOISE),
    "empty for some rare rows": np.where(SOME, np.nan, NOISE),
    "filled in for rare rows only": np.where(RARE, NOISE, np.nan),
    "one level": np.where(SOME, "reversed", BASE.kind),
    "many small levels": np.where(RARE, RNG.integers(60, size=3000).astype(str) + "x", "none"),
    "an amount that is otherwise zero": SOME * BASE.b,
    "a stand-in value": np.where(SOME, -999, BASE.b),
    "continuous": BASE.y + 0.1 * NOISE,
    "continuous for some rows": NOISE + 20 * SOME,
    "filled in for a few others too": np.where(RARE | (NOISE > 2.2), BASE.b, np.nan),
    "many small levels beside large ones": np.where(
        RARE, (RARE.cumsum() % 30).astype(str) + "x", BASE.kind
    ),
    "a date of the event": days(3000).where(RARE),
}


@pytest.mark.parametrize("kind", LEAKS)
def test_a_leak_is_set_aside_and_can_be_kept(kind):
    frame = BASE.assign(x=LEAKS[kind])
    assert dataset(frame).profile.columns_set_aside == {"x": "leak"}
    kept = dataset(frame, keep="x")
    assert "x" in kept.profile.columns_used
    assert kept.roles.kept_leaks == ["x"]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("step", [0.001, 0.25])
@pytest.mark.parametrize("rows", [1000, 20_000])
def test_a_strong_honest_column_is_kept(seed, step, rows):
    rng = np.random.default_rng(seed)
    rare = rng.random(rows) < 0.08
    score = ((rng.normal(size=rows) + 3.3 * rare) / step).round() * step  # ROC AUC 0.99
    frame = pd.DataFrame({"score": score, "other": rng.normal(size=rows), "y": rare})
    assert dataset(frame).profile.columns_set_aside == {}


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("n", np.arange(3000)),
        ("Unnamed: 0", np.arange(3000)),
        ("serial", np.sort(RNG.choice(10**8, 3000, replace=False))),
        ("x", RNG.choice(40_000, 3000, replace=False)),
        ("loanId", RNG.choice(10**9, 3000, replace=False)),
        ("x", [f"A-{n}" for n in range(3000)]),
    ],
    ids=range(6),
)
def test_ids_of_a_file_sorted_by_class_are_set_aside(name, values):
    frame = BASE.sort_values("y").assign(**{name: values})
    assert dataset(frame).profile.columns_set_aside == {name: "identifier"}


def test_whole_number_measurements_are_not_ids():
    frame = BASE.assign(
        income=RNG.lognormal(11, 0.6, 3000).round(), shop_id=RNG.integers(9, size=3000)
    )
    assert dataset(frame).profile.columns_set_aside == {}


def test_copies_share_a_unit_and_are_no_leak():
    frame = pd.concat([BASE, *[BASE[RARE].head(20)] * 19], ignore_index=True)
    loaded = dataset(frame)
    assert loaded.profile.columns_set_aside == {}
    assert len(set(loaded.roles.groups)) == 3000
    assert len(set(dataset(frame, no_copies=True, keep=["a", "b"]).roles.groups)) == len(frame)


def test_rows_alike_by_chance_stay_apart():
    frame = BASE.assign(a=BASE.a > 0, b=BASE.b > 60)
    assert len(set(dataset(frame).roles.groups)) == 3000


class TestGroups:
    person = RNG.integers(400, size=3000)

    @pytest.mark.parametrize(
        "name",
        ["customer_id", "id", "Patient", "CUSTNO", "patient_nbr", "Kundennummer", "loan_number"],
    )
    def test_an_evident_repeated_id_is_the_group(self, name):
        loaded = dataset(BASE.assign(**{name: self.person}))
        assert loaded.profile.columns_set_aside == {name: "group"}
        assert len(set(loaded.roles.groups)) == len(set(self.person))

    def test_an_unnamed_one_shows_in_what_it_fixes(self):
        frame = BASE.assign(k=[f"k{n}" for n in self.person])
        assert dataset(frame).roles.group is None
        assert dataset(frame.assign(height=NOISE[self.person])).roles.group == "k"

    def test_dropping_it_keeps_the_grouping_and_no_group_ends_it(self):
        frame = BASE.assign(customer_id=self.person)
        assert dataset(frame, drop="customer_id").roles.group == "customer_id"
        assert dataset(frame, no_group=True).roles.group is None

    def test_an_unnamed_number_does_too(self):
        frame = BASE.assign(k=4_000_000 + 37 * self.person, height=NOISE[self.person])
        assert dataset(frame).profile.columns_set_aside == {"k": "group"}

    def test_the_customer_comes_before_the_order_and_the_product(self):
        order, product = self.person * 3 + np.arange(3000) % 3, np.arange(3000) % 500
        loaded = dataset(BASE.assign(order_id=order, product_id=product, customer_id=self.person))
        assert loaded.profile.columns_set_aside == {
            "order_id": "identifier",
            "customer_id": "group",
        }

    @pytest.mark.parametrize(
        "name", ["id_match_score", "days_since_id_check", "accounts_per_device_id"]
    )
    def test_a_measurement_that_mentions_an_id_is_none(self, name):
        assert dataset(BASE.assign(**{name: self.person})).profile.columns_set_aside == {}

    @pytest.mark.parametrize("name", ["borrower_name", "Name of patient", "policyholder"])
    def test_peoples_names_are_never_shown(self, name):
        with pytest.raises(InputError, match="identifies people"):
            dataset(BASE.assign(**{name: [f"p{n % 40}" for n in self.person]}), segment=name)

    def test_it_cannot_be_a_segment(self):
        with pytest.raises(InputError, match="identifies people"):
            dataset(BASE.assign(customer_id=self.person), segment="customer_id")


def test_the_evident_date_is_the_time_and_a_birthday_is_not():
    frame = BASE.assign(birth_date=days(3000) + pd.Timedelta(days=900), paid=days(3000))
    assert dataset(frame).roles.time == "paid"
    assert dataset(frame, no_time=True).roles.time is None
    assert dataset(frame.drop(columns="paid")).roles.time is None


class TestCostColumns:
    def load(self, cost, **more):
        return dataset(BASE.assign(cost=cost), cost_miss="cost", cost_false_alarm=1, **more)

    def test_they_are_not_features_unless_kept(self):
        assert self.load(BASE.b + 1).profile.columns_set_aside == {"cost": "cost"}
        assert "cost" in self.load(BASE.b + 1, keep="cost").profile.columns_used

    @pytest.mark.parametrize("otherwise", [np.nan, 0])
    def test_one_that_is_known_only_afterwards_is_refused(self, otherwise):
        with pytest.raises(InputError, match="known only afterwards"):
            self.load(np.where(RARE, BASE.b, otherwise))

    @pytest.mark.parametrize("cell", ["-5", "lots", ""])
    def test_a_bad_cell_is_named_with_its_row(self, cell):
        cost = BASE.b.astype(str).mask(BASE.index == 6, cell)
        with pytest.raises(InputError, match=r"'cost' has .* in row 7"):
            self.load(cost)


def test_a_favourite_amount_among_ordinary_ones_is_no_leak():
    favourite = RARE & (RARE.cumsum() <= 25)
    assert dataset(BASE.assign(b=BASE.b.mask(favourite, 99.99))).profile.columns_set_aside == {}


def test_a_file_sorted_by_a_measurement_keeps_it():
    income = np.unique(np.random.default_rng(0).lognormal(16, 0.5, 3100).round())[:3000]
    assert dataset(BASE.assign(income=income)).profile.columns_set_aside == {}


def test_a_last_seen_date_is_a_feature_and_not_the_time():
    loaded = dataset(BASE.assign(last_login=days(3000)))
    assert (loaded.roles.time, loaded.layout.measures[-1].unit) == (None, "date")


def test_the_gap_between_two_dates_can_leak():
    frame = BASE.assign(due=days(3000), paid=days(3000) + pd.to_timedelta(40 * BASE.y + 2, "D"))
    assert dataset(frame).profile.columns_set_aside == {"due": "leak"}
