"""The output folder: one build at a time, all or nothing, and never over anyone else's files."""

import hashlib
import json
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from ..errors import InputError
from ..processes import uninterrupted

STATE = ".imbalance-report"
SITE = ("mkdocs.yml", "site_src", "site")
REPORT = ("results.json", *SITE)
FLAGS = "flags.csv"
# Left behind by file managers and by a plain `mkdocs build`.
LITTER = (".DS_Store", "Thumbs.db", "desktop.ini", "404.html", "sitemap.xml", "sitemap.xml.gz")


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

    def intruder(self, entry: str) -> str | None:
        """A file in this entry that no build wrote, or that someone has changed since."""
        written = self.written()
        for name, path in _files(self.folder, entry):
            if name.count("/") and path.name in LITTER:
                continue
            # The site is rebuilt from its sources by anyone who runs MkDocs.
            changed = (
                entry != "site" and not path.is_symlink() and _digest(path) != written.get(name)
            )
            if name not in written or path.is_symlink() or changed:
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
        new = {n: _digest(path) for entry in entries for n, path in _files(self.draft, entry)}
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
                if new and not output.manifest.exists():
                    shutil.rmtree(output.state, ignore_errors=True)
                    for each in new[1:]:
                        with suppress(OSError):
                            each.rmdir()
    except Timeout:
        raise InputError(
            f"Another build is writing to {folder}. Wait for it, or choose another --out."
        ) from None


def _files(folder: Path, entry: str) -> Iterator[tuple[str, Path]]:
    top = folder / entry
    for path in [top, *(() if top.is_symlink() else top.rglob("*"))]:
        if path.is_symlink() or path.is_file():
            yield path.relative_to(folder).as_posix(), path


def _digest(path: Path) -> str:
    """Blind to line ends, which git may change."""
    return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()
