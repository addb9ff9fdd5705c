"""A local folder as the place to publish, for any static host."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from ..errors import InputError
from .publication import Change, Request


class Folder:
    def __init__(self, root: Path) -> None:
        self.root, self.name = root, str(root)
        self.address = root.resolve().as_uri() + "/"

    def paths(self) -> set[str]:
        files = (path for path in self.root.rglob("*") if path.is_file() or path.is_symlink())
        return {path.relative_to(self.root).as_posix() for path in files}

    def read(self, path: str) -> bytes:
        return (self.root / path).read_bytes()

    def apply(self, change: Change, request: Request) -> None:
        # Everything is written before anything is replaced, so a full disk changes nothing.
        drafts = {self.root / f"{path}.draft~": content for path, content in change.write.items()}
        try:
            for draft, content in drafts.items():
                draft.parent.mkdir(parents=True, exist_ok=True)
                draft.write_bytes(content)
            for draft in drafts:
                draft.replace(draft.with_suffix(""))
        finally:
            for draft in drafts:
                draft.unlink(missing_ok=True)
        for path in map(Path, change.delete):
            (self.root / path).unlink()
            with suppress(OSError):
                for parent in path.parents[:-1]:
                    (self.root / parent).rmdir()


@contextmanager
def open_folder(root: Path, reports: Sequence[Path]) -> Iterator[Folder]:
    if root.is_file():
        raise InputError(f"--to: {root} is a file. Give a folder.")
    if any(root.resolve().is_relative_to(each.resolve() / "site") for each in reports):
        raise InputError(f"--to: {root} is inside a report's own site. Give another folder.")
    yield Folder(root)
