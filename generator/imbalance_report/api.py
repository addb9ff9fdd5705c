"""The Python interface. It prints nothing and changes no global state."""

import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from . import workflow
from .errors import InputError
from .report.styling import restyle
from .report.text.sentences import Words
from .resources import MODEL
from .results import Results
from .service.saved_model import SavedModel
from .settings import FollowUpSettings, Settings, Style
from .tables.files import as_source
from .validation.experiment import OwnEstimators

if TYPE_CHECKING:
    from .service.classifier import RecommendedRule

PathLike = str | os.PathLike[str]
Estimators = Mapping[str, Any] | None


@dataclass(frozen=True, repr=False)
class Report:
    """An analysis: its figures, its site and its rule."""

    results: Results
    # Gives the saved model when it is first needed: by fitting it, or by reading it.
    _get_model: Callable[[], SavedModel] = field(compare=False)
    _settings: Settings | None = field(default=None, compare=False)
    _own: OwnEstimators = field(default_factory=OwnEstimators, compare=False)
    # Where it was loaded from.
    _folder: Path | None = field(default=None, compare=False)

    @cached_property
    def _model(self) -> SavedModel:
        return self._get_model()

    @property
    def _templates(self) -> Path | None:
        return self._settings.templates if self._settings else None

    @property
    def headline(self) -> str:
        return Words(self.results).headline()

    @cached_property
    def classifier(self) -> "RecommendedRule":
        """The recommended rule as a fitted scikit-learn classifier."""
        from .service.classifier import RecommendedRule

        rule = self._model.rule
        return RecommendedRule.around(
            rule, self._settings or Settings.parse(self.results.run.options), self._own
        )

    def score(
        self,
        data: Any,
        *,
        top: int | None = None,
        show: str | Sequence[str] = (),
        simple: bool = False,
    ) -> pd.DataFrame:
        """The work list for new rows, best first, as the `score` command writes it."""
        from .service.work_list import work_list

        source, shown = as_source(data), [show] if isinstance(show, str) else show
        with work_list(self._model.chosen(simple), self.results, source, top, shown) as found:
            listed = pd.concat(found.blocks(), ignore_index=True)
        if unlike := found.notes.unlike_training:
            warnings.warn(f"No longer like the training rows: {', '.join(unlike)}.", stacklevel=2)
        if isinstance(source, pd.DataFrame):
            rows = source.iloc[listed["row"] - 1]
            listed.index = rows.index
            for ours, theirs in zip(listed.columns[2:], found.carried, strict=False):
                if list(rows.columns).count(theirs) == 1:
                    listed[ours] = rows[theirs].array
        return listed

    def save(self, out: PathLike, **style: Any) -> Path:
        """Build the site in `out`, with any change of wording. Returns its first page."""
        chosen = Style.parse({"templates": self._templates} | style, self.results.wording)
        has_model = self._folder is None or (self._folder / MODEL).exists()
        workflow.save(self.results, Path(out), chosen, self._model if has_model else None)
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
    from .dataset.dataset import load as load_dataset
    from .evaluation.analysis import analyse as run_analysis
    from .service.final_fit import fit_model
    from .validation.executor import Executor

    if settings.keys() & {"out", "apply"}:
        raise InputError("`out` and `apply` write files. Pass them to build() instead.")
    chosen = Settings.parse(settings | {"target": target})
    own = OwnEstimators.checked(models, samplers)
    dataset = load_dataset(as_source(data), chosen)
    analysis = run_analysis(dataset, chosen, own, Executor(chosen.jobs, chosen.dask))
    return Report(
        restyle(analysis.results, chosen), partial(fit_model, analysis, chosen), chosen, own
    )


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
    own = OwnEstimators.checked(models, samplers)
    built = workflow.build(as_source(data), chosen, own)
    return Report(built.results, built.model.model_copy, chosen, own)


def follow_up(folder: PathLike, data: Any, **settings: Any) -> Report:
    """Hold the report in a folder to later or outside cases, as the `follow-up` command does."""
    workflow.follow_up(Path(folder), [(as_source(data), FollowUpSettings.parse(settings))])
    return load(folder)


def load(folder: PathLike) -> Report:
    """The report that was built in a folder."""
    path = Path(folder).absolute()
    results = Results.load(path / "results.json")
    return Report(results, partial(SavedModel.load, path, results), _folder=path)
