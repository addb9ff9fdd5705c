"""The manual's `sh`, `python`, `toml` and `jinja` examples run, and it names what exists."""

import re
import shlex
import subprocess
import webbrowser
from functools import partial

import numpy as np
import pytest

import imbalance_report
from imbalance_report.dataset.demo import card_payments, later_months
from imbalance_report.report.text.findings import FINDINGS
from imbalance_report.settings import Settings
from support import ROOT, STORED, invoke, notes, run, table

PAGES = {
    path.name: (path, path.read_text(encoding="utf-8"))
    for path in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
}
BLOCK = re.compile(r"```(sh|python|toml|jinja)\n(.*?)```", re.DOTALL)


def own_tables(payments, folder):
    """Those that the worked examples ask the reader to bring."""
    alerts = {
        "flagged": payments.amount > 150,
        "acme": payments.amount,
        "bolt": payments.km_from_home,
    }
    payments.assign(**alerts).to_csv(folder / "alerts.csv", index=False)
    texts = notes(1000)
    states = np.array(["active", "cancelled", "lapsed"])[texts.pop("y") * (1 + texts.index % 2)]
    texts.assign(state=states).to_csv(folder / "customers.csv", index=False)
    patients = table(1000).rename(columns={"y": "disease"})
    patients.assign(referred=patients.a > 0).to_csv(folder / "patients.csv", index=False)


@pytest.mark.parametrize("name", sorted(n for n, (_, text) in PAGES.items() if BLOCK.search(text)))
def test_the_examples_run(name, tmp_path, monkeypatch):
    payments = card_payments(8000)
    payments.to_csv(tmp_path / "payments.csv", index=False)
    payments.drop(columns="status").head(50).to_csv(tmp_path / "new.csv", index=False)
    payments[["status"]].assign(vendor=payments.amount).to_csv(tmp_path / "scored.csv", index=False)
    card_payments(3000, seed=1).to_csv(tmp_path / "march.csv", index=False)
    own_tables(payments, tmp_path)
    for command in "init", "init --bare remote.git", "remote add origin remote.git":
        subprocess.run(["git", *command.split()], cwd=tmp_path, check=True, capture_output=True)
    if name == "publishing.md":
        imbalance_report.load(STORED).save(tmp_path / "reports" / "payments")

    monkeypatch.setattr(webbrowser, "open", print)
    monkeypatch.chdir(tmp_path)
    command = partial(invoke, cwd=tmp_path, input="y\n")
    blocks = BLOCK.findall(PAGES[name][1])
    for kind, code in blocks:
        if kind == "toml":
            (tmp_path / "cards.toml").write_text(code)
        elif kind == "jinja":
            (tmp_path / "index.md.j2").write_text(code)
            command("render", "reports/cards", "--templates", ".")
        elif kind == "sh":
            for program, *arguments in map(shlex.split, code.splitlines()):
                assert program == "imbalance-report"
                command(*arguments)
    exec("".join(code for kind, code in blocks if kind == "python"), {})


def test_the_demo_writes_its_table_but_never_over_a_file(tmp_path):
    assert run("demo", "--table", "payments.csv", cwd=tmp_path).returncode == 0
    assert (tmp_path / "payments.csv").read_text().count("\n") == 24_001
    assert run("demo", "--table", "payments.csv", cwd=tmp_path).returncode == 2


def test_the_demos_later_months_are_other_payments():
    ids = [each.payment_id for each in (card_payments(500), *later_months(500).values())]
    assert len(np.unique(ids)) == 2000


@pytest.mark.parametrize("name", sorted(PAGES))
def test_links_lead_somewhere(name):
    path, text = PAGES[name]
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", text):
        target = path.parent / file if file else path
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_every_setting_is_listed_and_every_listed_check_exists():
    assert [n for n in Settings.model_fields if f"`{n}`" not in PAGES["settings.md"][1]] == []
    checks = PAGES["reading.md"][1].partition("| Code |")[2]
    assert set(re.findall(r"`(\w+)`", checks)) <= set(FINDINGS)
