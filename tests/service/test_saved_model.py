"""The saved model is the graded rule, as plain data."""

import gzip
import json
import shutil
import subprocess
import sys
from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import logit
from sklearn.linear_model import LogisticRegression

import imbalance_report
from imbalance_report import InputError
from imbalance_report.models.base_models import BaseModels
from imbalance_report.models.estimators import COMPARED, DESIGNS, single_threaded
from imbalance_report.models.export import export
from imbalance_report.models.samplers import STRATEGIES
from imbalance_report.service.final_fit import _fitted
from imbalance_report.settings import Settings
from imbalance_report.validation import fits
from imbalance_report.validation.experiment import Experiment, OwnEstimators
from imbalance_report.validation.predictions import Key
from imbalance_report.validation.splits import Split
from support import COSTS, STORED, dataset, mixed, run, table, true_risk

MODEL = "model.json.gz"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    out = tmp_path_factory.mktemp("saved")
    mixed(300, seed=1).to_csv(out / "new.csv", index=False)
    imbalance_report.build(mixed(), "y", out=out / "report", apply=out / "new.csv", jobs=1, **COSTS)
    return out / "report"


@settings(max_examples=6)
@given(
    st.integers(0, 99), st.sets(st.sampled_from(["a", "kind", "shop", "member", "b"]), max_size=4)
)
def test_plain_arrays_predict_what_scikit_learn_does_and_contributions_add_up(seed, dropped):
    data = dataset(mixed(900, seed).drop(columns=["note", "day", "case", *dropped]))
    # Some shops are seen only in the test.
    train, test, rare = data.features[:150], data.features[150:], data.rare[:150]
    with single_threaded():
        models = BaseModels(seed, {}).fit(train, rare, np.arange(150), 1)
        expected = models.predict(test)
    taught, asked = map(models.engineer.transform, (train, test))
    for name, estimator in models.estimators.items():
        member, rows = (
            export(estimator, DESIGNS[name], taught.select(DESIGNS[name])),
            asked.select(DESIGNS[name]),
        )
        assert member.predict(rows) == pytest.approx(expected[name], abs=2e-6)
        assert len(models.engineer.sources(member.design)) == rows.shape[1]
        clear = (expected[name] > 0.002) & (expected[name] < 0.998)
        left = logit(member.predict(rows)[clear]) - member.contributions(rows).sum(1)[clear]
        assert np.ptp(left) < 1e-3


@pytest.mark.parametrize("strategy", ["none", *STRATEGIES])
@pytest.mark.parametrize("model", COMPARED)
def test_any_candidate_can_take_the_blends_place(model, strategy):
    data, rows = dataset(mixed(900).drop(columns=["note", "day"])), np.arange(900)
    experiment = Experiment.design(data, Settings.parse({"target": "y"}), OwnEstimators())
    fit = fits.untreated if strategy == "none" else partial(fits.treated, strategy)
    with single_threaded():
        key, graded = Key("candidate", model, strategy), fit(experiment, Split(rows, rows, 1, 1.0))
    saved = _fitted(experiment, {model: 1}, key).predict(data.cases)
    assert saved[model] == pytest.approx(graded[key], abs=2e-6)


def test_each_column_of_a_design_moves_only_with_its_sources():
    frame = mixed().drop(columns=["note", "day"]).assign(c=lambda t: t.b * (1 + t.a / 9))
    data = dataset(frame)
    engineer = BaseModels(0, {}, []).fit(data.features, data.rare, np.arange(2000), 1).engineer
    before, count = engineer.transform(data.features), data.features.numbers.shape[1]
    for feature in range(count + data.features.codes.shape[1]):
        changed = data.features[np.arange(2000)]
        column = (
            changed.numbers[:, feature] if feature < count else changed.codes[:, feature - count]
        )
        column[:] = column[::-1]
        for design in DESIGNS.values():
            moved = (engineer.transform(changed).select(design) != before.select(design)).any(0)
            assert moved.tolist() == (engineer.sources(design) == feature).any(1).tolist()


def test_apply_score_and_the_classifier_agree_after_a_move(folder, tmp_path):
    moved, new = shutil.copytree(folder, tmp_path / "elsewhere"), folder.parent / "new.csv"
    flags, report = pd.read_csv(folder / "flags.csv"), imbalance_report.load(moved)
    assert run("score", moved, new, "--out", tmp_path / "list.csv").returncode == 0
    listed = pd.read_csv(tmp_path / "list.csv").sort_values("row", ignore_index=True)
    pd.testing.assert_frame_equal(listed[flags.columns], flags)
    assert report.classifier.predict(pd.read_csv(new)).tolist() == flags.flag.tolist()
    assert report.classifier.predict_proba(pd.read_csv(new))[:, 1] == pytest.approx(
        flags.probability, abs=1e-9
    )


def test_scoring_needs_no_scikit_learn(folder):
    script = (
        "import sys, imbalance_report; sys.modules['sklearn'] = None; "
        "print(len(imbalance_report.load(sys.argv[1]).score(sys.argv[2])))"
    )
    command = [sys.executable, "-c", script, folder, folder.parent / "new.csv"]
    assert subprocess.run(command, capture_output=True, text=True).stdout == "300\n"


def test_it_holds_no_row_and_git_ignores_it(folder):
    stored = gzip.decompress((folder / MODEL).read_bytes()).decode()
    assert "zq" not in "".join(_texts(json.loads(stored)))
    assert f"/{MODEL}" in (folder / ".gitignore").read_text().split()
    assert not list((folder / "site").rglob("model*"))


def _texts(stored):
    if isinstance(stored, dict | list):
        for key, each in stored.items() if isinstance(stored, dict) else enumerate(stored):
            assert key != "shape" or 2000 not in each
            yield from () if key in ("base64", "digests") else _texts(each)
    elif isinstance(stored, str):
        assert not stored.startswith("case-")
        yield stored


def repacked(change):
    return lambda content: gzip.compress(
        json.dumps(change(json.loads(gzip.decompress(content)))).encode()
    )


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (lambda content: content[:-9], "damaged or cut"),
        (lambda content: b"", "damaged or cut"),
        (
            lambda content: content[:5000] + bytes([content[5000] ^ 1]) + content[5001:],
            "damaged or cut",
        ),
        (lambda content: b"cos\nsystem\n(S'true'\ntR.", "damaged or cut"),
        (repacked(lambda stored: stored | {"rule": {}}), "damaged or cut"),
        (repacked(lambda stored: {"format_version": 99}), "newer release"),
        (repacked(lambda stored: stored | {"stamp": "other"}), "another build"),
    ],
)
def test_a_bad_file_gets_a_clear_error(folder, tmp_path, damage, said):
    shutil.copy(folder / "results.json", tmp_path)
    (tmp_path / MODEL).write_bytes(damage((folder / MODEL).read_bytes()))
    with pytest.raises(InputError, match=said):
        imbalance_report.load(tmp_path).score(mixed(5))


def test_a_build_mends_a_damaged_file_and_new_costs_reuse_the_members(
    folder, tmp_path, monkeypatch
):
    out = shutil.copytree(folder, tmp_path / "report")
    with monkeypatch.context() as patch:
        patch.setattr(BaseModels, "fit", lambda *_: pytest.fail("fitted again"))
        dearer = imbalance_report.build(
            mixed(), "y", out=out, jobs=1, cost_miss=300, cost_false_alarm=10
        )
    new, before = mixed(300, seed=1), imbalance_report.load(folder).classifier
    assert (dearer.classifier.predict_proba(new) == before.predict_proba(new)).all()
    assert imbalance_report.load(out).classifier.predict(new).sum() > before.predict(new).sum()
    (out / MODEL).write_bytes(b"cut")
    imbalance_report.build(mixed(), "y", out=out, jobs=1, **COSTS)
    assert (out / MODEL).read_bytes() == (folder / MODEL).read_bytes()


def test_render_keeps_it_and_save_carries_it(folder, tmp_path):
    imbalance_report.load(folder).save(tmp_path, lang="it")
    assert run("render", tmp_path, "--title", "New").returncode == 0
    assert len(imbalance_report.load(tmp_path).score(mixed(5))) == 5
    imbalance_report.load(STORED).save(tmp_path)
    with pytest.raises(InputError, match="holds no saved model"):
        imbalance_report.load(tmp_path).score(mixed(5))


def test_with_an_own_estimator_nothing_is_saved_and_the_message_says_why(folder, tmp_path):
    out = shutil.copytree(folder, tmp_path / "report")
    report = imbalance_report.build(
        table(), "y", out=out, models={"mine": LogisticRegression()}, jobs=1, **COSTS
    )
    assert not (out / MODEL).exists()
    assert len(report.score(table(5))) == 5
    with pytest.raises(InputError, match="your own 'mine', which is code"):
        imbalance_report.load(out).score(table(5))


@pytest.mark.parametrize(
    "options",
    [
        {"min_recall": 0.8},
        {"cost_miss": "b", "cost_false_alarm": 8, "capacity": 0.05},
        {"current": "now", "scores_cutoff": 0.2, **COSTS},
        {"cost_miss": 5, "cost_false_alarm": 100},
    ],
)
def test_every_scorer_and_policy_survives_saving(options, tmp_path):
    frame = (
        table()
        .assign(s=true_risk(table()), now=true_risk(table()) > 0.09)
        .drop(columns=["a", "kind"])
    )
    report = imbalance_report.build(frame, "y", out=tmp_path, scores="s", jobs=1, **options)
    pd.testing.assert_frame_equal(imbalance_report.load(tmp_path).score(frame), report.score(frame))
