"""The graded scorer and policy, ready for new rows."""

from copy import copy
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Self

import numpy as np

from ..arrays import Array
from ..dataset.cases import Cases
from ..errors import InputError
from ..evaluation.analysis import Analysis
from ..models.scorers import Blend, ColumnScorer, Scorer
from ..policy.caseload import Batches, Caseload
from ..policy.costs import Costs
from ..policy.policies import Policy
from ..validation.experiment import Experiment, training_rows

if TYPE_CHECKING:
    from ..models.base_models import BaseModels
    from ..models.text import TextModel


@dataclass(frozen=True)
class Rule:
    # Gives the probabilities. It is also the scorer, unless the advice is to do without it.
    model: Scorer
    scorer: Scorer
    policy: Policy
    success_rate: float

    @classmethod
    def of(cls, analysis: Analysis) -> Self:
        contest = analysis.contest
        model, scorer = contest.contenders.model.scorer, contest.in_service[0].scorer
        fitted = _refitted(model, analysis.experiment) if isinstance(model, Blend) else model
        scorer = fitted if scorer is model else scorer
        return cls(fitted, scorer, contest.policy, analysis.results.costs.success_rate)

    def can_flag(self, cases: Cases) -> bool:
        """Where the advice is to keep today's practice, only the team's own flags can."""
        return not isinstance(self.scorer, ColumnScorer) or self.scorer.column in cases.scores

    def probabilities(self, cases: Cases) -> Array:
        return self.model.predict(self.model.read(cases))

    def predict(self, cases: Cases) -> tuple[Array, Array]:
        """The probabilities and the flags. All the cases are one batch."""
        probabilities = risks = self.probabilities(cases)
        if self.scorer is not self.model:
            risks = self.scorer.predict(self.scorer.read(cases))
        costs = Costs.of(cases.amounts, self.success_rate)
        caseload = Caseload(risks, costs, Batches.one(np.ones(len(cases))))
        return probabilities, self.policy.predict(caseload)


def _refitted(blend: Blend, experiment: Experiment) -> Blend:
    """With the members that carry weight fitted on all rows."""
    if counted := [name for name, share in blend.shares.items() if share]:
        from ..models.base_models import BaseModels
        from ..models.estimators import single_threaded
        from ..models.text import fit_together

        seed, (rows, kept) = experiment.seed, training_rows(experiment.rare, experiment.seed)
        train, rare, groups = (
            experiment.features[rows],
            experiment.rare[rows],
            experiment.groups[rows],
        )
        with single_threaded():
            every = [np.arange(len(rows))]
            texts = [fit_together(t[rows], rare, groups, every, seed)[0] for t in experiment.texts]
            if texts:
                train = train.with_text_scores(np.hstack([scores for _, scores in texts]))
            models = BaseModels(seed, experiment.own.models, counted).fit(train, rare, groups, kept)
        blend = copy(blend)
        blend.predict_members = partial(_predict_members, [m for m, _ in texts], models, counted)
    return blend


def _predict_members(
    texts: list["TextModel"], models: "BaseModels", names: list[str], cases: Cases
) -> list[Array]:
    from ..models.estimators import single_threaded

    features = cases.features
    if texts:
        scores = [model.predict(each) for model, each in zip(texts, cases.texts, strict=True)]
        features = features.with_text_scores(np.hstack(scores))
    with single_threaded():
        risks = models.predict(features)
    for name, failure in models.failures.items():
        raise InputError(f"Your model {name!r} failed ({failure.detail}). Fix it, or leave it out.")
    return [risks[name] for name in names]
