import json
import os
import subprocess
import sys
import tomllib

import numpy as np
import pandas as pd
import pytest

from imbalance_report import InputError
from imbalance_report.cli.settings_file import read_settings
from imbalance_report.settings import Settings
from imbalance_report.spreadsheet import escape_formula
from support import STORED, UNFORKED, invoke, run, table

BUILD = "build", "t.csv", "--target", "y"
PRICED = *BUILD, "--cost-miss", 100, "--cost-false-alarm", 10


@pytest.fixture
def folder(tmp_path):
    table().assign(id=np.arange(2000)).to_csv(tmp_path / "t.csv", index=False)
    return tmp_path


def results(folder):
    return json.loads((folder / "results.json").read_bytes())


def test_build_and_apply(folder):
    ids = ["007", "=HYPERLINK(1)", "-2", "é"]
    new = pd.DataFrame({"kind": "west", "id": ids, "a": [3, -3, 3, None], "b": 80, "flag": "x"})
    new.to_csv(folder / "new.csv", index=False, sep=";")
    done = run(*PRICED, "--apply", "new.csv", cwd=folder)
    assert (done.returncode, done.stderr) == (0, "")
    assert all(text in done.stdout for text in ("Use ", "index.html", "id (identifier)"))
    flags = pd.read_csv(folder / "report" / "flags.csv", dtype={"id": str})
    assert list(flags) == ["id", "probability", "flag"]
    assert flags.id.tolist() == ["007", "'=HYPERLINK(1)", "-2", "é"]
    assert flags.flag.tolist()[:3] == [1, 0, 1]
    assert flags.flag.tolist() == (flags.probability > 1 / 11).tolist()

    stored = results(folder / "report")
    assert stored["format_version"] == 2
    assert stored["data"]["columns_set_aside"] == {"id": "identifier"}
    assert len({(each["model"], each["strategy"]) for each in stored["candidates"]}) == 12
    assert (
        sum(stored["decision"][k] for k in ("caught", "missed", "false_alarms", "cleared")) == 2000
    )


def test_without_forking_the_report_is_the_same(folder):
    done = run(*PRICED, "--jobs", 2, "--out", "unforked", program=UNFORKED, cwd=folder)
    assert (done.returncode, done.stderr) == (0, "")
    run(*PRICED, "--jobs", 2, cwd=folder)
    assert results(folder / "unforked") == results(folder / "report")


def test_fits_are_reused_only_while_they_hold(folder, own_fits):
    def reuses(*options):
        miss = 300 if "--title" in options else 100
        costs = "--cost-miss", miss, "--cost-false-alarm", 10
        return "Reused" in invoke(*BUILD, *costs, *options, "--jobs", 1, cwd=folder)

    changes = "--capacity", "5%", "--title", "Again"
    assert not reuses("--apply", "t.csv")
    assert reuses(*changes)
    assert not (folder / "report" / "flags.csv").exists()
    assert not reuses(*changes, "--out", "cold")
    assert results(folder / "cold") == results(folder / "report")
    assert not list((folder / "report" / "site").rglob("*.npz"))

    (folder / "report" / ".imbalance-report" / "scores.npz").write_text("damaged")
    assert not reuses()
    (folder / "t.csv").write_text((folder / "t.csv").read_text().replace("north", "south", 1))
    assert not reuses()
    assert not reuses("--seed", 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["build", "t.csv"], "--target: this is required"),
        ([*BUILD, "--cost-mis", 1], "--cost-miss"),
        ([*BUILD, "--drop", "knd"], "Did you mean 'kind'"),
        ([*BUILD, "--column-names", "knd=region"], "Did you mean 'kind'"),
        ([*BUILD, "--out", "t.csv"], "is a file"),
        ([*BUILD, "--apply", STORED / "results.json"], "cannot be read"),
        (["render", "."], "not a folder with a results.json"),
        (["publish"], "Give the folder"),
    ],
)
def test_bad_input_exits_2_and_leaves_nothing(folder, arguments, message):
    done = run(*arguments, cwd=folder)
    assert done.returncode == 2
    assert message in done.stderr
    assert "Traceback" not in done.stderr
    assert [path.name for path in folder.iterdir()] == ["t.csv"]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"cost_miss": 5}, "both --cost-miss and --cost-false-alarm"),
        ({"cost_miss": "-5", "cost_false_alarm": 1}, "not a cost"),
        ({"cost_miss": "nan", "cost_false_alarm": 1}, "not a cost"),
        ({"cost_miss": "4.000", "cost_false_alarm": 1}, "Write 4000"),
        ({"volume": "40.000"}, "Write 40000"),
        ({"capacity": "5"}, "with a % sign"),
        ({"capacity": "2.5"}, "Write 5% or 0.05"),
        ({"prevalence": 1}, "below 100%"),
        ({"period": "month"}, "needs --volume"),
        ({"lang": "ita"}, "Did you mean 'it'"),
        ({"column_names": "a"}, "Write COLUMN=NAME"),
        ({"jobs": 0}, "--jobs"),
        ({"colour": "red;}"}, "not a colour"),
        ({"encoding": "utf-9"}, "unknown"),
        ({"capcity": 1}, "Did you mean 'capacity'"),
    ],
)
def test_options_are_checked(given, message):
    with pytest.raises(InputError, match=message):
        Settings.parse({"target": "y"} | given)


def test_help_loads_no_scientific_library():
    command = [sys.executable, "-X", "importtime", "-m", "imbalance_report", "build", "--help"]
    done = subprocess.run(command, capture_output=True, text=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "--cost-miss" in done.stdout
    assert "click" in loaded
    assert not loaded & {"numpy", "pandas", "scipy", "sklearn", "matplotlib"}


def test_other_scripts_and_spaces_under_an_ascii_locale(tmp_path):
    folder = tmp_path / "veri ğ 日本"
    folder.mkdir()
    table().rename(columns={"y": "ödeme"}).to_csv(folder / "tablo ş.csv", index=False)
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    ascii_only["PYTHONIOENCODING"] = ""
    options = "--target", "ödeme", "--title", "Sahteci ş", "--out", folder / "çıktı"
    done = run("build", folder / "tablo ş.csv", *options, env=os.environ | ascii_only)
    assert (done.returncode, done.stderr) == (0, "")
    assert "Sahteci ş" in (folder / "çıktı" / "site" / "index.html").read_text(encoding="utf-8")
    assert results(folder / "çıktı")["data"]["name"] == "tablo ş.csv"


@pytest.mark.parametrize("text", ["=1+1", "+1+cmd", "-1-cmd", "@SUM(1)", " =1", "\t=1", "a;=1"])
def test_formulas_are_made_inert(text):
    assert "'" in escape_formula(text).partition(text[-3:].lstrip("a;"))[0]


class TestSettingsFiles:
    def test_init_guesses_and_quotes(self, tmp_path):
        odd = 'x"\ntarget = "a'
        table().assign(**{odd: np.arange(2000)}).rename(columns={"y": "churn"}).to_csv(
            tmp_path / "t.csv", index=False
        )
        assert run("init", "t.csv", "--out", "conf/t.toml", cwd=tmp_path).returncode == 0
        text = (tmp_path / "conf" / "t.toml").read_text(encoding="utf-8")
        assert tomllib.loads(text) == {
            "data": "../t.csv",
            "out": "reports/t",
            "target": "churn",
            "title": "T",
        }
        assert '"x\\"\\ntarget = \\"a": "identifier"' in text
        assert "exists" in run("init", "t.csv", "--out", "conf/t.toml", cwd=tmp_path).stderr

    def test_paths_are_relative_to_the_file_and_flags_win(self, tmp_path):
        path = tmp_path / "a.toml"
        path.write_bytes(
            b"\xef\xbb\xbfdata = 'in\\t.csv'\r\ntarget = 'y'\r\nseed = 1\r\n"
            b"cost-miss = 5\r\ncost_false_alarm = 1\r\ntime = 'day'"
        )
        data, settings = read_settings(path, {"seed": "2", "no_time": True})
        assert (data, settings.out) == (tmp_path / "in" / "t.csv", tmp_path / "reports" / "a")
        assert (settings.seed, settings.cost_miss, settings.time) == (2, 5, None)

    def test_a_stored_file_opens_whole(self):
        _, settings = read_settings(STORED / "settings.toml", {})
        written = tomllib.loads((STORED / "settings.toml").read_text(encoding="utf-8"))
        assert settings.model_fields_set == written.keys() - {"data"}
        assert (settings.capacity, settings.cost_miss, settings.drop) == (0.05, "amount", ("note",))

    def test_one_failure_does_not_stop_the_others(self, folder):
        (folder / "a.toml").write_text('data = "t.csv"\ntarget = "y"\ncost_mis = 1')
        (folder / "b.toml").write_text('data = "t.csv"\ntarget = "z"')
        (folder / "c.toml").write_text('data = "t.csv"\ntarget = "y"')
        done = run("build", *sorted(folder.glob("*.toml")))
        assert done.returncode == 2
        assert "a.toml: There is no setting 'cost_mis'. Did you mean 'cost_miss'?" in done.stderr
        assert "b.toml: --target" in done.stderr
        assert [path.name for path in (folder / "reports").iterdir()] == ["c"]
