import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from imbalance_report import InputError
from imbalance_report.dataset.new_rows import NewRowReader
from imbalance_report.settings import Reading
from imbalance_report.tables.columns import learn_columns
from imbalance_report.tables.table import Table
from support import dataset, days, table

NAN = float("nan")


def column(cells, beside=None, **reading):
    frame = pd.DataFrame({"x": cells} | ({"other": beside} if beside else {}))
    return learn_columns(Table("t", frame), frame.columns, Reading.parse(reading))["x"]


def dates(cells, **options):
    found = column(cells, **options)
    assert found.type.kind == "date"
    return [str(moment) for moment in pd.to_datetime(found.values, unit="s")]


@pytest.mark.parametrize("odd", ["?", "N/A", "#DIV/0!", "inf", "-Infinity", "pending", "NULL"])
def test_odd_cells_leave_a_column_numeric_and_are_counted(odd):
    found = column(["1.5", "2", odd, "", " ", "4", "5", "6"])
    assert (found.type.kind, found.unreadable) == ("number", 1)
    np.testing.assert_array_equal(found.values, [1.5, 2, NAN, NAN, NAN, 4, 5, 6])


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1.234,5", 1234.5),
        ("1,234.5", 1234.5),
        ("1 234,5", 1234.5),
        ("1\u202f234\u202f567,5", 1234567.5),
        ("1'234.5", 1234.5),
        ("1,23,456.5", 123456.5),
        ("1.234.567", 1234567),
        ("€12", 12),
        ("12,50 €", 12.5),
        ("-$1,200.00", -1200),
        ("EUR 12", 12),
        ("12%", 0.12),
        ("%12,5", 0.125),
        ("(12.5)", -12.5),
        ("12,5-", -12.5),
        ("−3", -3),
        ("1,5E+03", 1500),
        ("0,125", 0.125),
        ("<0.01", 0.01),
        ("1:23:45", 5025),
    ],
)
def test_numbers_as_people_write_them(text, value):
    assert column([text, "7"]).values.tolist() == [value, 7]


@pytest.mark.parametrize(("text", "mark"), [("1,234", ","), ("1.234", ".")])
def test_where_both_readings_fit_the_user_or_the_file_decides(text, mark):
    other = ",."[mark == ","]
    with pytest.raises(InputError, match="--decimal"):
        column([text, "950"])
    assert column([text, "950"], decimal=mark).values[0] == 1.234
    assert column([text, "950"], decimal=other).values[0] == 1234
    assert column([text, "950"], beside=[f"2{other}5", "3"]).values[0] == 1234


def test_mixed_decimal_marks_are_refused():
    with pytest.raises(InputError, match="mixes decimal points"):
        column(["1.5", "2.5", "3,5", "4,5"])


def test_a_workbook_column_of_true_numbers_and_text():
    assert column([1.234, "2,5", 3]).values.tolist() == [1.234, 2.5, 3]


@given(st.lists(st.integers(-(10**11), 10**11), min_size=1, max_size=8), st.sampled_from(".,"))
def test_any_formatted_amount_reads_back(cents, mark):
    swap = str.maketrans(".,", ",.") if mark == "," else {}
    texts = [f"{each / 100:,.2f}".translate(swap) for each in cents]
    assert column(texts).values.tolist() == [each / 100 for each in cents]


def test_na_and_none_stay_categories():
    found = column(["NA", "EU", "None", "", "eu ", "EU"])
    assert (found.type.labels, found.respelt) == (["EU", "NA", "None"], 1)
    np.testing.assert_array_equal(found.values, [1, 0, 2, NAN, 0, 0])


@pytest.mark.parametrize(
    "text",
    [
        *("2024-03-25", "2024/3/25", "25/03/2024", "3/25/2024", "25.03.24", "25-Mar-2024"),
        *("25-Mar-24", "March 25, 2024", "Monday, March 25, 2024", "25 marzo 2024"),
        *("25 Mart 2024", "25MAR2024", "2024-03-25T00:00:00Z", "2024-03-25 01:00:00+01:00"),
        *("2024-03-25 00:00:00 EST", "25MAR2024:00:00:00", "2024-03-25-00.00.00.000000"),
        *("25-MAR-24 12.00.00.000000 AM", "25 de marzo de 2024", "25 mars 2024", "25 marca 2024"),
        *("3/25/2024 12:00 AM", "25/03/2024 00:00", "2024-03-25 00:00:00 UTC"),
    ],
)
def test_date_spellings(text):
    assert dates([text, text]) == ["2024-03-25 00:00:00"] * 2


@pytest.mark.parametrize("text", ["Mar-2018", "Mar-18", "2018-03", "03/2018", "March 2018"])
def test_month_spellings(text):
    assert dates([text]) == ["2018-03-01 00:00:00"]


def test_one_reading_for_the_whole_column():
    assert dates(["01/02/2024", "13/02/2024 14:30"]) == [
        "2024-02-01 00:00:00",
        "2024-02-13 14:30:00",
    ]
    assert dates(["01/02/2024", "02/13/2024 2:30 PM"])[0] == "2024-01-02 00:00:00"


def test_day_and_month_are_never_guessed():
    with pytest.raises(InputError, match="--date-order"):
        column(["01/02/2024", "03/04/2024"])
    assert dates(["01/02/2024"], date_order="mdy") == ["2024-01-02 00:00:00"]
    assert dates(["01/02/2024"], beside=["30/01/2024"]) == ["2024-02-01 00:00:00"]
    with pytest.raises(InputError, match="day first in 13/01/2024"):
        column(["13/01/2024", "01/13/2024"])


def test_an_ambiguous_date_does_not_matter_once_dropped():
    assert dataset(table(200).assign(when="01/02/2024"), drop="when").profile.rows == 200


def test_useless_columns_are_set_aside_and_listed():
    rng = np.random.default_rng(0)
    frame = table(500).assign(
        nothing="",
        same=7,
        counter=np.arange(500),
        long=[str(10**17 + n) for n in rng.permutation(500)],
    )
    assert dataset(frame).profile.columns_set_aside == {
        "nothing": "empty",
        "same": "constant",
        "counter": "identifier",
        "long": "identifier",
    }


def test_duplicate_and_reserved_names_do_not_clash():
    frame = (
        table(200)
        .assign(c=np.linspace(0, 1, 200))
        .set_axis(["count", "count", "flag", "y", "key"], axis=1)
    )
    assert dataset(frame).profile.columns_used == ["count", "count (2)", "flag", "key"]


class TestNewRows:
    frame = table(300).assign(code=np.resize(["1", "2", "x"], 300))
    reader = NewRowReader.like(dataset(frame), Reading())

    def test_they_take_the_training_types(self):
        new = pd.DataFrame({"code": [2.0], "kind": ["WEST "], "b": ["1,5"], "a": ["?"]})
        features = self.reader.read(new).cases.features
        np.testing.assert_array_equal(features.numbers, [[NAN, 1.5]])
        assert features.codes.tolist() == [[3, 2]]

    def test_an_unseen_level_is_counted(self):
        assert self.reader.read(self.frame.head(3).assign(kind="east")).strange_cells == {"kind": 3}

    def test_another_unit_is_refused_and_a_blank_column_is_named(self):
        with pytest.raises(InputError, match="'b' is typically"):
            self.reader.read(self.frame.assign(b=self.frame.b * 100))
        assert self.reader.read(self.frame.assign(a=None)).unlike_training == ["a"]
        assert self.reader.read(self.frame).unlike_training == []

    @pytest.mark.parametrize(("before", "after"), [(int, bool), (bool, int)])
    def test_yes_and_no_in_another_spelling(self, before, after):
        frame = self.frame.assign(b=(self.frame.b > 60).astype(before))
        reader = NewRowReader.like(dataset(frame), Reading())
        same, respelt = (
            reader.read(each).cases.features for each in (frame, frame.astype({"b": after}))
        )
        assert np.array_equal(same.numbers, respelt.numbers)
        assert np.array_equal(same.codes, respelt.codes)

    @pytest.mark.parametrize(
        ("trained", "new"), [("07", 7), ("07", "7.0"), ("None", None), (None, "NA")]
    )
    def test_what_a_spreadsheet_or_pandas_did_to_a_label_is_undone(self, trained, new):
        frame = self.frame.assign(code=np.resize(np.array(["01", trained, "A1"], object), 300))
        reader, rows = NewRowReader.like(dataset(frame), Reading()), frame[1::3]
        same, changed = (reader.read(each).cases.features for each in (rows, rows.assign(code=new)))
        assert np.array_equal(same.codes, changed.codes)

    def test_a_label_lost_among_true_blanks_is_refused(self):
        frame = self.frame.assign(code=np.resize(["x", "None", ""], 300))
        with pytest.raises(InputError, match="keep_default_na"):
            NewRowReader.like(dataset(frame), Reading()).read(frame.replace("None", ""))

    def test_another_unit_is_refused_in_nine_rows_and_among_zeros_but_one_outlier_scores(self):
        frame = self.frame.assign(a=self.frame.b.where(self.frame.index % 3 == 0, 0))
        reader = NewRowReader.like(dataset(frame), Reading())
        for new in (
            frame.head(9).eval("b = b * 100"),
            frame.head(9).eval("b = b / 1000"),
            frame.eval("a = a * 100"),
        ):
            with pytest.raises(InputError, match="is typically"):
                reader.read(new)
        assert len(reader.read(frame.head(1).eval("b = b * 1000")).cases) == 1

    def test_a_written_unit_must_be_trainings(self):
        frame = self.frame.assign(b=self.frame.b.map("{:.1f} kg".format))
        with pytest.raises(InputError, match="was in kg in training, but is in lb"):
            NewRowReader.like(dataset(frame), Reading()).read(frame.replace("kg", "lb", regex=True))

    def test_one_date_with_the_year_first_is_read_as_trainings_were(self):
        frame = self.frame.assign(when=days(300).strftime("%y-%m-%d"))
        loaded = dataset(frame)
        features = NewRowReader.like(loaded, Reading()).read(frame[40:41]).cases.features
        assert features.numbers.tolist() == loaded.features.numbers[40:41].tolist()

    def test_a_missing_column_is_named(self):
        with pytest.raises(InputError, match="lacks 'b'"):
            self.reader.read(self.frame.drop(columns="b"))

    def test_words_where_numbers_were_are_refused(self):
        with pytest.raises(InputError, match="'b' held numbers in training"):
            self.reader.read(self.frame.assign(b=self.frame.kind))


@pytest.mark.parametrize("stored", [20240325, 45376, 1711324800, 1711324800000])
def test_dates_stored_as_numbers_need_a_telling_name(stored):
    frame = pd.DataFrame({"OrderDate": [stored], "salary": [stored]})
    found = learn_columns(Table("t", frame), frame.columns, Reading())
    assert found["OrderDate"].values.tolist() == [pd.Timestamp("2024-03-25").timestamp()]
    assert found["salary"].type.kind == "number"


def test_typography_makes_no_difference():
    assert column(["O'Neil", "O’Neil", "Ｏ'Neil"]).levels == 1
    assert column(["１２.５", "3"]).values.tolist() == [12.5, 3]


@pytest.mark.parametrize(
    "form",
    [
        "{:.2f} zł",
        "NZ${:,.2f}",
        "NOK {:.2f}",
        "{:.1f} kg",
        "{:.0f} months",
        "{:.0f}km",
        "R{:.2f}",
        "{:.1f} m2",
        "{:.1f}°C",
    ],
)
def test_amounts_with_any_currency_or_unit(form):
    assert column([form.format(n) for n in (12, 1500, 3)]).values.tolist() == [12, 1500, 3]


@pytest.mark.parametrize(
    "cells",
    [["C12", "C7"], ["Branch 1", "Branch 2"], ["12B", "7B"], ["5 kg", "7 lb"], ["4th", "5th"]],
)
def test_codes_and_mixed_units_are_not_amounts(cells):
    assert column(cells).type.kind == "category"


@pytest.mark.parametrize(
    "text", ["1 days 02:30:00", "1 day, 2:30:00", "26h 30m", "P1DT2H30M", "1d 2h 30 mins"]
)
def test_durations_are_seconds(text):
    assert column([text, text]).values.tolist() == [95_400] * 2


def test_two_digit_years_first():
    year = pd.date_range("2021-01-01", "2022-12-31")
    for form in "%y-%m-%d", "%d-%m-%y":
        assert dates(list(year.strftime(form))) == [str(day) for day in year]
    with pytest.raises(InputError, match="--date-order ymd"):
        column(["21-03-05", "21-04-06"])
    assert dates(["21-03-05"], date_order="ymd") == ["2021-03-05 00:00:00"]


def test_a_placeholder_date_is_missing():
    assert dates(["2024-03-25", "9999-12-31", "1900-01-01"]) == [
        "2024-03-25 00:00:00",
        "NaT",
        "NaT",
    ]


def test_an_integer_categorical_stays_a_category():
    assert column(pd.Categorical([3, 1, 20])).type.labels == ["1", "20", "3"]


def test_words_that_fill_most_of_a_column_are_not_missing():
    numbers = [str(n) for n in range(30)]
    assert column(numbers + ["low", "high"] * 40).type.kind == "category"
    assert column(numbers + ["pending", "lost"] * 5).type.kind == "number"
