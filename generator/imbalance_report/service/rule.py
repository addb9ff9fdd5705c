"""The graded scorer and policy, ready for new rows."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ..arrays import Array
from ..dataset.cases import Cases
from ..dataset.new_rows import NewRowReader
from ..models.scorers import AsUsed, BaseRate, Blend, CalibratedColumn, ColumnScorer
from ..models.simple_rule import LineScorer
from ..policy.caseload import Batches, Caseload
from ..policy.costs import Costs
from ..policy.policies import AboveHalf, AboveLine, Blanket, ExpectedGain, Matched
from ..settings import Reading


@dataclass(frozen=True, eq=False)
class Rule:
    reader: NewRowReader
    # Gives the probabilities.
    model: Blend | CalibratedColumn | LineScorer
    # What the flags go by, where the advice is to do without the model's probabilities.
    scorer: AsUsed | BaseRate | None
    policy: ExpectedGain | AboveLine | AboveHalf | Matched | Blanket
    success_rate: float

    def reading(self, changes: Mapping[str, Any]) -> Self:
        """For files that are saved in another way than the training table was."""
        reading = Reading.parse(changes, over=self.reader.reading)
        return replace(self, reader=replace(self.reader, reading=reading))

    def can_flag(self, cases: Cases) -> bool:
        """Where the advice is to keep today's practice, only the team's own flags can."""
        return not isinstance(self.scorer, ColumnScorer) or self.scorer.column in cases.scores

    def risks(self, cases: Cases) -> tuple[Array, Array]:
        """The probabilities, and the risks that the flags go by."""
        inputs = self.model.read(cases)
        probabilities = risks = self.model.predict(inputs)
        if isinstance(self.model, LineScorer):
            probabilities = self.model.hit_rates[inputs]
        elif self.scorer and self.can_flag(cases):
            risks = self.scorer.predict(self.scorer.read(cases))
        return probabilities, risks

    def caseload(self, risks: Array, amounts: list[Array]) -> Caseload:
        """All the cases are one batch."""
        return Caseload(
            risks, Costs.of(amounts, self.success_rate), Batches.one(np.ones(len(risks)))
        )

    def predict(self, cases: Cases) -> tuple[Array, Array | None]:
        """The probabilities, and the flags if it can give them."""
        probabilities, risks = self.risks(cases)
        flags = self.policy.predict(self.caseload(risks, cases.amounts))
        return probabilities, flags if self.can_flag(cases) else None
