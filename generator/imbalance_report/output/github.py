"""Where GitHub Pages serves a branch, and what its Jekyll build does with the files."""

import os
import re
import shlex
import subprocess
from contextlib import suppress

from .git import ask

HOSTS = ("github.com", "www.github.com", "ssh.github.com")
REMOTE = r"(?:(\w[\w+]*)://)?(?:[^/@]*@)?(\w[\w.-]*)(?::\d+/|:/?|/)([^/]+)/([^/]+?)(?:\.git)?/?"
MARKDOWN = r"\.(md|markdown|mkd|mkdn|mkdown)"
HIDDEN_BY_JEKYLL = r"[._#~].*|.*~|node_modules"


def pages_address(url: str, domain: str) -> str:
    """Another host's address is unknown."""
    if domain:
        return f"https://{domain.split()[0]}/"
    if not (parts := re.fullmatch(REMOTE, url)):
        return ""
    scheme, host, owner, repository = parts.groups()
    if host.lower() not in HOSTS and "ssh" in (scheme or "ssh"):
        host = _behind_alias(host)
    if host.lower() not in HOSTS:
        return ""
    site = f"{owner.lower()}.github.io"
    return f"https://{site}/" + ("" if repository.lower() == site else f"{repository}/")


def _behind_alias(alias: str) -> str:
    """`ssh -G` reads the configuration, and connects to nothing."""
    command = os.environ.get("GIT_SSH_COMMAND") or ask("config", "core.sshCommand") or "ssh"
    with suppress(OSError, ValueError, subprocess.TimeoutExpired):
        asked = [*shlex.split(command), "-G", alias]
        said = subprocess.run(asked, input=b"", capture_output=True, timeout=5).stdout
        if found := re.search(rb"(?m)^hostname (\S+)", said):
            return os.fsdecode(found[1])
    return alias


def relies_on_jekyll(paths: set[str]) -> bool:
    """Whether .nojekyll would stop a site from being built. Reports are served either way."""
    sources = rf"(?i)_config\.(ya?ml|toml)|_\w+/.*|.*{MARKDOWN}"
    return ".nojekyll" not in paths and any(re.fullmatch(sources, path) for path in paths)


def has_rival(page: str, paths: set[str]) -> bool:
    """Whether another file is served at this page's address, and would lose it."""
    stem = page.removesuffix(".html")
    stems = f"({stem}|readme)" if stem == "index" and relies_on_jekyll(paths) else stem
    return any(re.fullmatch(rf"(?i){stems}{MARKDOWN}|{stem}\.htm", path) for path in paths)
