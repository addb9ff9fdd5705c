"""What each release stored opens whole, and still makes a report."""

import gzip
import json

import pytest

from imbalance_report.results import Results
from support import STORED, pages

FILES = sorted([*STORED.parent.glob("*/results.json"), *STORED.parent.glob("*/*.json.gz")])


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
