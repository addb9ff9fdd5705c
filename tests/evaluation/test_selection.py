"""A compared candidate replaces the blend only when it is clearly better, on other rows."""

from dataclasses import replace

import numpy as np
import pytest

import imbalance_report
from imbalance_report.evaluation import analysis as pipeline
from imbalance_report.validation.predictions import Key
from support import COSTS, analysis, pages, wide

FRAME = wide(6000)
SMOTE = Key("candidate", "logistic", "smote")


def spoiling(monkeypatch, rows):
    """The blend's members become noise in the rows that the function picks, as if fitted badly."""
    cached = pipeline.cached_predictions

    def spoilt(experiment, *arguments):
        predictions, reused = cached(experiment, *arguments)
        arrays, chosen = dict(predictions.arrays), rows(experiment.cv.fold[0])
        for key, risks in arrays.items():
            if key.kind in ("member", "candidate") and key != SMOTE:
                arrays[key] = np.where(chosen, np.roll(risks, 7), risks)
        return replace(predictions, arrays=arrays), reused

    monkeypatch.setattr(pipeline, "cached_predictions", spoilt)


def test_a_clearly_better_candidate_is_recommended_and_served(monkeypatch):
    spoiling(monkeypatch, lambda fold: fold >= 0)
    report = imbalance_report.analyse(FRAME, "y", jobs=1, **COSTS)
    decision, fresh = report.results.decision, wide(20_000, seed=1)
    [best] = (c for c in report.results.candidates if (c.model, c.strategy) == SMOTE[1:])
    assert (decision.chosen, decision.savings) == (SMOTE[1:], best.at_own.savings)
    flags = report.classifier.predict(fresh) == 1
    served = np.where(fresh.y, 100, -10)[flags].sum() / (100 * fresh.y.sum())
    assert served == pytest.approx(decision.savings.value, abs=0.05)
    assert "Logistic regression with “SMOTE” is clearly better" in pages(report.results)["tried"]


def test_a_fold_does_not_choose_for_itself(monkeypatch):
    spoiling(monkeypatch, lambda fold: fold == 0)
    contest = analysis(FRAME, **COSTS).contest
    selection, rows = contest.contenders.selection, contest.evaluator.folds[0][0]
    assert selection.chosen == SMOTE
    assert (selection.ours.caseload.risks == selection.blend.caseload.risks)[rows].all()


def test_the_winner_of_a_close_race_is_not_chosen():
    assert analysis(FRAME, **COSTS).results.decision.chosen is None
