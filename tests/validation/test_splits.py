import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from imbalance_report.validation import splits
from imbalance_report.validation.sample_size import independent_cases


@given(st.integers(0, 999), st.integers(2, 300))
def test_shuffled_folds_test_each_row_once_and_split_no_group(seed, count):
    rng = np.random.default_rng(seed)
    rare, groups = rng.random(300) < 0.1, rng.permutation(300) % count
    cv = splits.shuffled_splits(rare, groups, seed)
    for repeat in range(2):
        tested = np.concatenate([split.test for split in cv.splits if split.repeat == repeat])
        assert sorted(tested) == list(range(300))
    assert not any(set(groups[split.train]) & set(groups[split.test]) for split in cv.splits)


def test_folds_are_stratified():
    rare = np.arange(5000) < 53
    cv = splits.shuffled_splits(rare, np.arange(5000), 0)
    assert sorted(rare[split.test].sum() for split in cv.splits) == [10, 10, 11, 11, 11]
    assert [len(split.test) for split in cv.splits] == [1000] * 5


@pytest.mark.parametrize("count", [30, 3000])
def test_timed_folds_learn_from_the_past_of_other_groups(count):
    rng = np.random.default_rng(0)
    rare, groups, time = rng.random(3000) < 0.1, rng.permutation(3000) % count, rng.random(3000)
    cv = splits.timed_splits(rare, groups, time, 0)
    graded = [split for split in cv.splits if cv.graded[split.test].all()]
    assert sum(len(split.test) for split in graded) == cv.graded.sum() == 2100
    for split in graded:
        assert time[split.train].max() < time[split.test].min()
        assert time[cv.calibration_rows(cv.fold[0, split.test[0]])].max() < time[split.test].min()
        assert not set(groups[split.train]) & set(groups[split.test])


def test_a_large_table_trains_on_all_rare_rows_and_tests_every_row():
    rare = np.arange(200_000) % 100 == 0
    for split in splits.shuffled_splits(rare, np.arange(200_000), 0).splits:
        assert (rare[split.train].sum(), len(split.train), len(split.test)) == (
            1600,
            41_600,
            40_000,
        )
        assert split.kept == 40_000 / 158_400


class Memoriser:
    """Knows the outcome of every row that it was fitted on, and of no other."""

    def fit(self, rows, rare):
        self.known = dict(zip(rows, rare, strict=True))
        return self

    def predict(self, rows):
        return np.array([self.known.get(row, 0.5) for row in rows])


@pytest.mark.parametrize("timed", [False, True])
def test_no_row_is_scored_by_a_scorer_that_was_fitted_on_it(timed):
    rng, rows = np.random.default_rng(0), np.arange(3000)
    rare = rng.random(3000) < 0.1
    cv = (
        splits.timed_splits(rare, rows, rows * 1.0, 0)
        if timed
        else splits.shuffled_splits(rare, rows, 0)
    )
    assert set(cv.predict(Memoriser(), rows, rare)) == {0.5}


@pytest.mark.parametrize(
    ("groups", "rare", "cases"),
    [
        (np.arange(3000) // 20, np.arange(3000) < 140, 7),
        (np.arange(3000), np.arange(3000) < 140, 140),
        # Twenty hospitals, whose cases have nothing to do with each other.
        (np.arange(3000) // 150, np.arange(3000) % 10 == 0, 300),
    ],
)
def test_rare_rows_count_as_the_cases_that_they_are(groups, rare, cases):
    assert independent_cases(rare, groups, np.arange(3000)) == cases
