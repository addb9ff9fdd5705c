"""The line that meets a goal for recall or precision on new cases, and not only on those tested."""

from dataclasses import dataclass
from typing import NamedTuple, get_args

import numpy as np
import pandas as pd
from scipy.special import betaincinv

from ..arrays import Array
from ..models.stacker import reweigh
from ..policy.caseload import Caseload
from ..policy.policies import AboveLine, ExpectedGain, Form, Policy
from ..results import Attainment
from ..validation.sample_size import design_effect

CONFIDENCE = 0.9
# Fewer mistakes than this cannot show whether they cluster, so a group then counts as one case.
FEWEST_MISTAKES = 5
# Round enough to print, and about 2% apart.
STEPS = np.concatenate([np.arange(100, 200, 2), np.arange(200, 500, 5), np.arange(500, 1000, 10)])
LINES = np.unique(
    [0, *(step / 10**power for step in STEPS for power in range(3, 9)), *np.arange(900, 1000) / 1e3]
)


def lower_bound(hits: Array, trials: Array) -> Array:
    """Of a share, one-sided (Clopper and Pearson 1934)."""
    return np.where(hits > 0, betaincinv(hits, trials - hits + 1, 1 - CONFIDENCE), 0.0)


class Fitted(NamedTuple):
    policy: Policy
    attained: Attainment
    at_min_precision: Attainment | None = None


@dataclass(frozen=True, eq=False)
class GoalTest:
    min_recall: float | None
    min_precision: float | None
    # With costs, the cheapest of the rules that meet the goal is wanted.
    priced: bool
    rare: Array
    common_weight: float
    # The groups, then any stretches of time.
    clusterings: list[Array]

    def attained(self, flags: Array) -> Attainment:
        caught, alarms = (np.array([np.sum(flags & side)]) for side in (self.rare, ~self.rare))
        recall, precision = self._bounds(caught, alarms, clustered_as=flags)
        return self._attainment(recall[0], precision[0])

    def met_by_lot(self, share: float) -> bool:
        """By acting on a share of the cases, with no model. No flag at all is no false alarm."""
        precision = reweigh(float(self.rare.mean()), self.common_weight) if share else 1
        return self._attainment(share, precision).met

    def fit(self, caseload: Caseload, capacity: float | None) -> Fitted:
        """The best rule that meets the goal, or else the one that comes nearest."""
        if self.priced:
            cheapest = ExpectedGain(capacity).fit(caseload)
            flags = cheapest.predict(caseload)
            attained = self.attained(flags)
            if attained.met or not (flags.any() or self.min_recall):
                return Fitted(cheapest, attained.model_copy(update={"met": True}))
        forms = get_args(Form) if caseload.costs.per_row and not capacity else ("alone",)
        lines = _Lines.tally(forms, caseload, capacity, self.rare, self.common_weight)
        # How far mistakes cluster shows only once there is a line to make them.
        first = self._choose(lines, capacity, None).policy.fit(caseload).predict(caseload)
        chosen = self._choose(lines, capacity, first)
        chosen.policy.fit(caseload)
        return chosen

    def _choose(self, lines: "_Lines", capacity: float | None, like: Array | None) -> Fitted:
        recall, precision = self._bounds(lines.caught, lines.alarms, like)
        catches = recall >= (self.min_recall or 0)
        right = precision >= (self.min_precision or 0)
        fewest = -(lines.caught + self.common_weight * lines.alarms)

        def best(among: Array, merit: Array) -> int:
            """Among equals, the one with the fewest flags, and then the highest line."""
            return int(np.lexsort((fewest, merit, among))[-1])

        other = None
        if (catches & right).any():
            wanted = lines.gain if self.priced else fewest if self.min_recall else lines.caught
            place = best(catches & right, wanted)
        elif catches.any():
            place = best(catches, precision)
            if right.any():
                at = best(right, recall)
                other = self._attainment(recall[at], precision[at])
        else:
            place = best(right, recall)
        form, line = divmod(place, len(LINES))
        policy = AboveLine(capacity, float(LINES[line]), lines.forms[form])
        return Fitted(policy, self._attainment(recall[place], precision[place]), other)

    def _attainment(self, recall: float, precision: float) -> Attainment:
        met = recall >= (self.min_recall or 0) and precision >= (self.min_precision or 0)
        return Attainment(recall=recall, precision=precision, met=bool(met))

    def _bounds(
        self, caught: Array, alarms: Array, clustered_as: Array | None
    ) -> tuple[Array, Array]:
        rare, flags, cases = self.rare, clustered_as, self.rare.sum()
        of_cases = 1 if flags is None else self._clustering(~flags, among=rare)
        of_flags = 1 if flags is None else self._clustering(~rare, among=flags)
        recall = lower_bound(caught / of_cases, cases / of_cases)
        right = lower_bound(caught / of_flags, (caught + alarms) / of_flags)
        # Flagging everybody misses nobody, however few were tested.
        everybody = caught + alarms == len(rare)
        return np.where(everybody, 1.0, recall), reweigh(right, self.common_weight)

    def _clustering(self, mistakes: Array, among: Array) -> float:
        """How many of these rows are worth one that stands alone."""
        if not among.any():
            return 1.0
        clusterings = [pd.factorize(each[among])[0] for each in self.clusterings]
        if mistakes[among].sum() < FEWEST_MISTAKES:
            return float((np.bincount(clusterings[0]) ** 2).sum() / among.sum())
        return max(design_effect(mistakes[among], each) for each in clusterings)


class _Lines(NamedTuple):
    """What each form flags at each of `LINES`, one form after another."""

    forms: tuple[Form, ...]
    caught: Array
    alarms: Array
    # As the risks expect it. The outcomes would pick the line that was luckiest.
    gain: Array

    @classmethod
    def tally(
        cls,
        forms: tuple[Form, ...],
        caseload: Caseload,
        capacity: float | None,
        rare: Array,
        weight: float,
    ) -> "_Lines":
        has_place = AboveLine(capacity, 0).fit(caseload).predict(caseload)
        gains = np.nan_to_num(caseload.gains) * np.where(rare, 1, weight)
        totals = []
        for form in forms:
            urgency = np.where(has_place, AboveLine(capacity, 0, form).urgency(caseload), 0)
            passed = LINES.searchsorted(urgency)
            sums = [np.bincount(passed, each, len(LINES) + 1) for each in (rare, ~rare, gains)]
            totals.append(np.cumsum(np.array(sums)[:, :0:-1], axis=1)[:, ::-1])
        return cls(forms, *np.hstack(totals))
