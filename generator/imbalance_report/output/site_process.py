"""Write the site in a second process, which loads its libraries beside the analysis."""

import multiprocessing
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from pathlib import Path

from ..errors import InputError
from ..processes import can_fork, follow_parent, fresh_processes, starting_helpers
from ..results import Results

# Starts writing a site, and returns the function that waits for it.
SiteWriter = Callable[[Results, Path, Path | None], Callable[[], None]]


def _write_here(results: Results, folder: Path, templates: Path | None) -> Callable[[], None]:
    from ..report.site.project import write_site

    return lambda: write_site(results, folder, templates)


@contextmanager
def site_writer(beside: bool, may_fork: bool) -> Iterator[SiteWriter]:
    # Once the libraries are loaded, a second process has nothing to gain.
    if not beside or "imbalance_report.report.charts.charts" in sys.modules:
        yield _write_here
        return
    context = multiprocessing.get_context("fork") if may_fork and can_fork() else fresh_processes()
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(theirs, ours))
    with starting_helpers():
        process.start()
    theirs.close()

    def wait() -> None:
        try:
            error = ours.recv()
        except EOFError:
            error = MemoryError()
        if error:
            raise error

    def start(results: Results, folder: Path, templates: Path | None) -> Callable[[], None]:
        ours.send((results.model_dump_json(), folder, templates))
        return wait

    try:
        yield start
    finally:
        process.terminate()
        process.join()
        ours.close()


def _serve(parent: Connection, parents_end: Connection) -> None:
    follow_parent()
    parents_end.close()
    from ..report.charts import charts  # noqa: F401
    from ..report.site.pages import compile_templates
    from ..report.site.project import write_site

    Results.model_rebuild()
    compile_templates()
    with suppress(EOFError, ConnectionError):
        stored, folder, templates = parent.recv()
        try:
            write_site(Results.model_validate_json(stored), folder, templates)
            parent.send(None)
        except (InputError, OSError) as error:
            parent.send(error)
        except Exception:
            parent.send(RuntimeError(traceback.format_exc()))
