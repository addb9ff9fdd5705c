"""Fitted trees as plain arrays, which predict and explain without scikit-learn."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
from scipy.special import expit, logit

from ..arrays import Array
from .engineering import Design

# So many rows, or in a forest rows times trees, stay in the processor's cache.
AT_ONCE = 40_000
# Finished walks are set aside after this many steps, which costs about as much as one.
STEPS_AT_ONCE = 3
# A forest's risk can be 0, which has no log-odds.
LEAST_FOREST_RISK = 1e-3
# A boosted sum of log-odds, or a forest's mean of risks.
Kind = Literal["boosted", "forest"]


@dataclass(frozen=True, eq=False)
class Trees:
    """The nodes of all trees in one list, each before its children. A leaf is its own child.

    A row goes right if its value is above the threshold, or is a code whose bit is set.
    """

    design: Design
    kind: Kind
    intercept: float
    roots: Array
    column: Array
    threshold: Array
    codes_to_right: Array
    # `[node, left or right]`
    children: Array
    # At a leaf its answer, and above it the mean answer for the training rows that came by.
    value: Array

    @classmethod
    def of(cls, kind: Kind, intercept: float, sizes: list[int], nodes: dict[str, Array]) -> Self:
        """From one tree's nodes after another's, with children counted from the tree's root."""
        roots, leaf, exact = np.cumsum(sizes) - sizes, nodes["leaf"], nodes["threshold"]
        children = nodes["children"] + roots.repeat(sizes)[:, None]
        children[leaf] = np.flatnonzero(leaf)[:, None]
        # The rows have 32 bits, so a threshold that is rounded down splits them just the same.
        threshold = exact.astype(np.float32)
        return cls(
            {},
            kind,
            intercept,
            roots.astype(np.int32),
            np.where(leaf, 0, nodes["column"]).astype(np.int16),
            np.where(threshold > exact, np.nextafter(threshold, -np.inf), threshold),
            nodes["codes_to_right"].astype(np.uint32),
            children.astype(np.int32),
            nodes["value"].astype(np.float32),
        )

    def predict(self, rows: Array) -> Array:
        total = self._summed(self.value.astype(float), rows)
        risks: Array = (
            total / len(self.roots) if self.kind == "forest" else expit(total + self.intercept)
        )
        return risks

    def contributions(self, rows: Array) -> Array:
        """`[row, column]`, in log-odds: each step down a tree goes to its column (Saabas)."""
        parts = self._summed(self._paths, rows)
        parts = np.pad(parts, [(0, 0), (0, rows.shape[1] - parts.shape[1])])
        if self.kind == "boosted":
            return parts
        usual, parts = self.value[self.roots].mean(), parts / len(self.roots)
        ends = np.clip(
            [usual + parts.sum(1), np.full(len(parts), usual)],
            LEAST_FOREST_RISK,
            1 - LEAST_FOREST_RISK,
        )
        gap, in_log_odds = ends[0] - ends[1], logit(ends[0]) - logit(ends[1])
        slope = np.divide(in_log_odds, gap, out=np.zeros(len(gap)), where=gap != 0)
        scaled: Array = parts * slope[:, None]
        return scaled

    @cached_property
    def _paths(self) -> Array:
        """`[node, column]`: what the steps from the root have added."""
        paths = np.zeros((len(self.value), self.column.max() + 1), np.float32)
        level = self.roots
        for _ in self.value:
            if not len(level := level[self.children[level, 0] != level]):
                break
            for child in self.children[level].T:
                paths[child] = paths[level]
                paths[child, self.column[level]] += self.value[child] - self.value[level]
            level = self.children[level].ravel()
        return paths

    def _summed(self, by_node: Array, rows: Array) -> Array:
        """Over the leaves that each row ends in."""
        forest = self.kind == "forest"
        step = AT_ONCE // len(self.roots) + 1 if forest else AT_ONCE
        total = np.zeros((len(rows), *by_node.shape[1:]), by_node.dtype)
        for first in range(0, len(rows), step):
            part, sums = rows[first : first + step], total[first : first + step]
            for leaves in self._walked(part) if forest else self._swept(part):
                sums += by_node.take(leaves, axis=0)
        return total

    def _swept(self, rows: Array) -> Iterator[Array]:
        """Each tree's leaves. Testing all rows at every node beats walking where nodes are few."""
        columns, children = np.ascontiguousarray(rows.T, np.float32), self.children.tolist()
        bits = {
            column: np.uint32(1) << columns[column].clip(0, 31).astype(np.uint32)
            for column in np.unique(self.column[self.codes_to_right > 0])
        }
        for root, end in zip(self.roots.tolist(), [*self.roots[1:], len(children)], strict=True):
            place = np.min_scalar_type(end - root).type
            ends: dict[int, Any] = {}
            for node in reversed(range(root, end)):
                left, right = children[node]
                if left == node:
                    ends[node] = place(node - root)
                    continue
                column, codes = self.column[node], self.codes_to_right[node]
                turns = (
                    (bits[column] & codes) > 0 if codes else columns[column] > self.threshold[node]
                )
                on_left = ends.pop(left)
                ends[node] = on_left + turns.view(np.uint8) * (ends.pop(right) - on_left)
            yield ends[root] + np.intp(root)

    def _walked(self, rows: Array) -> Iterable[Array]:
        """Each tree's leaves, in a forest, which splits on no codes."""
        column, children = self._links
        cells = np.ascontiguousarray(rows, np.float32).ravel()
        leaves = node = self.roots.astype(np.intp).repeat(len(rows))
        start = np.tile(np.arange(len(rows)) * rows.shape[1], len(self.roots))
        walking = np.arange(len(node))
        # No walk is longer than the list of nodes, even in a file that was tampered with.
        for _ in self.value:
            for _ in range(STEPS_AT_ONCE):
                right = cells.take(start + column.take(node)) > self.threshold.take(node)
                node = children.take(2 * node + right)
            leaves[walking] = node
            if not len(going := np.flatnonzero(children.take(2 * node) != node)):
                break
            node, start, walking = node.take(going), start.take(going), walking.take(going)
        return leaves.reshape(len(self.roots), -1)

    @cached_property
    def _links(self) -> tuple[Array, Array]:
        """The columns and the children, in the type that numpy indexes with."""
        return self.column.astype(np.intp), self.children.astype(np.intp).ravel()
