"""The Python interface. It prints nothing and changes no global state."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import workflow
from .dataset.dataset import load as load_dataset
from .dataset.new_rows import NewRowReader
from .errors import InputError
from .evaluation.analysis import Analysis
from .evaluation.analysis import analyse as run_analysis
from .report.styling import restyle
from .report.text.sentences import Words
from .results import Results
from .settings import Settings, Style
from .tables.files import as_source
from .validation.executor import Executor
from .validation.experiment import OwnEstimators

if TYPE_CHECKING:
    from .service.classifier import RecommendedRule

PathLike = str | os.PathLike[str]
Estimators = Mapping[str, Any] | None


@dataclass(frozen=True, repr=False)
class Report:
    """An analysis: its figures, its site and its rule."""

    results: Results
    _templates: Path | None = None
    _fitting: tuple[Analysis, NewRowReader, Settings] | None = field(default=None, compare=False)

    @property
    def headline(self) -> str:
        return Words(self.results).headline()

    @cached_property
    def classifier(self) -> "RecommendedRule":
        """The recommended rule as a fitted scikit-learn classifier."""
        if self._fitting is None:
            raise InputError("Stored results hold no model. Analyse the table to get a classifier.")
        from .service.classifier import RecommendedRule

        return RecommendedRule.from_analysis(*self._fitting)

    def save(self, out: PathLike, **style: Any) -> Path:
        """Build the site in `out`, with any change of wording. Returns its first page."""
        chosen = Style.parse({"templates": self._templates} | style, self.results.wording)
        workflow.render(self.results, Path(out), chosen)
        return Path(out) / "site" / "index.html"

    def __repr__(self) -> str:
        return f"<Report: {self.headline}>"

    def _repr_html_(self) -> str:
        from .report.site.single_file import summary_frame

        return summary_frame(self.results, self._templates)


def analyse(
    data: Any,
    target: str,
    *,
    models: Estimators = None,
    samplers: Estimators = None,
    **settings: Any,
) -> Report:
    """Analyse a table without writing anything. Settings are named as in a settings file."""
    if settings.keys() & {"out", "apply"}:
        raise InputError("`out` and `apply` write files. Pass them to build() instead.")
    chosen = Settings.parse(settings | {"target": target})
    own = OwnEstimators.checked(models, samplers)
    dataset = load_dataset(as_source(data), chosen)
    analysis = run_analysis(dataset, chosen, own, Executor(chosen.jobs, chosen.dask))
    fitting = analysis, NewRowReader.like(dataset, chosen), chosen
    return Report(restyle(analysis.results, chosen), chosen.templates, fitting)


def build(
    data: Any,
    target: str,
    *,
    models: Estimators = None,
    samplers: Estimators = None,
    **settings: Any,
) -> Report:
    """Analyse a table and build its site in `out`, as the `build` command does."""
    chosen = Settings.parse(settings | {"target": target})
    built = workflow.build(as_source(data), chosen, OwnEstimators.checked(models, samplers))
    return Report(built.results, chosen.templates, (built.analysis, built.reader, chosen))


def load(folder: PathLike) -> Report:
    """The report that was built in a folder."""
    return Report(Results.load(Path(folder) / "results.json"))
