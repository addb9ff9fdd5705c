"""Read, analyse, render, build. The heavy libraries load only when their step comes."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from .output.folder import FLAGS, REPORT, claim
from .output.site_process import site_writer
from .report.styling import restyle
from .resources import MODEL
from .results import Results
from .settings import Settings, Style

if TYPE_CHECKING:
    from .dataset.new_rows import NewRows
    from .evaluation.analysis import Analysis
    from .service.saved_model import SavedModel
    from .tables.files import Source
    from .validation.experiment import OwnEstimators


@dataclass(frozen=True)
class Built:
    results: Results
    analysis: "Analysis"
    model: "SavedModel"
    new_rows: "NewRows | None"
    flagged: int


def build(
    source: "Source",
    settings: Settings,
    own: "OwnEstimators | None" = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
    may_fork: bool = False,
) -> Built:
    entries = (*REPORT, MODEL, FLAGS) if settings.apply else (*REPORT, MODEL)
    beside = may_fork and settings.jobs != 1
    with claim(settings.out, entries) as output, site_writer(beside) as start_site:
        from .dataset.dataset import load
        from .dataset.new_rows import NewRowReader
        from .evaluation.analysis import analyse
        from .service.final_fit import fit_model
        from .service.flags import write_flags
        from .validation.executor import Executor
        from .validation.experiment import OwnEstimators

        executor = Executor(settings.jobs, settings.dask, progress, may_fork)
        executor.check()
        dataset = load(source, settings)
        new_rows = (
            NewRowReader.like(dataset, settings).read(settings.apply) if settings.apply else None
        )

        analysis = analyse(dataset, settings, own or OwnEstimators(), executor, output.cache)
        results = restyle(analysis.results, settings)
        results.save(output.draft / "results.json")

        finish_site = start_site(results, output.draft, settings.templates)
        model = fit_model(analysis, settings, earlier=settings.out / MODEL)
        if model.is_plain_data:
            model.save(output.draft)
        flagged = write_flags(output.draft / FLAGS, new_rows, model.rule) if new_rows else 0
        finish_site()
        output.commit(outdated=() if new_rows else (FLAGS,))
    return Built(results, analysis, model, new_rows, flagged)


def render(
    results: Results,
    folder: Path,
    style: Style,
    adopt: bool = False,
    model: "SavedModel | None" = None,
) -> Results:
    """The site from stored results. With `adopt`, they are the folder's own, to be updated."""
    from .report.site.project import write_site

    adopted = ("results.json",) if adopt else ()
    with claim(folder, REPORT if adopt else (*REPORT, MODEL), adopted) as output:
        results = restyle(results, style)
        results.save(output.draft / "results.json")
        write_site(results, output.draft, style.templates)
        if model and model.is_plain_data:
            model.save(output.draft)
        output.commit(adopted, outdated=() if adopt else (FLAGS,))
    return results
