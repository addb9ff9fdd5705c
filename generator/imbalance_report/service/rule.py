"""The recommended rule, ready for new rows."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Array
from ..dataset.new_rows import Cases
from ..evaluation.audit import Scale
from ..models.stacker import Blend, LogOdds
from ..policy.costs import Costs, depth
from ..validation.experiment import Study

if TYPE_CHECKING:
    from ..models.base_models import Ensemble


@dataclass(frozen=True)
class Rule:
    members: list[str]
    log_odds: LogOdds
    # An audited model's scores take the members' place.
    scale: Scale | None
    blend: Blend
    success_rate: float
    capacity: float | None
    least_gain: float
    ensemble: "Ensemble | None" = None

    def fitted(self, study: Study) -> "Rule":
        """With the members that carry weight fitted on all rows."""
        if self.scale:
            return self
        from ..validation.fits import fit_final

        counted = self.blend.weights > 0
        members = [name for name, counts in zip(self.members, counted, strict=True) if counts]
        return replace(
            self,
            members=members,
            blend=replace(self.blend, weights=self.blend.weights[counted]),
            ensemble=fit_final(study, members) if members else None,
        )

    def risks(self, cases: Cases) -> Array:
        if self.scale and cases.scores is not None:
            return self.blend(self.scale(cases.scores))
        if self.ensemble is None:
            return self.blend(np.empty((len(cases.features), 0)))
        from ..validation.fits import steady

        with steady():
            risks = self.ensemble.risks(cases.features)
        for name, failure in self.ensemble.failures.items():
            raise RuntimeError(f"The model {name!r} failed on the new rows: {failure.detail}")
        return self.blend(self.log_odds(risks[name] for name in self.members))

    def flags(self, cases: Cases, risks: Array) -> Array:
        """A row must clear the bar that the capacity set in testing, and fit in this batch."""
        miss, false_alarm, catch = cases.amounts
        gains = Costs(miss, false_alarm, catch, self.success_rate).gain(risks)
        flags: Array = (gains > 0) & (gains >= self.least_gain * (1 - 1e-9))
        if self.capacity:
            flags &= depth(gains, np.ones(len(gains))) <= max(self.capacity, 1 / len(gains))
        return flags
