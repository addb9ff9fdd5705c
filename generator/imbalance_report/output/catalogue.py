"""What publishing changes. A catalogue records the files that are ours; all others are kept."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Protocol, Self

from pydantic import BaseModel, ValidationError

from ..errors import InputError, nearest
from ..results import Results
from ..settings import as_typed
from .folder import LITTER, Output
from .index import Listing, render_index

CATALOGUE = "imbalance-reports.json"
INDEX_NAMES = ("index.html", "reports.html")


class Catalogue(BaseModel):
    format_version: int = 1
    reports: dict[str, Listing] = {}
    # The index page that was written last, and its hash: an edited one is no longer ours.
    index: dict[str, str] = {}


@dataclass(frozen=True)
class Change:
    write: dict[str, bytes]
    delete: list[str]
    listings: dict[str, Listing]
    removed: Sequence[str]
    index_name: str


class Host(Protocol):
    name: str
    address: str

    def paths(self) -> set[str]: ...
    def read(self, path: str) -> bytes: ...
    def apply(self, change: Change, request: "Request") -> None: ...


@dataclass(frozen=True)
class Request:
    reports: dict[str, tuple[Listing, dict[str, bytes]]]
    remove: Sequence[str]

    @classmethod
    def of(cls, folders: Sequence[Path], remove: Sequence[str]) -> Self:
        if not (folders or remove):
            raise InputError("Give the folder of a report to publish, or --remove NAME.")
        remove = list(dict.fromkeys(PureWindowsPath(as_typed(name)).name for name in remove))
        reports: dict[str, tuple[Listing, dict[str, bytes]]] = {}
        for folder in dict.fromkeys(each.resolve() for each in folders):
            name = as_typed(folder.name)
            if name.casefold() in {each.casefold() for each in (*reports, *remove)}:
                raise InputError(f"Two of the reports are called {name!r}. Rename one folder.")
            if re.search(r'^\.|["\\\x00-\x1f]', name) or name in (CATALOGUE, *INDEX_NAMES):
                raise InputError(f"{name!r} cannot be part of an address. Rename the folder.")
            results = Results.load(folder / "results.json")
            files = _site_files(folder)
            reports[name] = Listing.of(results, sorted(files)), files
        return cls(reports, remove)

    def plan(self, host: Host) -> Change:
        there = host.paths()
        catalogue = _catalogue(host, there)
        for name in self.remove:
            if name not in catalogue.reports:
                hint = nearest(name, catalogue.reports) if catalogue.reports else "It holds none."
                raise InputError(f"--remove: {host.name} has no report {name!r}. {hint}")
        replaced = {
            f"{name}/{file}"
            for name in (*self.reports, *self.remove)
            if name in catalogue.reports
            for file in catalogue.reports.pop(name).files
        }
        write = {
            f"{name}/{file}": content
            for name, (_, files) in self.reports.items()
            for file, content in files.items()
        }
        _refuse_clashes(host, write, there - replaced)
        listings = {name: listing for name, (listing, _) in self.reports.items()}
        catalogue.reports = dict(sorted((catalogue.reports | listings).items()))

        index_name = _index_name(host, there, catalogue)
        write[index_name] = render_index(catalogue.reports).encode()
        catalogue.index = {index_name: _digest(write[index_name])}
        write[CATALOGUE] = catalogue.model_dump_json(indent=1).encode()
        if ".nojekyll" not in there and not _relies_on_jekyll(there):
            write[".nojekyll"] = b""
        delete = sorted((replaced & there) - write.keys())
        return Change(write, delete, listings, self.remove, index_name)


def _site_files(folder: Path) -> dict[str, bytes]:
    site = folder / "site"
    if not (site / "index.html").is_file():
        raise InputError(f"{folder} has no built site. Run: imbalance-report render {folder}")
    output = Output(folder, ["site"])
    if output.written() and (stranger := output.intruder("site")):
        raise InputError(
            f"{folder / stranger} was not written by a build, and would become public. Move it out."
        )
    return {
        path.relative_to(site).as_posix(): path.read_bytes()
        for path in site.rglob("*")
        if path.is_file() and not path.is_symlink() and path.name not in LITTER
    }


def _catalogue(host: Host, there: set[str]) -> Catalogue:
    if CATALOGUE not in there:
        return Catalogue()
    try:
        catalogue = Catalogue.model_validate_json(host.read(CATALOGUE))
    except ValidationError:
        raise InputError(f"{CATALOGUE} in {host.name} is damaged. Restore it.") from None
    if catalogue.format_version > Catalogue().format_version:
        raise InputError(f"A newer release published to {host.name}. Upgrade imbalance-report.")
    return catalogue


def _refuse_clashes(host: Host, write: dict[str, bytes], foreign: set[str]) -> None:
    folders = {str(parent) for path in write for parent in PurePosixPath(path).parents}
    for path in sorted(foreign):
        if path in folders or any(str(p) in write for p in (path, *PurePosixPath(path).parents)):
            raise InputError(
                f"{host.name} already has {path}, which is not ours to replace. "
                "Rename the report's folder."
            )


def _index_name(host: Host, there: set[str], catalogue: Catalogue) -> str:
    for name in INDEX_NAMES:
        if name in there:
            if catalogue.index.get(name) == _digest(host.read(name)):
                return name
        elif name.replace(".html", ".md") not in there:
            return name
    raise InputError(f"{host.name} has its own {' and '.join(INDEX_NAMES)}. Rename the second.")


def _relies_on_jekyll(there: set[str]) -> bool:
    """.nojekyll would stop such a site from being built. Reports are served either way."""
    return bool({"_config.yml", "index.md"} & there)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
