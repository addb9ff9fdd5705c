import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE

from imbalance_report import InputError
from support import COSTS, analysed, codes, dataset, days, pages, table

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
        ungrouped = dataset(frame, no_group=True)
        assert (ungrouped.roles.group, ungrouped.layout.categories) == (
            None,
            ["kind", "customer_id"],
        )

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
        assert dataset(BASE.assign(**{name: [f"p{n % 40}" for n in self.person]})).is_private(name)

    def test_a_group_is_private_and_a_row_id_is_no_segment(self):
        assert dataset(BASE.assign(k=self.person), group="k").is_private("k")
        with pytest.raises(InputError, match="differs from row to row"):
            dataset(BASE.assign(ref=BASE.index), segment="ref")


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

    @pytest.mark.parametrize("cell", ["-5", "lots"])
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
    assert dataset(frame).profile.columns_set_aside == {"paid": "leak"}


def subjects(count, each, seed, readings=2):
    """Rows of `count` subjects under a name that says nothing, with readings that scatter."""
    rng = np.random.default_rng(seed)
    who = rng.permutation(np.repeat(np.arange(count), each))
    values = rng.normal(50, 10, (count, readings))[who] + rng.normal(0, 3, (len(who), readings))
    return rng, who, pd.DataFrame(values.round(1)).add_prefix("m").assign(k=who + 1)


@pytest.mark.parametrize("seed", range(3))
class TestGroupsByValue:
    def test_firms_with_small_codes(self, seed):
        rng, who, frame = subjects(1000, 4, seed)
        assert dataset(frame.assign(y=rng.random(4000) < 0.08)).roles.group == "k"
        fixed = frame.assign(m0=rng.random(4000), m1=0, y=(rng.random(1000) < 0.08)[who])
        assert dataset(fixed).roles.group == "k"

    @pytest.mark.parametrize("count", [12, 40])
    def test_a_few_patients_who_hold_every_case(self, seed, count):
        rng, who, frame = subjects(count, 75, seed, readings=1)
        frame = frame.assign(
            k=[f"P{n}" for n in who], y=(who < count / 7) & (rng.random(len(who)) < 0.7)
        )
        assert dataset(frame).roles.group == "k"

    def test_machines_that_each_have_their_own_readings_and_rate(self, seed):
        rng, who, frame = subjects(80, 50, seed)
        frame["y"] = rng.logistic(size=4000) < rng.normal(-3, 1.5, 80)[who]
        assert dataset(frame).roles.group == "k"

    @pytest.mark.parametrize("name", ["product", "merchant_category_id"])
    def test_a_category_with_attributes_joined_on_stays(self, seed, name):
        rng = np.random.default_rng(seed)
        level = rng.integers(60, size=4000)
        price, weight = rng.lognormal(3, 1, (2, 60)).round(2)[:, level]
        y = rng.logistic(size=4000) < rng.normal(-3.6, 1.8, 60)[level]
        frame = pd.DataFrame({name: level + 100, "price": price, "weight": weight, "y": y})
        loaded = dataset(frame.assign(amount=rng.random(4000)))
        assert loaded.profile.columns_set_aside == {}
        assert (name in loaded.layout.categories) == name.endswith("_id")

    def test_counts_and_what_follows_from_them_stay(self, seed):
        rng = np.random.default_rng(seed)
        staff, week = np.ceil(rng.lognormal(1.5, 1.2, 3000)), rng.integers(1, 53, 3000)
        loan = rng.integers(100, 900, 3000)
        frame = BASE.assign(NoEmp=staff, week_number=week, loan=loan, instalment=loan / 36)
        assert dataset(frame).profile.columns_set_aside == {}


def test_one_category_alone_is_a_table():
    frame = pd.DataFrame({"branch": [f"Branch {n % 31}" for n in range(3000)], "y": RARE})
    assert dataset(frame).profile.columns_used == ["branch"]


def test_a_sparse_date_after_the_case_is_a_leak_and_one_before_it_is_not():
    filled = RNG.random(3000) < np.where(RARE, 0.7, 0.03)
    gap = pd.to_timedelta(RNG.integers(5, 90, 3000), "D")
    frame = BASE.assign(
        t=days(3000), u=(days(3000) + gap).where(filled), v=(days(3000) - gap).where(filled)
    )
    assert dataset(frame).profile.columns_set_aside == {"u": "leak"}


@pytest.mark.parametrize("cell", ["gift card", None])
def test_a_small_certain_value_is_hidden_and_its_column_stays(cell):
    few = RARE & (RARE.cumsum() <= 25)
    frame = BASE.assign(kind=BASE.kind.mask(few, cell))
    loaded = dataset(frame)
    assert loaded.profile.columns_set_aside == {}
    assert set(loaded.features.codes[few, 0]) <= set(loaded.features.codes[~few, 0])
    assert len(set(dataset(frame, keep="kind").features.codes[few, 0])) == 1


def test_the_summary_gives_the_saving_without_a_column_that_carries_it():
    frame = table(4000, strength=0.5, offset=-2.7)
    frame["late"] = frame.y * 2.2 + np.random.default_rng(1).normal(size=4000)
    frame["late_in_cents"] = (100 * frame.late).round()
    results = analysed(frame, **COSTS)
    dropped = analysed(frame, drop=["late", "late_in_cents"], **COSTS).decision.savings.value
    [finding] = [each for each in results.findings if each.code == "one_column_dominates"]
    assert sorted(finding.columns) == ["late", "late_in_cents"]
    assert finding.figures["savings"] == pytest.approx(dropped, abs=0.04)
    texts = pages(results)
    assert "our model would save about" in texts["index"]
    assert "Good to know A column could still be filled in after the event" in texts["trust"]
    even = frame.assign(
        late=frame.y * 1.5 + NOISE[np.arange(4000) % 3000], late_in_cents=frame.late - frame.y * 0.7
    )
    assert "one_column_dominates" not in codes(analysed(even, **COSTS))


@pytest.mark.parametrize(("columns", "share", "digits"), [(8, 0.3, 3), (2, 1, 9), (25, 0.1, 4)])
def test_rows_that_smote_invented_are_refused(columns, share, digits):
    rng = np.random.default_rng(columns)
    real = pd.DataFrame(rng.normal(size=(2000, columns))).add_prefix("x")
    y = (rng.random(2000) < 0.05) * 1
    rows, labels = SMOTE(sampling_strategy=share, random_state=0).fit_resample(real, y)
    with pytest.raises(InputError, match="SMOTE"):
        dataset(rows.round(digits).assign(y=labels))
    assert dataset(real.round(digits).assign(y=y)).profile.rows == 2000
    assert dataset(rows.assign(y=labels), no_copies=True).profile.rows == len(rows)


def test_real_rows_on_one_line_are_not_invented():
    balance = RNG.lognormal(5, 1, 3000).round(2)
    frame = pd.DataFrame({"balance": balance, "amount": np.where(RARE, balance, BASE.b), "y": RARE})
    assert dataset(frame).profile.rows == 3000


@pytest.mark.parametrize("seed", range(3))
def test_sparse_rows_on_a_grid_are_not_invented(seed):
    rng = np.random.default_rng(seed)
    trips = {"miles": rng.lognormal(1, 1, 7000).round(2), "hour": rng.integers(24, size=7000)}
    assert dataset(pd.DataFrame(trips | {"y": rng.random(7000) < 0.04})).profile.rows == 7000


def test_a_few_blank_costs_take_the_median_and_many_are_refused():
    options = {"cost_miss": "b", "cost_false_alarm": 1}
    loaded = dataset(BASE.assign(b=BASE.b.mask(BASE.index < 9)), **options)
    assert loaded.costs.blanks == {"b": 9}
    assert set(loaded.cases.amounts[0][:9]) == {BASE.b[9:].median()}
    with pytest.raises(InputError, match="at most 5%"):
        dataset(BASE.assign(b=BASE.b.mask(BASE.index < 300)), **options)


@pytest.mark.parametrize("digits", [0, 1])
def test_invented_rows_that_were_rounded(digits):
    rng = np.random.default_rng(0)
    real = pd.DataFrame(rng.normal(50, 10, (1500, 6)).round(digits)).add_prefix("m")
    y = (rng.random(1500) < 0.05).astype(int)
    rows, labels = SMOTE(sampling_strategy=0.4, random_state=0).fit_resample(real, y)
    assert dataset(real.assign(y=y)).profile.rows == 1500
    with pytest.raises(InputError, match="SMOTE"):
        dataset(rows.round(digits).assign(y=labels))


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [("EUR", "JPY", False), ("$", "€", False), ("EUR", "€", True), ("TRY", "₺", True)],
)
def test_amounts_must_be_in_one_currency(one, other, same):
    frame = table(500)
    frame["fee"] = [f"{b} {other if n % 10 == 0 else one}" for n, b in enumerate(frame.b)]
    if same:
        assert dataset(frame).columns["fee"].values == pytest.approx(frame.b)
    else:
        with pytest.raises(InputError, match="one currency"):
            dataset(frame)
