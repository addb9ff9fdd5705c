"""What publishing changes. Only files that the catalogue records as ours, and as we left them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Protocol, Self

from pydantic import ValidationError

from ..errors import InputError, nearest
from ..results import Results
from ..values import as_typed
from .catalogue import Catalogue, Listing
from .folder import Output, digest, is_extra
from .github import HIDDEN_BY_JEKYLL, has_rival, relies_on_jekyll
from .index import render_index, with_link_back

CATALOGUE = "imbalance-reports.json"
INDEX_NAMES = ("index.html", "reports.html")


@dataclass(frozen=True)
class Change:
    write: dict[str, bytes]
    delete: list[str]
    listings: dict[str, Listing]
    # The reports that were there under the same names.
    replaced: dict[str, Listing]
    removed: Sequence[str]
    index_name: str


class Host(Protocol):
    name: str
    address: str

    def paths(self) -> set[str]: ...
    def read(self, path: str) -> bytes: ...
    def apply(self, change: Change, request: "Request") -> None: ...


@dataclass(frozen=True)
class Report:
    listing: Listing
    files: dict[str, bytes]
    public_columns: list[str]

    @classmethod
    def read(cls, folder: Path) -> Self:
        results, output = Results.load(folder / "results.json"), Output(folder, ["site"])
        return cls(Listing.of(results, output.mark()), _site_files(output), results.public_columns)


@dataclass(frozen=True)
class Request:
    reports: dict[str, Report]
    remove: Sequence[str]
    # Whether another report, or one that was edited where it is published, may go.
    replace: bool = False

    @classmethod
    def of(
        cls,
        folders: Sequence[Path],
        remove: Sequence[str],
        rename: str | None = None,
        replace: bool = False,
    ) -> Self:
        if not (folders or remove):
            raise InputError("Give the folder of a report to publish, or --remove NAME.")
        if rename is not None and len(folders) != 1:
            raise InputError("--as names one report. Give exactly one folder with it.")
        remove = list(dict.fromkeys(PureWindowsPath(as_typed(name)).name for name in remove))
        reports: dict[str, Report] = {}
        for folder in dict.fromkeys(each.resolve() for each in folders):
            name = _checked_name(as_typed(folder.name if rename is None else rename))
            if name.casefold() in {each.casefold() for each in (*reports, *remove)}:
                raise InputError(f"Two of the reports are called {name!r}. Publish one with --as.")
            reports[name] = Report.read(folder)
        return cls(reports, remove, replace)

    def plan(self, host: Host) -> Change:
        there = host.paths()
        catalogue = _catalogue(host, there)
        self._check_names(host, catalogue)
        going = [name for name in (*self.reports, *self.remove) if name in catalogue.reports]
        earlier = {name: catalogue.reports.pop(name) for name in going}
        if not self.replace:
            self._refuse_losses(host, there, earlier)
        ours = {f"{name}/{file}" for name, listing in earlier.items() for file in listing.files}

        index_name, listings = _index_name(host, there, catalogue), {}
        write: dict[str, bytes] = {}
        for name, report in self.reports.items():
            files = with_link_back(report.files, index_name, report.listing.lang)
            write |= {f"{name}/{file}": content for file, content in files.items()}
            digests = {file: digest(files[file]) for file in sorted(files)}
            record = {"files": list(digests), "digests": digests}
            listings[name] = report.listing.model_copy(update=record)
        _refuse_clashes(host, write, there - ours)

        catalogue.reports = dict(sorted((catalogue.reports | listings).items()))
        write[index_name] = render_index(catalogue.reports).encode()
        catalogue.index = {index_name: digest(write[index_name])}
        write[CATALOGUE] = catalogue.model_dump_json(indent=1).encode()
        if ".nojekyll" not in there and not relies_on_jekyll(there):
            write[".nojekyll"] = b""
        delete = sorted((ours & there) - write.keys())
        return Change(write, delete, listings, earlier, self.remove, index_name)

    def _check_names(self, host: Host, catalogue: Catalogue) -> None:
        for name in self.remove:
            if name not in catalogue.reports:
                hint = nearest(name, catalogue.reports) if catalogue.reports else "It holds none."
                raise InputError(f"--remove: {host.name} has no report {name!r}. {hint}")
        # Windows and macOS would put both in one folder.
        spelt = {name.casefold(): name for name in catalogue.reports}
        for name in self.reports.keys() - catalogue.reports.keys():
            if twin := spelt.get(name.casefold()):
                raise InputError(
                    f"{host.name} has {twin!r}, which differs from {name!r} only in letter case. "
                    "Give that name, or another, with --as."
                )

    def _refuse_losses(self, host: Host, there: set[str], earlier: dict[str, Listing]) -> None:
        for name, listing in earlier.items():
            if name in self.reports and not self.reports[name].listing.continues(listing):
                raise InputError(
                    f"{host.name} has a different report called {name!r}: {listing.title} "
                    f"({listing.date}). Publish yours beside it with --as NAME, or over it with "
                    "--replace."
                )
            for file, written in listing.digests.items():
                if (path := f"{name}/{file}") in there and digest(host.read(path)) != written:
                    raise InputError(
                        f"{path} in {host.name} was edited after it was published. Save the edit "
                        "elsewhere, then add --replace."
                    )


def _checked_name(name: str) -> str:
    if re.search(r'^$|["\\/:*?<>|\x00-\x1f]|[ .]$', name) or name in (CATALOGUE, *INDEX_NAMES):
        raise InputError(f"{name!r} cannot be a folder on every host. Give another name with --as.")
    if re.fullmatch(HIDDEN_BY_JEKYLL, name):
        raise InputError(f"GitHub's Jekyll would hide {name!r}. Give another name with --as.")
    return name


def _site_files(output: Output) -> dict[str, bytes]:
    folder, site = output.folder, output.folder / "site"
    if not (site / "index.html").is_file():
        raise InputError(f"{folder} has no built site. Run: imbalance-report render {folder}")
    if output.written() and (stranger := output.intruder("site", edits=False)):
        raise InputError(
            f"{folder / stranger} was not written by a build, and would become public. Move it out."
        )
    return {
        path.relative_to(site).as_posix(): path.read_bytes()
        for path in site.rglob("*")
        if path.is_file() and not path.is_symlink() and not is_extra(path, folder)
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
                "Give the report another name with --as."
            )


def _index_name(host: Host, there: set[str], catalogue: Catalogue) -> str:
    for name in INDEX_NAMES:
        if name in there:
            if catalogue.index.get(name) == digest(host.read(name)):
                return name
        elif not has_rival(name, there):
            return name
    raise InputError(f"{host.name} has its own {' and '.join(INDEX_NAMES)}. Rename the second.")
