"""The work list: its order, its reasons, its files and what the terminal says."""

from functools import partial

import numpy as np
import openpyxl
import pandas as pd
import pytest

import imbalance_report
from imbalance_report import InputError
from imbalance_report.service import work_list
from support import COSTS, contents, mixed, run, table

BY_ROW = {"cost_miss": "b", "cost_false_alarm": 6}
NEW = mixed(600, seed=1).drop(columns="y")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    out = tmp_path_factory.mktemp("listed") / "report"
    names = {"a": "odd level", "b": "amount"}
    imbalance_report.build(mixed(), "y", out=out, column_names=names, jobs=1, **BY_ROW)
    NEW.to_csv(out.parent / "new.csv", index=False)
    return out


def test_rows_go_by_expected_gain_and_not_by_risk(folder):
    listed = imbalance_report.load(folder).score(NEW, show=["b", "kind"])
    assert list(listed) == ["rank", "row", "case", "b", "kind", *work_list.OURS[2:]]
    assert listed["rank"].tolist() == list(range(1, 601))
    pd.testing.assert_frame_equal(listed[["case", "b"]], NEW.loc[listed.index, ["case", "b"]])
    gains = listed.probability * listed.b - (1 - listed.probability) * 6
    assert listed.expected_gain.to_numpy() == pytest.approx(gains, abs=1e-5)
    assert listed.expected_gain.is_monotonic_decreasing
    assert not listed.probability.is_monotonic_decreasing
    assert (listed.flag == (gains > 0)).all()
    assert ((listed.reason_1 != "") == listed.flag).all()
    top = imbalance_report.load(folder).score(NEW, top=40, show=["b", "kind"])
    pd.testing.assert_frame_equal(top, listed.head(40))


def test_reasons_are_true_and_in_the_readers_words(folder, tmp_path):
    listed = imbalance_report.load(folder).score(NEW, show=["a", "b"]).query("flag == 1")
    for name, column in ("Odd level", "a"), ("Amount", "b"):
        found = (
            listed.reason_1.str.extract(rf"{name} is ([\d.]+); usually ([\d.]+) or less")
            .dropna()
            .astype(float)
        )
        assert len(found) > 5
        assert found[0].to_numpy() == pytest.approx(listed[column][found.index], rel=1e-3)
        assert (found[0] > found[1]).all()
        assert all((mixed()[column].dropna() <= bound).mean() > 0.72 for bound in found[1])
    imbalance_report.load(folder).save(tmp_path, lang="it")
    italian = imbalance_report.load(tmp_path).score(NEW).reason_1
    assert italian.str.match(r"Odd level è \d+,\d+; di solito").any()


def planted(rows, seed):
    """In one row of twelve, one column is far out, or has a rare level, or is blank."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(rows, 8)).round(3)).add_prefix("x")
    frame["shop"] = rng.choice(list("abcde"), rows)
    cause = np.where(rng.random(rows) < 1 / 12, rng.choice(["x0", "x1", "x2", "shop"], rows), "")
    frame.x0 += 5 * (cause == "x0")
    frame.x1 -= 5 * (cause == "x1")
    frame["x2"], frame["shop"] = frame.x2.mask(cause == "x2"), frame.shop.mask(cause == "shop", "z")
    return frame.assign(y=rng.random(rows) < np.where(cause == "", 0.01, 0.5)), cause


def test_the_column_that_makes_a_row_risky_is_its_first_reason():
    report = imbalance_report.analyse(planted(5000, 0)[0], "y", jobs=1, **COSTS)
    new, cause = planted(4000, 1)
    flagged = report.score(new).query("flag == 1")
    flagged = flagged[cause[flagged.index] != ""]
    assert len(flagged) > 300
    assert (flagged.reason_1.str.split().str[0] == cause[flagged.index]).mean() >= 0.9


def test_a_capacity_is_for_the_whole_file_in_any_pieces(tmp_path, monkeypatch):
    report = imbalance_report.analyse(mixed(), "y", capacity="5%", jobs=1, **BY_ROW)
    new = NEW.assign(note=NEW.note.str.replace(" ", "\n", n=1), remark='5" screen')
    new.to_csv(tmp_path / "new.csv", index=False)
    new.to_parquet(tmp_path / "new.parquet")
    whole = [report.score(tmp_path / name, show="note") for name in ("new.csv", "new.parquet")]
    assert whole[0].flag.tolist() == [1] * 30 + [0] * 570
    monkeypatch.setattr(work_list, "CELLS_AT_ONCE", 700)
    monkeypatch.setattr(work_list, "RANKS_AT_ONCE", 250)
    for name, expected in zip(("new.csv", "new.parquet"), whole, strict=True):
        pd.testing.assert_frame_equal(report.score(tmp_path / name, show="note"), expected)


def test_the_command_leaves_the_report_and_says_what_to_expect(folder, tmp_path):
    before = contents(folder)
    NEW.assign(a=NEW.a + 1.2).to_csv(tmp_path / "monday.csv", index=False)
    done = run("score", folder, tmp_path / "monday.csv")
    listed = pd.read_csv(tmp_path / "monday-scored.csv")
    flagged = listed[listed.flag == 1]
    assert (
        f"Flagged {len(flagged)} of 600 rows. Expect about {flagged.probability.sum():.0f} real"
        in done.stdout
    )
    assert "no longer like the training rows: a." in done.stdout
    assert (
        "no longer like"
        not in run("score", folder, folder.parent / "new.csv", "--out", tmp_path / "l.csv").stdout
    )
    assert contents(folder) == before


@pytest.mark.parametrize("ending", ["csv", "xlsx", "parquet"])
def test_text_stays_text_and_only_its_own_file_is_replaced(folder, tmp_path, ending):
    odd = ["=1+1", "007", "@x", "日本", "http://a.example", "12.5"]
    NEW.head(6).assign(**{"=odd": odd, "flag": "x"}).to_csv(tmp_path / "new.csv", index=False)
    out = tmp_path / f"list.{ending}"
    command = (
        "score",
        folder,
        tmp_path / "new.csv",
        "--show",
        "=odd",
        "--show",
        "flag",
        "--out",
        out,
    )
    assert [run(*command).returncode for _ in range(2)] == [0, 0]
    read = {
        "csv": pd.read_csv,
        "xlsx": partial(pd.read_excel, engine="openpyxl"),
        "parquet": pd.read_parquet,
    }[ending]
    listed = read(out).sort_values("row")
    quoted = "'" * (ending == "csv")
    assert list(map(str, listed[f"{quoted}=odd"])) == [quoted * (t[0] in "=@") + t for t in odd]
    assert set(listed["flag (2)"]) == {"x"}
    if ending == "xlsx":
        assert "f" not in {
            cell.data_type for row in openpyxl.load_workbook(out).active for cell in row
        }
    out.write_bytes(edited := out.read_bytes() + b"my note")
    done = run(*command)
    assert (done.returncode, "Move it away" in done.stderr, out.read_bytes()) == (2, True, edited)
    assert not list(tmp_path.glob(".draft*"))


@pytest.mark.parametrize(
    ("new", "options", "said"),
    [
        (NEW.drop(columns="kind"), {}, "lacks 'kind'"),
        (NEW.assign(b=NEW.b * 100), {}, "same unit"),
        (NEW, {"show": "knid"}, "Did you mean 'kind'"),
        (NEW, {"top": 0}, "--top"),
    ],
)
def test_bad_input(folder, new, options, said):
    with pytest.raises(InputError, match=said):
        imbalance_report.load(folder).score(new, **options)


def test_a_goal_invents_no_gain():
    listed = imbalance_report.analyse(table(), "y", min_recall=0.8, jobs=1).score(table(50, seed=1))
    assert listed.expected_gain.isna().all()
    assert listed.probability.is_monotonic_decreasing
