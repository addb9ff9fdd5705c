"""The output folder: one build at a time, all or nothing, and never over anyone else's files."""

import hashlib
import json
import os
import secrets
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from ..errors import InputError
from ..processes import uninterrupted
from ..resources import FORMULA, MODEL, SITE_EXTRAS, SQL

STATE = ".imbalance-report"
SITE = ("mkdocs.yml", "site_src", "site")
REPORT = ("results.json", *SITE, SQL, FORMULA)
FLAGS = "flags.csv"
COUNTED_ROWS = f"{STATE}/counted.json"
# Left behind by file managers.
LITTER = (".DS_Store", "Thumbs.db", "desktop.ini")
# A plain `mkdocs build` adds these, and so may a person. They outlive a rebuild.
CARRIED_OVER = tuple(f"site/{name}" for name in SITE_EXTRAS)


class Output:
    """Files are written to `draft`, and `commit` swaps them in."""

    def __init__(self, folder: Path, entries: Sequence[str]) -> None:
        self.folder, self.entries, self.state = folder, entries, folder / STATE
        self.draft, self.previous = self.state / "draft", self.state / "previous"
        self.manifest, self.journal = self.state / "written.json", self.state / "swapping.json"
        self.cache = self.state / "scores.npz"

    def written(self) -> dict[str, str]:
        try:
            return dict(json.loads(self.manifest.read_bytes()))
        except (OSError, ValueError, TypeError):
            return {}

    def mark(self) -> str | None:
        """What this folder is known by where it is published."""
        with suppress(OSError):
            return (self.state / "mark").read_text(encoding="utf-8")
        return None

    def intruder(self, entry: str, edits: bool = True) -> str | None:
        """A file in this entry that no build wrote or, with `edits`, that someone has changed."""
        written = self.written()
        for name, path in _files(self.folder, entry):
            if is_extra(path, self.folder):
                continue
            if name not in written or path.is_symlink():
                return name
            # Nobody edits a saved model, so one that differs is damaged, and a build mends it.
            if edits and name != MODEL and digest(path.read_bytes()) != written[name]:
                return name
        return None

    def check(self, adopted: Sequence[str] = ()) -> None:
        for entry in self.entries:
            if entry not in adopted and (name := self.intruder(entry)):
                raise InputError(
                    f"{self.folder / name} would be replaced, but it is not as a build left it. "
                    f"Move {entry} away or delete it, or choose another folder with --out."
                )

    def commit(self, adopted: Sequence[str] = (), outdated: Sequence[str] = ()) -> None:
        """`outdated` entries belong to the old report, and go with it unless they were edited."""
        self.check(adopted)
        entries = [*self.entries, *(entry for entry in outdated if not self.intruder(entry))]
        kept = {n: d for n, d in self.written().items() if n.split("/")[0] not in entries}
        new = {n: digest(p.read_bytes()) for entry in entries for n, p in _files(self.draft, entry)}
        for name in CARRIED_OVER:
            if os.path.lexists(self.folder / name):
                shutil.copy2(self.folder / name, self.draft / name, follow_symlinks=False)
        for name in FLAGS, MODEL:
            if name in new or name in kept:
                self._hide_from_git(name)
        if not self.mark():
            (self.state / "mark").write_text(secrets.token_hex(8), encoding="utf-8")
        (self.draft / STATE).mkdir()
        (self.previous / STATE).mkdir(parents=True)
        manifest = self.manifest.relative_to(self.folder).as_posix()
        (self.draft / manifest).write_text(json.dumps(kept | new), encoding="utf-8")
        pending = self.draft / self.journal.name
        existed = {entry: (self.folder / entry).exists() for entry in [*entries, manifest]}
        pending.write_text(json.dumps(existed), encoding="utf-8")
        with uninterrupted():
            pending.replace(self.journal)
            for entry in existed:
                if existed[entry]:
                    (self.folder / entry).replace(self.previous / entry)
                if (self.draft / entry).exists():
                    (self.draft / entry).replace(self.folder / entry)
            self.journal.unlink()

    def _hide_from_git(self, name: str) -> None:
        """Reports are built in the clone that publishes them, one `git add .` from a leak."""
        rules, rule = self.folder / ".gitignore", f"/{name}".encode()
        there = rules.read_bytes() if rules.exists() else b""
        if rule not in there.splitlines():
            with rules.open("ab") as file:
                file.write((b"\n" if there[-1:].strip() else b"") + rule + b"\n")

    def tidy(self) -> None:
        """Undo a swap that was cut short, and clear the work folders."""
        if self.journal.exists():
            for entry, existed in json.loads(self.journal.read_bytes()).items():
                live, old = self.folder / entry, self.previous / entry
                if live.exists() and (old.exists() or not existed):
                    live.replace(self.draft / entry)
                if old.exists():
                    old.replace(live)
            self.journal.unlink()
        for folder in self.draft, self.previous:
            shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def claim(folder: Path, entries: Sequence[str], adopted: Sequence[str] = ()) -> Iterator[Output]:
    """Hold the folder. `adopted` entries may be replaced whoever wrote them."""
    output = Output(folder, entries)
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give a folder with --out.")
    new = [each for each in (output.state, folder, *folder.parents) if not each.exists()]
    output.state.mkdir(parents=True, exist_ok=True)
    unused = False
    try:
        with FileLock(output.state / "lock", timeout=0):
            try:
                output.tidy()
                output.check(adopted)
                output.draft.mkdir()
                # The stored scores have a value for each row, so they stay out of version control.
                (output.state / ".gitignore").write_text("*\n!written.json\n", encoding="utf-8")
                yield output
            finally:
                output.tidy()
                unused = bool(new) and not output.manifest.exists()
    except Timeout:
        raise InputError(
            f"Another build is writing to {folder}. Wait for it, or choose another --out."
        ) from None
    finally:
        # Only now: Windows cannot delete a lock that is held.
        if unused:
            shutil.rmtree(output.state, ignore_errors=True)
            for each in new[1:]:
                with suppress(OSError):
                    each.rmdir()


def is_extra(path: Path, folder: Path) -> bool:
    """Neither part of a report nor in its way."""
    name = path.relative_to(folder).as_posix()
    return name in CARRIED_OVER or ("/" in name and path.name in LITTER)


def _files(folder: Path, entry: str) -> Iterator[tuple[str, Path]]:
    top = folder / entry
    for path in [top, *(() if top.is_symlink() else top.rglob("*"))]:
        if path.is_symlink() or path.is_file():
            yield path.relative_to(folder).as_posix(), path


def digest(content: bytes) -> str:
    """Blind to line ends, which git may change."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()
