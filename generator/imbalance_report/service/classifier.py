"""The recommended rule behind scikit-learn's interface."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from ..arrays import Array
from ..dataset.dataset import load
from ..dataset.new_rows import CaseReader, Cases
from ..errors import InputError
from ..evaluation.analysis import Analysis, analyse
from ..settings import Settings
from ..validation.executor import Crew
from ..validation.experiment import Extras


class RecommendedRule(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Takes DataFrames with the training table's columns. Class 1 is the rare one: "flag it"."""

    def __init__(self, settings: Settings, extras: Extras) -> None:
        self.settings = settings
        self.extras = extras

    @classmethod
    def from_analysis(cls, analysis: Analysis, reader: CaseReader, settings: Settings) -> Self:
        return cls(settings, analysis.study.extras)._adopt(analysis, reader)

    def _adopt(self, analysis: Analysis, reader: CaseReader) -> Self:
        self.rule_, self.reader_ = analysis.rule.fitted(analysis.study), reader
        self.classes_ = np.array([0, 1])
        return self

    def fit(self, X: pd.DataFrame, y: Any) -> Self:
        """Choose and fit the rule afresh, on outcomes given as 0 and 1."""
        settings = self.settings.model_copy(update={"positive": "1"})
        dataset = load(X.assign(**{settings.target: np.asarray(y)}), settings)
        analysis = analyse(dataset, settings, self.extras, Crew(settings.jobs, settings.dask))
        return self._adopt(analysis, CaseReader.like(dataset, settings))

    def predict_proba(self, X: pd.DataFrame) -> Array:
        cases = self._read(X)
        risks = self.rule_.risks(cases)
        return np.column_stack([1 - risks, risks])

    def predict(self, X: pd.DataFrame) -> Array:
        """1 where flagging pays at the report's costs, which is rarely at a probability of 0.5."""
        cases = self._read(X)
        return self.rule_.flags(cases, self.rule_.risks(cases)).astype(int)

    def _read(self, rows: pd.DataFrame) -> Cases:
        check_is_fitted(self)
        if not isinstance(rows, pd.DataFrame):
            raise InputError("Give a DataFrame with the training table's column names.")
        return self.reader_.read(rows)
