"""Read, analyse, render, build. The heavy libraries load only when their step comes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .errors import InputError
from .output.folder import COUNTED_ROWS, FLAGS, REPORT, claim
from .output.site_process import site_writer
from .report.styling import restyle
from .resources import MODEL
from .results import Data, Results
from .results.history import continues, with_history
from .settings import FollowUpSettings, Settings, Style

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
    writer = site_writer(settings.jobs != 1, may_fork)
    with claim(settings.out, entries) as output, writer as start_site:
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
        earlier = _earlier(settings.out, dataset.profile)
        new_rows = (
            NewRowReader.like(dataset, settings).read(settings.apply) if settings.apply else None
        )

        analysis = analyse(dataset, settings, own or OwnEstimators(), executor, output.cache)
        results = with_history(restyle(analysis.results, settings), earlier)
        results.save(output.draft / "results.json")

        finish_site = start_site(results, output.draft, settings.templates)
        model = fit_model(analysis, settings, earlier=settings.out / MODEL)
        if model.is_plain_data:
            model.save(output.draft)
        flagged = write_flags(output.draft / FLAGS, new_rows, model.rule) if new_rows else 0
        finish_site()
        output.commit(outdated=() if new_rows else (FLAGS,))
    return Built(results, analysis, model, new_rows, flagged)


def _earlier(folder: Path, data: Data) -> Results | None:
    """The report that is about to be replaced. Its history cannot be worked out again."""
    if not (folder / "results.json").exists():
        return None
    earlier = Results.load(folder / "results.json")
    if (earlier.follow_ups or earlier.editions) and not continues(data, earlier.data):
        raise InputError(
            f"{folder} holds the history of a report on another outcome or table. Choose another "
            "folder with --out, or delete its results.json to start afresh."
        )
    return earlier


def save(results: Results, folder: Path, style: Style, model: "SavedModel | None") -> None:
    """A report that was made elsewhere, into a folder."""
    with claim(folder, (*REPORT, MODEL)) as output:
        earlier = _earlier(folder, results.data)
        if not (results.follow_ups or results.editions):
            results = with_history(results, earlier)
        _write(results, output.draft, style)
        if model and model.is_plain_data:
            model.save(output.draft)
        output.commit(outdated=(FLAGS,))


def render(
    folder: Path, style: Mapping[str, Any], change: Callable[[Results], Results] = lambda same: same
) -> Results:
    """The site again from the folder's own results, which are read while it is held."""
    adopted = ("results.json",)
    with claim(folder, REPORT, adopted) as output:
        stored = Results.load(folder / "results.json")
        chosen = Style.parse(style, over=stored.wording)
        results = _write(change(stored), output.draft, chosen)
        output.commit(adopted)
    return results


def follow_up(folder: Path, files: Sequence[tuple["Source", FollowUpSettings]]) -> Results:
    from .service.counted_rows import load_counted_rows, save_counted_rows
    from .service.follow_up import follow_up
    from .service.saved_model import SavedModel

    def add_them(results: Results) -> Results:
        saved, counted = SavedModel.load(folder, results), load_counted_rows(folder / COUNTED_ROWS)
        before = results.follow_ups
        for source, settings in files:
            results = follow_up(saved, results, source, settings, counted)
        # The old ones too, as writing the site can still fail.
        save_counted_rows(folder / COUNTED_ROWS, counted, [*before, *results.follow_ups])
        return results

    return render(folder, {"templates": files[-1][1].templates}, add_them)


def _write(results: Results, draft: Path, style: Style) -> Results:
    from .report.site.project import write_site

    results = restyle(results, style)
    results.save(draft / "results.json")
    write_site(results, draft, style.templates)
    return results
