"""Small tables, and short ways to run the product on them."""

import html
import re
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import numpy as np
import pandas as pd
from click.testing import CliRunner

import imbalance_report
from imbalance_report.cli.commands import commands
from imbalance_report.dataset.dataset import load
from imbalance_report.evaluation.analysis import analyse
from imbalance_report.report.site.pages import render_pages
from imbalance_report.report.site.single_file import single_file
from imbalance_report.settings import Settings, Wording
from imbalance_report.validation.executor import Executor
from imbalance_report.validation.experiment import OwnEstimators

ROOT = Path(__file__).parents[1]
STORED = ROOT / "tests" / "stored" / "format-1"
PROGRAM = [sys.executable, "-m", "imbalance_report"]
# The command line as it runs on macOS and Windows: a second thread rules out forking.
UNFORKED = [
    sys.executable,
    "-c",
    "import threading; threading.Thread(target=threading.Event().wait, daemon=True).start(); "
    "from imbalance_report.cli.commands import main; main()",
]
COSTS = {"cost_miss": 100, "cost_false_alarm": 10}


def table(rows=2000, strength=1.5, offset=-3.6, seed=0):
    """About 8% rare. `a` and `kind` carry the signal, and `b` is noise."""
    rng = np.random.default_rng(seed)
    a, kind = rng.normal(size=rows), rng.choice(["north", "south", "west"], rows)
    risk = 1 / (1 + np.exp(-(offset + strength * (a + 0.6 * (kind == "west")))))
    return pd.DataFrame(
        {
            "a": a.round(4),
            "b": rng.gamma(2, 40, rows).round(2),
            "kind": kind,
            "y": (rng.random(rows) < risk).astype(int),
        }
    )


def notes(rows=2000, telling=0.2, seed=0):
    """Twelve invented words a row. Ten of them are far commoner where the outcome is."""
    rng = np.random.default_rng(seed)
    letters = list("abcdefghijklmnoprstu")
    plain = np.array([f"zq{one}{other}word" for one in letters for other in letters])
    risky = np.array([f"zqrisky{letter}" for letter in letters[:10]])
    rare = rng.random(rows) < 0.08
    tells = rng.random((rows, 12)) < np.where(rare, telling, telling / 15)[:, None]
    words = np.where(tells, rng.choice(risky, (rows, 12)), rng.choice(plain, (rows, 12)))
    return pd.DataFrame({"note": [" ".join(each) for each in words], "y": rare.astype(int)})


def wide(rows=4000, seed=0, offset=-4.2, moved=0):
    """About 8% rare, from a sum of six columns, which no simple rule can match."""
    rng = np.random.default_rng(seed)
    columns = rng.normal(size=(rows, 6)).round(4) + np.eye(6)[0] * moved
    rare = rng.logistic(size=rows) < columns @ [1.3, 1, 0.9, 0.8, 0.8, 0.8] + offset
    return pd.DataFrame(columns).add_prefix("n").assign(y=rare.astype(int))


def mixed(rows=2000, seed=0):
    """Every kind of column: an ID, a time, blanks, a yes/no, many levels and free text."""
    frame, rng = table(rows, seed=seed), np.random.default_rng(seed + 50)
    return frame.assign(
        case=[f"case-{seed}-{number}" for number in range(rows)],
        day=days(rows) + pd.Timedelta(days=360 * seed),
        a=frame.a.mask(rng.random(rows) < 0.05),
        member=rng.integers(2, size=rows),
        shop=[f"shop {number}" for number in rng.zipf(1.5, rows) % 45],
        note=notes(rows, seed=seed).note
        + np.where(frame.y * rng.random(rows) > 0.7, " zqriskya", ""),
    )


def days(rows):
    return pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(rows) * 360 // rows, unit="D")


def dataset(source, target="y", **settings):
    return load(source, Settings.parse({"target": target} | settings))


def analysed(frame, target="y", **settings):
    return imbalance_report.analyse(frame, target, **{"jobs": 1} | settings).results


def analysis(frame, **settings):
    """With the contest behind the results."""
    chosen = Settings.parse({"target": "y"} | settings)
    return analyse(load(frame, chosen), chosen, OwnEstimators(), Executor(1))


def noise(rows=2000, offset=-2.9, seed=3):
    return table(rows, strength=0, offset=offset, seed=seed)


def true_risk(frame, offset=-3.6):
    return 1 / (1 + np.exp(-offset - 1.5 * (frame.a + 0.6 * (frame.kind == "west"))))


def audited(frame, scores, **settings):
    """Outcomes and scores alone need no fitting, so this is the quick way to any results."""
    return analysed(frame.drop(columns=["a", "b", "kind"]).assign(s=scores), scores="s", **settings)


def pages(results, **wording):
    """Each page's visible text, with a table's cells between bars."""
    results = results.model_copy(update={"wording": Wording.parse(wording, results.wording)})
    single = single_file(results, render_pages(results, None), None)
    texts = {}
    for part in single.split('<section class="page" id="')[1:]:
        name, _, text = part.partition('">')
        text = re.sub(r"(?s)<(script|svg|nav).*?</\1>", " ", text)
        text = re.sub(r"<[^>]+>", " ", re.sub(r"</t[dh]>|<small>", " | ", text))
        texts[name] = " ".join(html.unescape(text).split())
    return texts


def codes(results):
    return {finding.code for finding in results.findings}


def run(*arguments, program=PROGRAM, **options):
    command = [*program, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=200, **options)


def invoke(*arguments, cwd, **options):
    """What a command that must succeed prints. In this process it is quicker, and shares fits."""
    with chdir(cwd):
        done = CliRunner().invoke(
            commands, [*map(str, arguments)], catch_exceptions=False, **options
        )
    assert done.exit_code == 0, done.output
    return done.stdout


def public_contents(folder):
    """Without the saved model, which git ignores and nothing publishes."""
    return {name: each for name, each in contents(folder).items() if name != "model.json.gz"}


def contents(folder):
    """Every file of a report but the work files."""
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and ".imbalance-report" not in path.parts
    }
