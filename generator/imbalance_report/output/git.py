"""Git as the user has set it up, run on a scratch repository so that their own is never touched."""

import os
import re
import subprocess
from collections import defaultdict

Done = subprocess.CompletedProcess[bytes]
# What decides who we are and how a remote is reached. The rest would not suit a scratch copy.
BORROWED = (
    r"^(user|author|committer|credential|http|url|ssh|gpg|protocol)\.|"
    r"^(core\.(sshcommand|askpass|gitproxy)|commit\.gpgsign)$"
)
LOCATING = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY")


def git(*arguments: str, send: bytes = b"", env: dict[str, str] | None = None) -> Done:
    return subprocess.run(["git", *arguments], input=send, capture_output=True, env=env)


def ask(*arguments: str) -> str:
    """Git's answer about the working folder, or nothing."""
    return os.fsdecode(git(*arguments).stdout).strip()


def without_password(text: str) -> str:
    return re.sub(r"(?<=://)[^/@\s]*@", "", text)


def _settings(listed: Done) -> dict[str, list[str]]:
    settings = defaultdict(list)
    for entry in filter(None, os.fsdecode(listed.stdout).split("\0")):
        key, valued, value = entry.partition("\n")
        settings[key].append(value if valued else "true")
    return settings


class Scratch:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.env = {name: value for name, value in os.environ.items() if name not in LOCATING}
        listing = "config", "-z", "--get-regexp", BORROWED
        seen = _settings(self.git(*listing))
        # Only what it lacks is added: a header given twice would be sent twice.
        for key, values in _settings(git(*listing)).items():
            for value in values if values != seen[key] else ():
                if value not in seen[key] or value == values[-1]:
                    self._set(key, value)

    def _set(self, key: str, value: str) -> None:
        count = int(self.env.get("GIT_CONFIG_COUNT", 0))
        self.env[f"GIT_CONFIG_KEY_{count}"], self.env[f"GIT_CONFIG_VALUE_{count}"] = key, value
        self.env["GIT_CONFIG_COUNT"] = str(count + 1)

    def git(self, *arguments: str, send: bytes = b"") -> Done:
        return git("--git-dir", self.folder, *arguments, send=send, env=self.env)

    def commit(self, tree: str, parent: str | None, message: str) -> Done:
        """Signed and attributed as the user's own commits are."""
        if self.git("var", "GIT_COMMITTER_IDENT").returncode:
            for who in "AUTHOR", "COMMITTER":
                self.env |= {f"GIT_{who}_NAME": "imbalance-report", f"GIT_{who}_EMAIL": "none"}
        signed = self.git("config", "--bool", "commit.gpgsign").stdout.strip() == b"true"
        options = (["-S"] if signed else []) + (["-p", parent] if parent else [])
        return self.git("commit-tree", *options, tree, send=message.encode(errors="replace"))
