import gc
import logging
import os
import pickle
import random
import signal
import sys
import threading
import warnings
from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd
import pytest
import sklearn
from imblearn.under_sampling import TomekLinks
from sklearn.base import clone, is_classifier
from sklearn.naive_bayes import GaussianNB
from threadpoolctl import threadpool_info

import imbalance_report
from imbalance_report import InputError
from support import COSTS, STORED, table


def global_state():
    return (
        [matplotlib.rcParams[key] for key in ("text.parse_math", "svg.hashsalt", "font.size")],
        list(warnings.filters),
        np.random.get_state()[1].tolist(),
        random.getstate(),
        sklearn.get_config(),
        [pool["num_threads"] for pool in threadpool_info()],
        dict(os.environ),
        Path.cwd(),
        signal.getsignal(signal.SIGINT),
        list(logging.root.handlers),
        gc.get_threshold(),
    )


def test_it_prints_nothing_and_changes_nothing(tmp_path, capfd, own_fits):
    frame = table()
    imbalance_report.build(frame, "y", out=tmp_path / "loads the libraries", jobs=1)
    before = global_state()
    report = imbalance_report.build(frame, "y", out=tmp_path / "out", jobs=1, **COSTS)
    assert global_state() == before
    assert capfd.readouterr() == ("", "")
    pd.testing.assert_frame_equal(frame, table())
    assert imbalance_report.load(tmp_path / "out").results == report.results


def test_the_rule_is_a_scikit_learn_classifier(tmp_path):
    frame, new = table(), table(300, seed=1).drop(columns="y")
    new.to_csv(tmp_path / "new.csv", index=False)
    own = {"models": {"bayes": GaussianNB()}, "samplers": {"tomek": TomekLinks()}}
    report = imbalance_report.build(
        frame, "y", out=tmp_path, apply=tmp_path / "new.csv", **own, **COSTS
    )
    assert [candidate.status for candidate in report.results.candidates] == ["ok"] * 21
    assert "tomek" in (tmp_path / "site" / "tried.html").read_text(encoding="utf-8")
    rule, flags = report.classifier, pd.read_csv(tmp_path / "flags.csv")
    assert is_classifier(rule)
    for same in (
        rule,
        pickle.loads(pickle.dumps(rule)),
        clone(rule).fit(frame.drop(columns="y"), frame.y),
    ):
        assert same.predict(new).tolist() == flags.flag.tolist()
        assert same.predict_proba(new)[:, 1] == pytest.approx(flags.probability, abs=1e-6)


def test_the_python_interface_never_forks(monkeypatch, tmp_path):
    """A fork inherits the locks of a native library's threads, such as LightGBM's, and hangs."""
    monkeypatch.setattr(threading, "active_count", lambda: 1)
    monkeypatch.delitem(sys.modules, "imbalance_report.report.charts.charts", raising=False)
    monkeypatch.setattr(os, "fork", lambda: pytest.fail("forked"), raising=False)
    own = {"models": {"bayes": GaussianNB()}}
    report = imbalance_report.build(table(), "y", out=tmp_path, jobs=2, **own)
    assert report.results == imbalance_report.analyse(table(), "y", jobs=1, **own).results


def test_a_notebook_shows_the_summary():
    report = imbalance_report.load(STORED)
    shown = report._repr_html_()
    assert shown.startswith("<iframe sandbox")
    assert report.headline in shown


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (np.zeros((9, 2)), {}, "DataFrame or a path"),
        (table(), {"out": "x"}, "build"),
        (table(), {"models": {"logistic": GaussianNB()}}, "is taken"),
        (table(), {"samplers": {"x": GaussianNB()}}, "fit_resample"),
    ],
)
def test_bad_arguments(data, options, message):
    with pytest.raises(InputError, match=message):
        imbalance_report.analyse(data, "y", **options)
