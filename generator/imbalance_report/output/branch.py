"""A branch on a git remote as the place to publish.

The work happens in a scratch repository that borrows the user's git configuration, so their
working tree, index, branches and objects are never touched.
"""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import InputError
from .catalogue import Change, Request

# A branch that moves this often in a row is too busy to publish to now.
ATTEMPTS = 5
NEW = "refs/heads/published"
# What decides who we are and how the remote is reached. The rest would not suit a scratch copy.
BORROWED = r"^(user|credential|http|url|ssh|gpg)\.|^core\.(sshcommand|askpass)$"
LOCATING = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY")


def _git(
    *arguments: str, send: bytes = b"", env: dict[str, str] | None = None
) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(["git", *arguments], input=send, capture_output=True, env=env)


def _text(*arguments: str) -> str:
    return os.fsdecode(_git(*arguments).stdout).strip()


def _without_password(text: str) -> str:
    return re.sub(r"(?<=://)[^/@\s]*@", "", text)


class Branch:
    def __init__(self, url: str, branch: str, scratch: str) -> None:
        self.url, self.ref, self.scratch = url, f"refs/heads/{branch}", scratch
        self.name = f"branch {branch} of {_without_password(url)}"
        self.env = {name: value for name, value in os.environ.items() if name not in LOCATING}
        local = _text("config", "--local", "--includes", "-z", "--get-regexp", BORROWED)
        count = int(self.env.get("GIT_CONFIG_COUNT", 0))
        for entry in filter(None, local.split("\0")):
            key, valued, value = entry.partition("\n")
            self.env[f"GIT_CONFIG_KEY_{count}"] = key
            self.env[f"GIT_CONFIG_VALUE_{count}"] = value if valued else "true"
            count += 1
        self.env["GIT_CONFIG_COUNT"] = str(count)
        self.run("init", "--bare", "--quiet")
        self.tip = self.fetch()
        domain = self.read("CNAME").decode(errors="replace") if "CNAME" in self.paths() else ""
        self.address = pages_address(url, domain.strip())

    def attempt(self, *arguments: str, send: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        return _git("--git-dir", self.scratch, *arguments, send=send, env=self.env)

    def run(self, *arguments: str, send: bytes = b"") -> bytes:
        done = self.attempt(*arguments, send=send)
        if done.returncode:
            raise self._failure(f"git {arguments[0]} failed", done)
        return done.stdout

    def _failure(self, what: str, done: subprocess.CompletedProcess[bytes]) -> InputError:
        lines = [line.strip() for line in done.stderr.decode(errors="replace").splitlines()]
        said = " ".join(
            [line for line in lines if line and not line.startswith(("To ", "hint"))][:2]
        )
        return InputError(
            f"{what} for {self.name}: {_without_password(said)}\n"
            "Nothing was published. Check the remote's address, your access and the branch's rules."
        )

    def fetch(self) -> str | None:
        if not self.run("ls-remote", "--", self.url, self.ref):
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
            self._commit(change)
            if self.tip and not self.run("diff-tree", "--name-only", self.tip, NEW):
                return
            pushed = self.attempt(
                "push", "--quiet", "--no-verify", "--", self.url, f"{NEW}:{self.ref}"
            )
            if not pushed.returncode:
                return
            before, self.tip = self.tip, self.fetch()
            if self.tip == before:
                break
            change = request.plan(self)
        raise self._failure("The push was refused", pushed)

    def _commit(self, change: Change) -> None:
        def data(content: bytes) -> bytes:
            return b"data %d\n%s\n" % (len(content), content)

        def quoted(path: str) -> bytes:
            return b'"%s"' % path.encode(errors="surrogateescape").replace(b'"', b'\\"')

        identity = self.attempt("var", "GIT_COMMITTER_IDENT").stdout.strip()
        who = identity.rpartition(b">")[0] + b">" if identity else b"imbalance-report <>"
        done = [f"Publish {name}" for name in change.listings]
        done += [f"Take down {name}" for name in change.removed]
        stream = [b"commit %s\ncommitter %s now\n" % (NEW.encode(), who)]
        stream += [data("; ".join(done).encode(errors="replace"))]
        stream += [b"from %s\n" % self.tip.encode()] if self.tip else []
        stream += [b"D %s\n" % quoted(path) for path in change.delete]
        stream += [b"M 644 inline %s\n%s" % (quoted(p), data(c)) for p, c in change.write.items()]
        self.attempt("update-ref", "-d", NEW)
        self.run("fast-import", "--quiet", "--date-format=now", send=b"".join(stream))


def pages_address(url: str, domain: str) -> str:
    """Where GitHub serves the branch. Another host's address is unknown."""
    if domain:
        return f"https://{domain.split()[0]}/"
    github = re.search(r"(?:^|[@/])github\.com(?::\d+)?[:/]([^/]+)/([^/]+?)(?:\.git)?/?$", url)
    if not github:
        return ""
    host = f"{github[1].lower()}.github.io"
    return f"https://{host}/" + ("" if github[2].lower() == host else f"{github[2]}/")


@contextmanager
def open_branch(remote: str, branch: str) -> Iterator[Branch]:
    if not shutil.which("git"):
        raise InputError("Publishing needs git. Install it, or publish to a folder with --to.")
    if _git("check-ref-format", f"refs/heads/{branch}").returncode:
        raise InputError(f"--branch: {branch!r} is not a valid name for a branch.")
    if url := _text("remote", "get-url", "--push", "--", remote):
        # A remote given as a relative path starts from the repository's top.
        beside = Path(_text("rev-parse", "--show-toplevel"), url)
        url = str(beside) if beside.is_dir() else url
    elif ":" in remote or Path(remote).is_dir():
        url = remote
    else:
        raise InputError(
            f"There is no git remote {remote!r} here. Run this in a clone of your repository, give "
            "its address with --remote, or publish to a folder with --to."
        )
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        yield Branch(url, branch, scratch)
