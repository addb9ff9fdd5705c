"""An audited model as it was delivered, as it is used, and beside our own."""

import numpy as np

from ..dataset.dataset import Dataset
from ..models.scorers import AsUsed
from ..results import Audit
from .advice import Contest
from .metrics import roc_auc


def describe_audit(dataset: Dataset, contest: Contest) -> Audit | None:
    contenders, evaluator, scorer = (
        contest.contenders,
        contest.evaluator,
        contest.contenders.audited,
    )
    if not (scorer and dataset.score_type and dataset.scores is not None):
        return None
    kind, scores = dataset.score_type.kind, dataset.scores[evaluator.graded]
    used = contenders.as_used and contenders.as_used.scorer
    cutoff, has_scale = evaluator.costs.cutoff(), kind != "answers"
    [best] = scorer.scores_at(np.array([cutoff])) if cutoff is not None and has_scale else [None]
    oriented = scores if scorer.sign > 0 else 1 - scores
    return Audit(
        column=dataset.score_type.column,
        kind=kind,
        reversed=scorer.sign < 0,
        used_cutoff=used.cutoff if isinstance(used, AsUsed) and has_scale else None,
        best_cutoff=best,
        as_used=contest.as_used and contest.as_used.performance,
        as_given=evaluator.rank(oriented[None], probabilities=kind == "probability"),
        own=contest.own and contest.own.performance,
        own_roc_auc=contenders.own and roc_auc(contenders.own.caseload.risks, evaluator.rare),
        own_standing=contest.own and contest.compare(contest.own, contest.model),
        unscored=np.isnan(scores).sum(),
    )
