"""A build never loses anyone's work."""

import errno
import os
import shutil
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import psutil
import pytest

import imbalance_report
from imbalance_report import InputError
from imbalance_report.output.folder import REPORT, Output, claim
from support import PROGRAM, STORED, UNFORKED, contents, run, table

REPORT_TO_SAVE = imbalance_report.load(STORED)


@pytest.fixture
def out(tmp_path):
    REPORT_TO_SAVE.save(tmp_path / "out")
    return tmp_path / "out"


@pytest.mark.parametrize(
    "name",
    [
        "mkdocs.yml",
        "results.json",
        "site/mine.html",
        "site_src/index.md",
        "site/report.html",
        "site/line.html",
        "site_src/404.html",
    ],
)
@pytest.mark.parametrize("built_before", [False, True])
def test_a_file_that_no_build_wrote_is_never_replaced(tmp_path, name, built_before):
    if built_before:
        REPORT_TO_SAVE.save(tmp_path)
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(InputError, match="would be replaced"):
        REPORT_TO_SAVE.save(tmp_path)
    assert contents(tmp_path) == before


def test_other_files_in_the_folder_are_left_alone(out):
    for name in "notes.txt", "flags.csv":
        (out / name).write_text("mine")
    REPORT_TO_SAVE.save(out, title="Again")
    assert (out / "notes.txt").read_text() == (out / "flags.csv").read_text() == "mine"


def test_an_error_page_in_the_site_outlives_a_rebuild(out):
    (out / "site" / "404.html").write_bytes(b"mine")
    REPORT_TO_SAVE.save(out, title="Again")
    assert (out / "site" / "404.html").read_bytes() == b"mine"


def test_a_new_folder_is_removed_only_once_its_lock_is_free(tmp_path, monkeypatch):
    remove = shutil.rmtree

    def as_on_windows(folder, **options):
        if not any(Path(file.path).parent == folder for file in psutil.Process().open_files()):
            remove(folder, **options)

    monkeypatch.setattr(shutil, "rmtree", as_on_windows)
    with pytest.raises(KeyError), claim(tmp_path / "new", REPORT):
        raise KeyError
    assert not (tmp_path / "new").exists()


def test_a_full_disk_leaves_the_previous_report(out, monkeypatch):
    before, write = contents(out), Path.write_bytes

    def nearly_full(path, content):
        if path.name == "report.html":
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, content)

    monkeypatch.setattr(Path, "write_bytes", nearly_full)
    with pytest.raises(OSError, match="No space"):
        REPORT_TO_SAVE.save(out, title="New")
    assert contents(out) == before


@pytest.mark.parametrize("renames", range(1, 11))
def test_a_swap_cut_short_at_any_point_is_undone(tmp_path, monkeypatch, renames):
    def write(text):
        with claim(tmp_path, REPORT) as output:
            for entry in REPORT:
                (output.draft / entry).write_text(text)
            output.commit()

    write("old")
    replace, left = Path.replace, iter(range(renames))

    def dying(path, target):
        if next(left, None) is None:
            raise SystemExit
        return replace(path, target)

    with monkeypatch.context() as killed, pytest.raises(SystemExit):
        killed.setattr(Path, "replace", dying)
        killed.setattr(Output, "tidy", lambda output: None)
        write("new")
    with claim(tmp_path, REPORT):
        assert contents(tmp_path) == dict.fromkeys(REPORT, b"old")


def test_two_builds_cannot_share_a_folder(out):
    with claim(out, REPORT):
        done = run("render", out, "--title", "Second")
    assert done.returncode == 2
    assert "Another build" in done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize(
    ("program", "name", "busy"),
    [
        *((PROGRAM, name, 0) for name in ("SIGINT", "SIGTERM", "SIGKILL")),
        # Fresh workers are stopped as they start, while they load libraries, and at work.
        *((UNFORKED, "SIGINT", seconds) for seconds in (0, 0.1, 2.5)),
        (UNFORKED, "SIGKILL", 2.5),
    ],
    ids=lambda value: (
        ("unforked" if value is UNFORKED else "plain") if isinstance(value, list) else None
    ),
)
def test_an_interrupted_build_leaves_the_report_and_no_workers(out, program, name, busy):
    def cpu_seconds(process):
        return sum(process.cpu_times()[:2])

    before = contents(out)
    table(60_000).to_csv(out.parent / "t.csv", index=False)
    command = [
        *program,
        "build",
        out.parent / "t.csv",
        "--target",
        "y",
        "--out",
        out,
        "--jobs",
        "2",
    ]
    # A test run in the background would hand on its deafness to Ctrl-C.
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    options = {"stderr": subprocess.PIPE, "start_new_session": True, "preexec_fn": listen}
    with psutil.Popen(command, **options) as build:
        while len(helpers := build.children()) < 3 or max(map(cpu_seconds, helpers)) < busy:
            assert build.poll() is None
            time.sleep(0.02)
        # A terminal sends Ctrl-C to the whole process group.
        (os.killpg if name == "SIGINT" else os.kill)(build.pid, getattr(signal, name))
        errors = build.communicate(timeout=60)[1]
    _, alive = psutil.wait_procs(helpers, timeout=5)
    assert [helper for helper in alive if helper.status() != psutil.STATUS_ZOMBIE] == []
    assert build.returncode == (-9 if name == "SIGKILL" else 130)
    assert name == "SIGKILL" or errors.strip() == b"Stopped. What was there before is untouched."
    assert b"Traceback" not in errors
    assert contents(out) == before
    REPORT_TO_SAVE.save(out)
