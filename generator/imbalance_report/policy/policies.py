"""A policy turns risks into flags. Nothing else decides whom to flag."""

from abc import ABC, abstractmethod
from dataclasses import KW_ONLY, dataclass
from typing import Literal, Self

import numpy as np

from ..arrays import Array
from .caseload import Batches, Caseload, queue
from .costs import Costs

Form = Literal["alone", "or_if_it_pays", "and_if_it_pays"]


@dataclass(eq=False)
class Policy(ABC):
    """Flags the cases that it wants, most urgent first, until each batch's places are full."""

    capacity: float | None
    _: KW_ONLY
    # The risk and expected gain of the best case that the capacity left out, over all batches.
    marginal_risk_: float = 0.0
    marginal_gain_: float = -np.inf

    @abstractmethod
    def wanted(self, caseload: Caseload) -> Array: ...

    def order(self, caseload: Caseload) -> Array:
        return caseload.order

    @property
    def goes_by_gain(self) -> bool:
        """Whether a case's own amounts count."""
        return False

    def cutoff(self, costs: Costs) -> float | None:
        """The risk above which it wants a case, if that is the same for all of them."""
        return None

    @property
    def shadow_price(self) -> float:
        """What one more place is expected to be worth, where the policy's risks can tell."""
        return 0.0

    def fit(self, caseload: Caseload) -> Self:
        if self.capacity:
            order = self.order(caseload)
            left_out = order[
                Batches.one(caseload.batches.weights).depth(order)[order] > self.capacity
            ]
            if len(left_out) and not np.isnan(caseload.risks[left_out[0]]):
                self.marginal_risk_ = float(caseload.risks[left_out[0]])
                gain = float(caseload.gains[left_out[0]])
                # The report states this bar, which must not spell out one case's amount.
                self.marginal_gain_ = float(f"{gain:.2g}") if caseload.costs.per_row else gain
        return self

    def predict(self, caseload: Caseload) -> Array:
        wanted = self.wanted(caseload)
        if not self.capacity:
            return wanted
        batches, order = caseload.batches, self.order(caseload)
        order = order[np.argsort(~wanted[order], kind="stable")]
        fits = batches.depth(order) <= self.capacity
        # A batch too small for one place gets its best case, if that would have earned a place in
        # testing. Scoring cases one by one then keeps to the limit in the long run.
        if (placeless := batches.sizes * self.capacity < 1 - 1e-9).any():
            first = np.isclose(batches.places(order), batches.weights)
            fits |= placeless[batches.of_row] & first & (caseload.gains > self.marginal_gain_)
        flags: Array = wanted & fits
        return flags


@dataclass(eq=False)
class ExpectedGain(Policy):
    """The cheapest policy for true risks: flag where that is expected to pay."""

    kind: Literal["expected_gain"] = "expected_gain"

    def wanted(self, caseload: Caseload) -> Array:
        return caseload.gains > 0

    @property
    def goes_by_gain(self) -> bool:
        return True

    def cutoff(self, costs: Costs) -> float | None:
        return costs.cutoff()

    @property
    def shadow_price(self) -> float:
        return max(self.marginal_gain_, 0.0)


@dataclass(eq=False)
class AboveLine(Policy):
    """A line that a goal sets. With costs by row, whether a case pays can count too."""

    line: float
    form: Form = "alone"
    kind: Literal["above_line"] = "above_line"

    def urgency(self, caseload: Caseload) -> Array:
        """What is held against the line."""
        if self.form == "or_if_it_pays":
            return np.where(caseload.gains > 0, np.inf, caseload.risks)
        if self.form == "and_if_it_pays":
            return np.where(caseload.gains > 0, caseload.risks, 0)
        return caseload.risks

    def wanted(self, caseload: Caseload) -> Array:
        return self.urgency(caseload) > self.line

    def order(self, caseload: Caseload) -> Array:
        return queue(caseload.risks) if caseload.costs.per_row else caseload.order

    @property
    def goes_by_gain(self) -> bool:
        return self.form != "alone"

    def cutoff(self, costs: Costs) -> float | None:
        return self.line if self.form == "alone" else None


@dataclass(eq=False)
class AboveHalf(Policy):
    """What most software does unless told otherwise, and how a yes/no answer is taken."""

    kind: Literal["above_half"] = "above_half"

    def wanted(self, caseload: Caseload) -> Array:
        return caseload.risks > 0.5


@dataclass(eq=False)
class Matched(Policy):
    """The simple rule has made the choice already, and gives no risk to the other cases."""

    kind: Literal["matched"] = "matched"

    def wanted(self, caseload: Caseload) -> Array:
        return caseload.risks > 0


@dataclass(eq=False)
class Blanket(Policy):
    """No model: nobody, or everybody, which under a limit means as many as fit, by lot."""

    everybody: bool
    kind: Literal["blanket"] = "blanket"

    def wanted(self, caseload: Caseload) -> Array:
        return np.full(len(caseload.risks), self.everybody)

    def order(self, caseload: Caseload) -> Array:
        return queue(np.zeros(len(caseload.risks)))
