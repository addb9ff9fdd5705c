"""The built files, and rendering from stored results."""

import html
import re
import shlex
import shutil
import subprocess
import sys

import numpy as np
import pytest

import imbalance_report
from imbalance_report import InputError
from imbalance_report.report.site import downloads
from imbalance_report.results import Results
from support import COSTS, ROOT, STORED, contents, invoke, public_contents, run, table


def text_of(page):
    return html.unescape(page.read_text(encoding="utf-8"))


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(STORED, tmp_path / "stored")


@pytest.mark.parametrize(
    ("content", "message"), [('{"format_version": 99}', "newer"), ("{", "damaged")]
)
def test_unreadable_results_are_explained(tmp_path, content, message):
    (tmp_path / "results.json").write_text(content)
    with pytest.raises(InputError, match=message):
        imbalance_report.load(tmp_path)


def test_render_needs_only_the_results_and_keeps_the_figures(stored):
    before = Results.load(stored / "results.json")
    assert run("render", stored, "--lang", "it", "--event-name", "truffa").returncode == 0
    assert "casi di truffa" in text_of(stored / "site" / "index.html")
    after = Results.load(stored / "results.json")
    assert after.model_copy(update={"wording": before.wording}) == before
    first = contents(stored)
    assert run("render", stored).returncode == 0
    assert contents(stored) == first
    assert sum(len(content) for name, content in first.items() if name.startswith("site/")) < 2e6
    assert len(first["site/report.html"]) < 1e6


def test_a_template_a_logo_a_colour_and_a_note(tmp_path):
    (tmp_path / "data.md.j2").write_text(
        '{% include "default/data.md.j2" %}\n\nAsk {{ data.target }}.'
    )
    logo = ROOT / "site_src" / "assets" / "mark.svg"
    style = {"templates": tmp_path, "logo": logo, "colour": "#ffcc00", "note": "Seen by Risk."}
    first = imbalance_report.load(STORED).save(tmp_path / "out", **style)
    assert "Seen by Risk." in text_of(first)
    assert 'src="assets/logo.svg"' in text_of(first)
    assert "--brand: #ffcc00; --on-brand: #000" in text_of(first.parent / "assets" / "report.css")
    assert "Ask status." in text_of(first.parent / "data.html")
    assert "data:image/svg+xml;base64" in text_of(first.parent / "report.html")


@pytest.mark.parametrize(
    ("name", "template", "message"),
    [
        ("index.md.j2", "{% if %}", "line 1 of index.md.j2"),
        ("index.md.j2", "{{ decison.cost }}", "decison"),
        ("index.md.j2", "[a](nowhere.md)", "Check their links"),
        ("indx.md.j2", "", "Did you mean 'index.md.j2'"),
    ],
)
def test_a_faulty_template_is_explained(tmp_path, name, template, message):
    (tmp_path / name).write_text(template)
    with pytest.raises(InputError, match=message):
        imbalance_report.load(STORED).save(tmp_path / "out", templates=tmp_path)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("builder", ["mkdocs", "zensical"])
def test_the_output_folder_is_a_project_of_its_own(stored, builder):
    imbalance_report.load(stored).save(stored / "out")
    shutil.rmtree(stored / "out" / "site")
    subprocess.run(
        [sys.executable, "-m", builder, "build", "--strict"], cwd=stored / "out", check=True
    )
    assert "Use the model" in text_of(stored / "out" / "site" / "index.html")
    if builder == "mkdocs":
        imbalance_report.load(stored).save(stored / "out")


def test_the_root_builds_strictly(tmp_path):
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", tmp_path]
    subprocess.run(command, cwd=ROOT, check=True)
    assert (tmp_path / "assets" / "report.css").is_file()


def test_nothing_private_is_published(tmp_path):
    rng = np.random.default_rng(0)
    frame = table(3000)
    person = rng.integers(100, size=3000)
    frame = frame.assign(
        ref=[f"SECRET{n:05d}" for n in range(3000)],
        contact=[f"secret{n}@example.org" for n in person],
        handler=[f"secret.{n}@example.org" for n in frame.a.round().astype(int)],
        remark=[f"a secret remark about case {n} in prose" for n in range(3000)],
        fee=frame.b + 1,
    )
    frame.loc[:8, "kind"] = "SecretVillage"
    frame.loc[frame.y.idxmax(), "b"] = 987654321
    frame.loc[frame.index[frame.y == 0][:3], "y"] = 777333
    source = tmp_path / "secret-folder" / "t.csv"
    source.parent.mkdir()
    frame.drop(columns="a").to_csv(source, index=False)
    options = {"positive": 1, "segment": ["kind", "b"], "cost_miss": "fee", "cost_false_alarm": 5}
    report = imbalance_report.build(source, "y", out=tmp_path / "out", apply=source, **options)
    assert report.results.drivers[0].column == "handler"
    published = public_contents(tmp_path / "out")
    assert b"SECRET00001" in published.pop("flags.csv")
    for name, content in published.items():
        if "/javascripts/" not in name:
            plain = html.unescape(content.decode()).replace(",", "")
            assert not re.search(r"(?i)secret|\b987654321\b|\b777333\b", plain), name


def test_the_printed_command_gives_the_same_pages(tmp_path):
    table().rename(columns={"b": "it's $b"}).to_csv(tmp_path / "my table.csv", index=False)
    options = COSTS | {
        "cost_catch": 1.125,
        "drop": "it's $b",
        "capacity": "15%",
        "no_time": True,
        "seed": 4,
        "volume": 400,
        "period": "day",
        "title": "-It's ours",
        "action_name": "calls",
        "column_names": {"a": "age in years"},
    }
    first = imbalance_report.analyse(tmp_path / "my table.csv", "y", **options).results
    invoke(*shlex.split(downloads.command(first))[1:], cwd=tmp_path)
    assert imbalance_report.load(tmp_path / "report").results == first

    done = run("render", "report", "--volume", 9000, cwd=tmp_path)
    rescaled = imbalance_report.load(tmp_path / "report").results
    assert "not tested in batches of this volume" in done.stdout
    for line in downloads.command(rescaled).split("; "):
        invoke(*shlex.split(line)[1:], cwd=tmp_path)
    assert imbalance_report.load(tmp_path / "report").results == rescaled
