"""Read, analyse, render, build. The heavy libraries load only when their step comes."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from .output.folder import FLAGS, REPORT, claim
from .output.site_process import site_writer
from .report.styling import restyle
from .results import Results
from .settings import Settings, Style

if TYPE_CHECKING:
    from .dataset.new_rows import CaseReader, Cases
    from .evaluation.analysis import Analysis
    from .tables.files import Source
    from .validation.experiment import Extras


@dataclass(frozen=True)
class Built:
    results: Results
    analysis: "Analysis"
    reader: "CaseReader"
    cases: "Cases | None"
    flagged: int


def build(
    source: "Source",
    settings: Settings,
    extras: "Extras | None" = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Built:
    entries = (*REPORT, FLAGS) if settings.apply else REPORT
    with claim(settings.out, entries) as output, site_writer(settings.jobs != 1) as start_site:
        from .dataset.dataset import load
        from .dataset.new_rows import CaseReader
        from .evaluation.analysis import analyse
        from .service.flags import write_flags
        from .validation.executor import Crew
        from .validation.experiment import Extras

        crew = Crew.ready(settings.jobs, settings.dask, progress)
        dataset = load(source, settings)
        reader = CaseReader.like(dataset, settings)
        cases = reader.read(settings.apply) if settings.apply else None

        analysis = analyse(dataset, settings, extras or Extras(), crew, output.cache)
        results = restyle(analysis.results, settings)
        results.save(output.draft / "results.json")

        finish_site = start_site(results, output.draft, settings.templates)
        flagged = 0
        if cases:
            flagged = write_flags(output.draft / FLAGS, cases, analysis.rule.fitted(analysis.study))
        finish_site()
        output.commit(outdated=() if cases else (FLAGS,))
    return Built(results, analysis, reader, cases, flagged)


def render(results: Results, folder: Path, style: Style, adopt: bool = False) -> Results:
    """The site from stored results. With `adopt`, they are the folder's own, to be updated."""
    from .report.site.project import write_site

    adopted = ("results.json",) if adopt else ()
    with claim(folder, REPORT, adopted) as output:
        results = restyle(results, style)
        results.save(output.draft / "results.json")
        write_site(results, output.draft, style.templates)
        output.commit(adopted, outdated=() if adopt else (FLAGS,))
    return results
