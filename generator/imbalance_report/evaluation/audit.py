"""Judge an existing model by its scores."""

from dataclasses import dataclass

import numpy as np
from scipy.special import logit, ndtri

from ..arrays import Array
from ..dataset.dataset import Dataset
from ..dataset.score_column import ScoreType
from ..models.stacker import Blend
from ..results import Audit
from .evaluator import Calibrated, Grader
from .metrics import Sweep, chance_error, roc_auc

SCALE_POINTS = 1_000
# The scale's columns are alternatives, not equal partners, so they are hardly drawn together.
PULL = 0.5


@dataclass(frozen=True)
class Scale:
    """Rising functions of a score. Any blend of them keeps the model's own order."""

    sign: float
    probability: bool
    knots: Array
    ranks: Array

    @classmethod
    def learn(cls, scores: Array, rare: Array, score_type: ScoreType) -> "Scale":
        # A credit score falls as risk rises. That is one bit, taken only on overwhelming evidence.
        backwards = score_type.reversible and Sweep(scores, rare).roc_auc < 0.5 - 4 * chance_error(
            rare
        )
        sign = -1.0 if backwards else 1.0
        ordered = np.sort(sign * scores)
        normal = np.linspace(-4.5, 4.5, SCALE_POINTS)
        knots = np.unique(ordered[(0.5 * (1 + np.tanh(normal)) * len(ordered)).astype(int)])
        ranks = (ordered.searchsorted(knots) + ordered.searchsorted(knots, "right")) / 2
        return cls(sign, score_type.kind == "probability", knots, ndtri(ranks / len(ordered)))

    def __call__(self, scores: Array) -> Array:
        rank = np.interp(self.sign * scores, self.knots, self.ranks)
        columns = [rank, np.maximum(rank - 1, 0), np.maximum(rank - 2, 0), np.minimum(rank, 1.5)]
        if self.probability:
            columns.append(self.sign * logit(scores.clip(1e-6, 1 - 1e-6)))
        return np.column_stack(columns)

    def score_at(self, blend: Blend, risk: float | None) -> float | None:
        """The first score whose risk is above `risk`, unless that is every score or none."""
        above = blend(self(self.sign * self.knots)) > (1 if risk is None else risk)
        if above.all() or not above.any():
            return None
        edge = self.sign * self.knots[above.argmax() - 1 : above.argmax() + 1].mean()
        return float(f"{edge:.4g}")


@dataclass(frozen=True)
class Audited:
    scores: Array
    score_type: ScoreType
    scale: Scale
    calibrated: Calibrated

    @classmethod
    def find(cls, dataset: Dataset, grader: Grader) -> "Audited | None":
        if dataset.score_type is None or dataset.scores is None:
            return None
        scale = Scale.learn(dataset.scores, dataset.rare, dataset.score_type)
        calibrated = grader.calibrate(scale(dataset.scores), PULL)
        return cls(dataset.scores, dataset.score_type, scale, calibrated)

    def judge(
        self,
        used_cutoff: float | None,
        cutoff: float | None,
        own_risks: Array | None,
        grader: Grader,
    ) -> Audit:
        """`used_cutoff` is today's score, and `cutoff` the risk that the costs call for."""
        scores, score_type, scale, calibrated = (
            self.scores,
            self.score_type,
            self.scale,
            self.calibrated,
        )
        ledger, kind = grader.ledger, score_type.kind
        scores = scores[grader.graded]
        if kind == "answers" or (kind == "probability" and used_cutoff is None):
            used_cutoff = 0.5
        as_used = own = standing = None
        if used_cutoff is not None:
            as_used = ledger.outcome(scale.sign * scores >= scale.sign * used_cutoff)
        if own_risks is not None:
            own_flags = ledger.flags(own_risks)
            own = ledger.outcome(own_flags)
            standing = ledger.standing(
                ledger.draws(own_flags), ledger.draws(ledger.flags(calibrated.risks))
            )
        oriented = scores if scale.sign > 0 else 1 - scores
        return Audit(
            column=score_type.column,
            kind=kind,
            reversed=scale.sign < 0,
            used_cutoff=None if kind == "answers" else used_cutoff,
            best_cutoff=None if kind == "answers" else scale.score_at(calibrated.final, cutoff),
            as_used=as_used,
            as_given=grader.rank(
                oriented[None], ledger.common_weight if scale.probability else None
            ),
            own=own,
            own_roc_auc=None if own_risks is None else roc_auc(own_risks, ledger.rare),
            own_standing=standing,
        )
