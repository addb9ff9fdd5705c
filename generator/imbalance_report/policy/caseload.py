"""Cases that wait for a decision: their risks, their costs, and which compete for a place."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from ..arrays import Array
from .costs import Costs


def queue(priority: Array) -> Array:
    """The rows, most urgent first. NaN comes last."""
    # Ties are settled by lot, because the file's order may follow the outcome.
    lots = np.random.default_rng(0).permutation(len(priority))
    return lots[np.argsort(-priority[lots], kind="stable")]


@dataclass(frozen=True, eq=False)
class Batches:
    """Each row's batch, counted from 0, and the number of cases that the row stands for."""

    of_row: Array
    weights: Array

    @classmethod
    def one(cls, weights: Array) -> Self:
        return cls(np.zeros(len(weights), np.int8), weights)

    @classmethod
    def of_size(cls, size: float, arrival: Array, weights: Array) -> Self:
        """`arrival` lists the rows as they come in. Those left over join the last batch."""
        before = np.cumsum(weights[arrival]) - weights[arrival]
        last = max(int(weights.sum() / size) - 1, 0)
        of_row = np.empty(len(weights), np.min_scalar_type(last))
        of_row[arrival] = np.minimum(before // size, last)
        return cls(of_row, weights)

    @cached_property
    def sizes(self) -> Array:
        return np.bincount(self.of_row, self.weights)

    def places(self, order: Array) -> Array:
        """For each row, how many of its batch's cases are dealt with once its turn is over."""
        order = order[np.argsort(self.of_row[order], kind="stable")]
        starts = np.cumsum(self.sizes) - self.sizes
        places = np.empty(len(order))
        places[order] = np.cumsum(self.weights[order]) - starts[self.of_row[order]]
        return places

    def depth(self, order: Array) -> Array:
        """The same, as a share of the batch. A hair less, so that rounding never costs a place."""
        depth: Array = self.places(order) / self.sizes[self.of_row] * (1 - 1e-9)
        return depth


@dataclass(frozen=True, eq=False)
class Caseload:
    risks: Array
    costs: Costs
    batches: Batches
    known_order: Array | None = None
    # What was paid for each case's risk.
    fee: float = 0.0

    @cached_property
    def gains(self) -> Array:
        return self.costs.gain(self.risks)

    @cached_property
    def order(self) -> Array:
        """The rows by expected gain, which is by risk when all cases cost the same."""
        if self.known_order is not None:
            return self.known_order
        return queue(self.gains if self.costs.per_row else self.risks)

    def under(self, costs: Costs, batches: Batches) -> Self:
        """The same cases on other terms, without sorting them again where the order stands."""
        stands = costs is self.costs or not costs.per_row
        return replace(
            self, costs=costs, batches=batches, known_order=self.order if stands else None
        )
