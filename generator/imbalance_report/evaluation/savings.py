"""What a rule saves against the cheapest way to do without a model (Correa Bahnsen 2015)."""

from typing import Any, NamedTuple

import numpy as np

from ..arrays import Array

# A sum below this share of the losses is rounding.
NEGLIGIBLE = 1e-9


class Totals(NamedTuple):
    """Sums over all cases: the exact ones, or arrays of their bootstrap draws."""

    cases: Any
    # What doing nothing costs.
    losses: Any
    # How much less it costs to act on everybody.
    gains: Any
    # The same for today's practice.
    current: Any = 0.0

    def baseline_gain(self, reach: float) -> Array:
        """One can act on nobody, on the share that the capacity reaches, or as one does today."""
        best = np.maximum(self.gains * reach, self.current)
        gain: Array = np.where(best > NEGLIGIBLE * reach * self.losses, best, 0.0)
        return gain

    def saved(self, gained: Any, reach: float) -> tuple[Array, Array]:
        """The saving as a share of the baseline's cost, and for each case."""
        blind = self.baseline_gain(reach)
        baseline, saved = self.losses - blind, gained - blind
        saved = np.where(abs(saved) > NEGLIGIBLE * self.losses, saved, 0.0)
        payable = baseline > NEGLIGIBLE * self.losses
        return np.where(payable, saved / np.where(payable, baseline, 1), 0.0), saved / self.cases

    def within_limit(self, gained: Array, flagged: Array, share: Any, price: Any) -> Array:
        """Drawn gains, for a list whose length is fixed at `share` of the cases.

        A draw that flags more pushes cases off the end of the list, where each is worth `price`.
        """
        held: Array = gained - price * (flagged - share * self.cases)
        return held
