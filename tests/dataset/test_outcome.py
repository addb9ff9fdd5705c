import numpy as np
import pytest

from imbalance_report import InputError
from support import dataset, table

BASE = table(400)


def labelled(rare, common):
    return BASE.assign(y=[rare if y else common for y in BASE.y])


@pytest.mark.parametrize(
    ("rare", "common", "positive", "label"),
    [
        ("bad", "good", None, "bad"),
        (True, False, None, "True"),
        (True, False, 1, "True"),
        (1, -1, None, "1"),
        ("1.0", "0.0", 1, "1.0"),
        (1.0, 0.0, "1", "1"),
        ("'1'", "'-1'", 1, "'1'"),
        (0, 1, None, "0"),
        ("Fault", "None", None, "Fault"),
    ],
)
def test_any_labels_give_the_same_rare_rows(rare, common, positive, label):
    loaded = dataset(labelled(rare, common), positive=positive)
    assert loaded.profile.positive_label == label
    assert loaded.rare.tolist() == BASE.y.astype(bool).tolist()


def test_stray_spaces_and_case_are_one_label():
    frame = labelled("Yes", "No")
    frame.loc[::7, "y"] = " " + frame.y[::7].str.upper() + " "
    profile = dataset(frame).profile
    assert (profile.positive_label, profile.positives) == ("Yes", BASE.y.sum())


def test_rows_without_an_outcome_are_counted_and_not_taken_as_negatives():
    frame = labelled("yes", "no")
    frame.loc[:4, "y"] = ["", None, "?", "N/A", " "]
    profile = dataset(frame).profile
    assert (profile.rows, profile.rows_read) == (395, 400)
    assert profile.rows_set_aside == {"no_outcome": 5}


def test_only_the_rare_rows_are_marked():
    with pytest.raises(InputError, match=r"leaves .* blank.*--blank-means-no"):
        dataset(labelled("x", ""))
    profile = dataset(labelled("x", ""), blank_means_no=True).profile
    assert (profile.rows, profile.positives) == (400, BASE.y.sum())


def test_more_than_two_labels_are_listed_with_counts():
    frame = BASE.assign(y=np.repeat(["ok", "late", "lost"], [300, 70, 30]))
    with pytest.raises(InputError, match=r"'ok' \(300\), 'late' \(70\), 'lost' \(30\).*--positive"):
        dataset(frame)
    profile = dataset(frame, positive="lost").profile
    assert (profile.positives, profile.other_labels) == (30, ["ok", "late"])


@pytest.mark.parametrize(
    ("frame", "settings", "message"),
    [
        (BASE.assign(y="no"), {}, "one label only, 'no'"),
        (BASE.assign(y=BASE.b), {}, "is continuous"),
        (BASE, {"target": "knid"}, "Did you mean 'kind'"),
        (labelled("fraud", "ok"), {"positive": "fruad"}, "Did you mean 'fraud'"),
        (BASE, {"drop": "y"}, "names the target"),
        (BASE[["y"]], {}, "no column to predict from"),
        (BASE.set_axis(["a", "b", "y", "y"], axis=1), {}, "Two different columns"),
    ],
)
def test_a_bad_target_is_explained(frame, settings, message):
    with pytest.raises(InputError, match=message):
        dataset(frame, **settings)


@pytest.mark.parametrize(
    ("rare", "band"), [(500, "balanced"), (100, "mild"), (50, "imbalanced"), (9, "severe")]
)
def test_bands(rare, band):
    assert dataset(table(1000).assign(y=np.arange(1000) < rare)).profile.band == band


@pytest.mark.parametrize(("yes", "no"), [("Yes", "No"), (1, 0), (True, False), (1, -1)])
def test_between_even_labels_the_affirmative_one_is_the_event(yes, no):
    frame = BASE.assign(y=[yes if n < 220 else no for n in range(400)])
    assert dataset(frame).profile.positives == 220


@pytest.mark.parametrize("labels", [("case", "control"), (1, 2)])
def test_between_even_labels_with_no_affirmative_one_it_asks(labels):
    with pytest.raises(InputError, match=r"too even.*--positive"):
        dataset(BASE.assign(y=np.repeat(labels, [160, 240])))


@pytest.mark.parametrize(
    ("label", "given"), [("unkn", ()), ("Not inspected", ()), ("open", "Open")]
)
def test_labels_that_mean_not_known_are_set_aside(label, given):
    frame = BASE.assign(y=np.repeat(["fraud", "ok", label], [20, 80, 300]))
    profile = dataset(frame, unknown=given).profile
    assert (profile.positives, profile.rows, profile.rows_set_aside) == (
        20,
        100,
        {"no_outcome": 300},
    )
    assert dataset(frame, unknown="", positive="fraud").profile.rows == 400


def test_not_known_as_the_only_other_label_is_not_taken_for_no():
    with pytest.raises(InputError, match='--unknown ""'):
        dataset(labelled("fraud", "unknown"))
