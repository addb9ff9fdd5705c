import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from imbalance_report.validation import splits as folds


@given(st.integers(0, 999), st.integers(2, 300))
def test_shuffled_folds_test_each_row_once_and_split_no_unit(seed, count):
    rng = np.random.default_rng(seed)
    rare, units = rng.random(300) < 0.1, rng.permutation(300) % count
    plan = folds.shuffled_plan(rare, units, seed)
    for repeat in range(2):
        tested = np.concatenate([split.test for split in plan.splits if split.repeat == repeat])
        assert sorted(tested) == list(range(300))
    assert not any(set(units[split.train]) & set(units[split.test]) for split in plan.splits)


def test_folds_are_stratified():
    rare = np.arange(5000) < 53
    plan = folds.shuffled_plan(rare, np.arange(5000), 0)
    assert sorted(rare[split.test].sum() for split in plan.splits) == [10, 10, 11, 11, 11]
    assert [len(split.test) for split in plan.splits] == [1000] * 5


@pytest.mark.parametrize("count", [30, 3000])
def test_timed_folds_learn_from_the_past_of_strangers(count):
    rng = np.random.default_rng(0)
    rare, units, time = rng.random(3000) < 0.1, rng.permutation(3000) % count, rng.random(3000)
    plan = folds.timed_plan(rare, units, time, 0)
    graded = [split for split in plan.splits if plan.graded[split.test].all()]
    assert sum(len(split.test) for split in graded) == plan.graded.sum() == 2100
    for split in graded:
        assert time[split.train].max() < time[split.test].min()
        assert time[plan.teachers(plan.fold[0, split.test[0]])].max() < time[split.test].min()
        assert not set(units[split.train]) & set(units[split.test])


def test_a_large_table_trains_on_all_rare_rows_and_tests_every_row():
    rare = np.arange(200_000) % 100 == 0
    for split in folds.shuffled_plan(rare, np.arange(200_000), 0).splits:
        assert (rare[split.train].sum(), len(split.train), len(split.test)) == (
            1600,
            41_600,
            40_000,
        )
        assert split.kept == 40_000 / 158_400
