"""A branch on a git remote as the place to publish."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import InputError
from .git import Done, Scratch, ask, git, without_password
from .github import pages_address
from .publication import Change, Request

# A branch that moves this often in a row is too busy to publish to now.
ATTEMPTS = 5
DRAFT = "refs/heads/draft"
HASHES = {40: "sha1", 64: "sha256"}


class Branch:
    def __init__(self, url: str, known_as: str, branch: str, scratch: Scratch) -> None:
        self.url, self.ref, self.scratch = url, f"refs/heads/{branch}", scratch
        self.name = f"branch {branch} of {without_password(url)}"
        heads = self._heads()
        self.run("init", "--bare", "--quiet", f"--object-format={self._hash(heads)}")
        self.tip = self.fetch(heads)
        domain = self.read("CNAME").decode(errors="replace") if "CNAME" in self.paths() else ""
        self.address = pages_address(url, domain.strip()) or pages_address(known_as, "")

    def _heads(self) -> list[bytes]:
        """Each branch's commit, followed by its name."""
        return self.run("ls-remote", "--heads", "--", self.url).split()

    def _hash(self, heads: list[bytes]) -> str:
        """The remote's, whatever new repositories get. An empty one shows it only if local."""
        if heads:
            return HASHES[len(heads[0])]
        local = Path(self.url).is_dir()
        return (local and ask("-C", self.url, "rev-parse", "--show-object-format")) or "sha1"

    def run(self, *arguments: str, send: bytes = b"") -> bytes:
        return self._checked(f"git {arguments[0]} failed", self.scratch.git(*arguments, send=send))

    def _checked(self, what: str, done: Done) -> bytes:
        if not done.returncode:
            return done.stdout
        lines = without_password(done.stderr.decode(errors="replace")).splitlines()
        said = (line.strip().removeprefix("remote:").strip() for line in lines)
        reason = "".join(f"\n  {s}" for s in said if s and not s.startswith(("To ", "hint")))
        raise InputError(
            f"{what} for {self.name}:{reason}\n"
            "Nothing was published. Check the remote's address, your access and the branch's rules."
        )

    def fetch(self, heads: list[bytes]) -> str | None:
        if os.fsencode(self.ref) not in heads:
            return None
        self.run("fetch", "--quiet", "--no-tags", "--depth=1", "--", self.url, self.ref)
        return self.run("rev-parse", "FETCH_HEAD").decode().strip()

    def paths(self) -> set[str]:
        listed = self.run("ls-tree", "-r", "-z", "--name-only", self.tip) if self.tip else b""
        return set(listed.decode(errors="surrogateescape").split("\0")) - {""}

    def read(self, path: str) -> bytes:
        return self.run("cat-file", "blob", f"{self.tip}:{path}")

    def apply(self, change: Change, request: Request) -> None:
        """Never by force: if someone moves the branch first, the change is planned on their tip."""
        for _ in range(ATTEMPTS):
            self._draft(change)
            if self.tip and not self.run("diff-tree", "--name-only", self.tip, DRAFT):
                return
            done = [f"Publish {name}" for name in change.listings]
            done += [f"Take down {name}" for name in change.removed]
            made = self.scratch.commit(f"{DRAFT}^{{tree}}", self.tip, "; ".join(done) + "\n")
            commit = self._checked("The commit failed", made).decode().strip()
            pushed = self.scratch.git(
                "push", "--quiet", "--no-verify", "--", self.url, f"{commit}:{self.ref}"
            )
            if not pushed.returncode:
                return
            before, self.tip = self.tip, self.fetch(self._heads())
            if self.tip == before:
                break
            change = request.plan(self)
        self._checked("The push was refused", pushed)

    def _draft(self, change: Change) -> None:
        """The new tree, in one call. Its commit is only a carrier, as it cannot be signed."""

        def quoted(path: str) -> bytes:
            return b'"%s"' % path.encode(errors="surrogateescape").replace(b'"', b'\\"')

        stream = [b"commit %s\ncommitter draft <> now\ndata 0\n" % DRAFT.encode()]
        stream += [b"from %s\n" % self.tip.encode()] if self.tip else []
        stream += [b"D %s\n" % quoted(path) for path in change.delete]
        for path, content in change.write.items():
            stream += [b"M 644 inline %s\ndata %d\n%s\n" % (quoted(path), len(content), content)]
        self.scratch.git("update-ref", "-d", DRAFT)
        self.run("fast-import", "--quiet", "--date-format=now", send=b"".join(stream))


@contextmanager
def open_branch(remote: str, branch: str) -> Iterator[Branch]:
    if not shutil.which("git"):
        raise InputError("Publishing needs git. Install it, or publish to a folder with --to.")
    if git("check-ref-format", f"refs/heads/{branch}").returncode:
        raise InputError(f"--branch: {branch!r} is not a valid name for a branch.")
    if url := ask("remote", "get-url", "--push", "--", remote):
        # A remote given as a relative path starts from the repository's top.
        beside = Path(ask("rev-parse", "--show-toplevel"), url)
        url = str(beside) if beside.is_dir() else url
    elif ":" in remote or Path(remote).is_dir():
        url = remote
    else:
        raise InputError(
            f"There is no git remote {remote!r} here. Run this in a clone of your repository, give "
            "its address with --remote, or publish to a folder with --to."
        )
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        yield Branch(url, ask("config", f"remote.{remote}.url"), branch, Scratch(folder))
