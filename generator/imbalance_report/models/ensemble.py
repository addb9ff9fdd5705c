"""The blend's fitted members as plain arrays, which predict and explain without scikit-learn."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Literal

import numpy as np
from pydantic import Field
from scipy.special import expit, logit

from ..arrays import Array
from ..dataset.cases import Cases
from ..dataset.features import Features
from .encoding import Matrix
from .engineering import Design, FeatureEngineer, Views
from .stacker import reweigh
from .text import TextModel

# So many rows times trees stay in the processor's cache.
WALKS_AT_ONCE = 40_000
# Finished walks are set aside after this many steps, which costs about as much as one.
STEPS_AT_ONCE = 3
# A forest's risk can be 0, which has no log-odds.
LEAST_FOREST_RISK = 1e-3


@dataclass(frozen=True, eq=False)
class Linear:
    design: Design
    weights: Array
    intercept: float
    # The mean training row, from which contributions are counted.
    centre: Array
    kind: Literal["linear"] = "linear"

    def predict(self, rows: Array) -> Array:
        risks: Array = expit(rows @ self.weights + self.intercept)
        return risks

    def contributions(self, rows: Array) -> Array:
        """`[row, column]`, in log-odds."""
        parts: Array = (rows - self.centre) * self.weights
        return parts


@dataclass(frozen=True, eq=False)
class Trees:
    """The nodes of all trees in one list. A leaf is its own child on both sides.

    A row goes right if its value is above the threshold, or is a code whose bit is set.
    """

    design: Design
    # A boosted sum of log-odds, or a forest's mean of risks.
    kind: Literal["boosted", "forest"]
    intercept: float
    roots: Array
    column: Array
    threshold: Array
    codes_to_right: Array
    # `[node, left or right]`
    children: Array
    # At a leaf its answer, and above it the mean answer for the training rows that came by.
    value: Array

    def predict(self, rows: Array) -> Array:
        totals = [self.value[leaves].sum(0, dtype=float) for leaves in self._leaves(rows)]
        total = np.concatenate(totals)
        risks: Array = (
            total / len(self.roots) if self.kind == "forest" else expit(total + self.intercept)
        )
        return risks

    def contributions(self, rows: Array) -> Array:
        """`[row, column]`, in log-odds: each step down a tree goes to its column (Saabas)."""
        paths = self._paths
        parts = np.vstack([paths[leaves].sum(0) for leaves in self._leaves(rows)])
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

    def _leaves(self, rows: Array) -> Iterator[Array]:
        """`[tree, row]`, for one stretch of rows after another."""
        column, children = self.column.astype(np.intp), self.children.astype(np.intp).ravel()
        by_code, step = self.codes_to_right.any(), WALKS_AT_ONCE // len(self.roots) + 1
        for first in range(0, len(rows), step):
            part = np.ascontiguousarray(rows[first : first + step], np.float32)
            cells = part.ravel()
            codes = cells.clip(0, 31).astype(np.uint32) if by_code else cells
            leaves = node = self.roots.astype(np.intp).repeat(len(part))
            start = np.tile(np.arange(len(part)) * part.shape[1], len(self.roots))
            walking = np.arange(len(node))
            # No walk is longer than the list of nodes, even in a file that was tampered with.
            for _ in self.value:
                for _ in range(STEPS_AT_ONCE):
                    cell = start + column.take(node)
                    right = cells.take(cell) > self.threshold.take(node)
                    if by_code:
                        right |= (self.codes_to_right.take(node) >> codes.take(cell)) & 1 > 0
                    node = children.take(2 * node + right)
                leaves[walking] = node
                if not len(going := np.flatnonzero(children.take(2 * node) != node)):
                    break
                node, start, walking = node.take(going), start.take(going), walking.take(going)
            yield leaves.reshape(len(self.roots), -1)


@dataclass(frozen=True, eq=False)
class Ensemble:
    """The members that carry weight, fitted on all rows."""

    texts: list[TextModel]
    engineer: FeatureEngineer
    members: dict[str, Linear | Trees]
    # The share of the common rows that they learned from.
    kept: float
    # A user's estimators are no plain data, and are never saved.
    own: Annotated[dict[str, Callable[[Matrix], Array]], Field(exclude=True)] = field(
        default_factory=dict
    )

    def predict(self, cases: Cases) -> dict[str, Array]:
        parts: dict[str, list[Array]] = {name: [] for name in (*self.members, *self.own)}
        for views in self._views(cases):
            for name, member in self.members.items():
                parts[name].append(member.predict(views.select(member.design)))
            for name, predict in self.own.items():
                parts[name].append(predict(views.plain))
        return {n: reweigh(np.concatenate(each), 1 / self.kept) for n, each in parts.items()}

    def contributions(self, cases: Cases, weights: dict[str, float]) -> Array:
        """`[case, feature]`: what each adds to the blend's log-odds. Codes follow numbers."""
        features, parts = cases.features, []
        for views in self._views(cases):
            total = np.zeros(
                (features.numbers.shape[1] + features.codes.shape[1], len(views.plain))
            )
            for name, member in self.members.items():
                added = member.contributions(views.select(member.design)).T * (weights[name] / 2)
                for column, sources in zip(
                    added, self.engineer.sources(member.design), strict=True
                ):
                    for source in sources:
                        total[source] += column
            parts.append(total.T)
        return np.vstack(parts)

    def _views(self, cases: Cases) -> Iterator[Views]:
        features: Features = cases.features
        if self.texts:
            scores = [
                model.predict(each) for model, each in zip(self.texts, cases.texts, strict=True)
            ]
            features = features.with_text_scores(np.hstack(scores))
        return map(self.engineer.transform, features.chunks())
