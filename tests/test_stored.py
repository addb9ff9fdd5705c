"""What each release stored opens whole, and still makes a report."""

import gzip
import json
import shutil

import pandas as pd
import pytest

import imbalance_report
from imbalance_report.results import Results
from support import STORED, pages

FILES = sorted([*STORED.parent.glob("*/results.json"), *STORED.parent.glob("format-*/*.json.gz")])
MODELS = sorted(STORED.parent.glob("model-*"))


def opened(path, folder):
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    (folder / "results.json").write_bytes(content)
    return json.loads(content), Results.load(folder / "results.json")


def parts(value, path=()):
    if isinstance(value, dict | list):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from parts(each, (*path, key))
    elif path != ("format_version",):
        yield path, value


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_it_opens_whole_and_can_be_saved_again(path, tmp_path):
    stored, results = opened(path, tmp_path)
    assert set(parts(stored)) <= set(parts(results.model_dump(mode="json")))
    results.save(tmp_path / "again.json")
    assert Results.load(tmp_path / "again.json") == results
    bill = results.decision.bill
    assert bill.gain - bill.baseline_gain == pytest.approx(results.decision.saved.value, rel=1e-3)


@pytest.mark.parametrize(
    ("name", "action", "said"),
    [
        ("results.json", "use_model", "Use the model: it would cut the cost of fraud"),
        ("noise.json.gz", "review_everything", "may change if a miss costs less than 146"),
        ("amounts.json.gz", "by_amount", "Go by the amounts at stake"),
        ("audit.json.gz", "use_scores", "In each batch, flag the riskiest 10%"),
        ("scarce.json.gz", "collect_more", "only 20 separate cases"),
        ("trial.json.gz", "trial", "may save about 14%"),
    ],
)
def test_format_1_gains_the_advice_that_its_pages_gave(name, action, said, tmp_path):
    results = opened(STORED / name, tmp_path)[1]
    assert results.advice.action == action
    assert said in pages(results)["index"]


@pytest.mark.parametrize("folder", MODELS, ids=lambda folder: folder.name)
@pytest.mark.parametrize("simple", [False, True])
def test_a_saved_model_gives_the_probabilities_that_it_gave(folder, simple):
    listed = imbalance_report.load(folder).score(folder / "cases.csv", simple=simple)
    expected = pd.read_csv(folder / ("simple.csv" if simple else "scored.csv"))
    found = listed.sort_values("row")[expected.columns].to_numpy()
    assert found == pytest.approx(expected.to_numpy(), abs=1e-6)


@pytest.mark.parametrize("folder", MODELS, ids=lambda folder: folder.name)
def test_a_saved_model_knows_its_rows_and_its_history_goes_on(folder, tmp_path):
    out = shutil.copytree(folder, tmp_path / "report")
    before = imbalance_report.load(out).results
    results = imbalance_report.follow_up(out, out / "cases.csv").results
    assert results.follow_ups[-1].rows_set_aside == {"learned_from": 20}
    assert (results.follow_ups[:-1], results.editions) == (before.follow_ups, before.editions)
    assert "What changed since the edition of" in pages(results)["follow-up"]
    assert "Follow-ups of the edition of" in pages(results)["follow-up"]
