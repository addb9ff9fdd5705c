"""How the rule serves each group. Every group is tested, and only then is the table shortened."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
import pandas as pd

from ..arrays import Array
from ..dataset.dataset import Dataset
from ..results import EventKind, Interval, Segment, SegmentMetrics, Unit
from ..validation.sample_size import design_effect
from . import disclosure
from .bins import OTHER, Binning
from .evaluator import Evaluator
from .metrics import wilson

MOST_GROUPS = 20
# The chance of naming any group by mistake, however many there are.
FALSE_FINDINGS = 0.05
# A gap that a reader would call plain: ten points, or half as many false alarms again.
PLAIN_GAP, PLAIN_RATIO = 0.1, 1.5
# A gap that is not beyond chance is pointed out only if it rests on this many rows.
FEWEST_FOR_A_HINT = 10
# One or two mistakes are an accident, however perfect the record elsewhere.
FEWEST_MISTAKES = 3
Measure = Literal["recall", "false_alarm_rate"]


@dataclass(frozen=True)
class Errors:
    """For each bin, the rule's mistakes on one class, and how many independent rows they are of."""

    wrong: Array
    rows: Array
    effective: Array

    @classmethod
    def count(cls, binning: Binning, rows: Array, wrong: Array, groups: Array) -> Self:
        bins, wrong, groups = binning.of_row[rows], wrong[rows], pd.factorize(groups[rows])[0]
        width = len(binning.shapes)
        sizes = np.bincount(bins, minlength=width)
        # Kish's design effect for each bin, from the likeness within groups over all of them.
        typical = (np.bincount(groups) ** 2).sum() / len(groups)
        likeness = min((design_effect(wrong, groups) - 1) / (typical - 1), 1) if typical > 1 else 0
        cells, counts = np.unique(groups.astype(np.int64) * width + bins, return_counts=True)
        together = np.bincount(cells % width, counts**2, width) / np.maximum(sizes, 1)
        effective = sizes / (1 + likeness * np.maximum(together - 1, 0))
        return cls(np.bincount(bins, wrong, width), sizes, effective)

    @property
    def share(self) -> Array:
        share: Array = self.wrong / np.maximum(self.rows, 1)
        return share

    @property
    def share_elsewhere(self) -> Array:
        share: Array = (self.wrong.sum() - self.wrong) / np.maximum(self.rows.sum() - self.rows, 1)
        return share

    def chance(self) -> Array:
        """Of so many mistakes in each bin if it were like the rest: Fisher's exact test."""
        from scipy.stats import hypergeom  # Slow to load, and most builds name no segment.

        here, there = self.effective.round(), (self.effective.sum() - self.effective).round()
        wrong = (self.share * here).round()
        wrong_in_all = wrong + (self.share_elsewhere * there).round()
        chance: Array = hypergeom.sf(wrong - 1, here + there, wrong_in_all, here)
        return np.nan_to_num(chance, nan=1)

    def interval(self, place: int, of_right: bool) -> Interval | None:
        share, rows = self.share[place], self.effective[place]
        return wilson((1 - share if of_right else share) * rows, rows) if rows else None


def segment(name: str, dataset: Dataset, flags: Array, evaluator: Evaluator) -> Segment:
    column, rare, rows = dataset.columns[name], evaluator.rare, evaluator.graded
    unit: Unit | None = "date" if column.type.kind == "date" else None
    groups = evaluator.experiment.groups[rows]

    def errors(binning: Binning) -> dict[Measure, Errors]:
        return {
            "recall": Errors.count(binning, rare, ~flags, groups),
            "false_alarm_rate": Errors.count(binning, ~rare, flags, groups),
        }

    every = disclosure.groups(dataset, name, column.values[rows], unit, MOST_GROUPS)
    tested = errors(every)
    chances = {measure: _chance_of_plain_gap(measure, each) for measure, each in tested.items()}
    bar = FALSE_FINDINGS / (len(tested) * int(np.count_nonzero(every.sizes)))
    least_chance = np.minimum(*chances.values())

    named = every.named
    clear = np.where(least_chance < FALSE_FINDINGS, least_chance, 1)
    kept = np.sort(named[np.lexsort((-every.sizes[named], clear[named]))][:MOST_GROUPS])
    shown = every.keeping(kept)
    counted, origins = errors(shown), [*kept, *range(OTHER, 0)]
    found = []
    for place, each in disclosure.rates(shown, rare, evaluator.experiment.common_weight).items():
        # Once tested groups have joined the others, that row is no longer one that was tested.
        mixed = each.kind == "other" and len(kept) < len(named)
        chance = {m: 1.0 if mixed else float(c[origins[place]]) for m, c in chances.items()}
        found.append(
            SegmentMetrics(
                bin=each,
                rare=counted["recall"].rows[place],
                recall=counted["recall"].interval(place, of_right=True),
                false_alarm_rate=counted["false_alarm_rate"].interval(place, of_right=False),
                worse=[measure for measure in chance if chance[measure] < bar],
                maybe_worse=[
                    measure
                    for measure in chance
                    if bar <= chance[measure] < 1
                    and counted[measure].rows[place] >= FEWEST_FOR_A_HINT
                ],
                chance=min(chance.values()),
            )
        )
    return Segment(column=name, unit=unit, groups=found)


def event_kinds(dataset: Dataset, flags: Array, evaluator: Evaluator) -> list[EventKind]:
    """The recall for each of the event's labels, if it has several."""
    labels, rows = dataset.profile.positive_labels, evaluator.graded
    if len(labels) < 2:
        return []
    binning = Binning([{"label": label} for label in labels], dataset.kinds[rows])
    missed = Errors.count(binning, evaluator.rare, ~flags, evaluator.experiment.groups[rows])
    worse = _chance_of_plain_gap("recall", missed) < FALSE_FINDINGS / len(labels)
    return [
        EventKind(
            label=label,
            rare=missed.rows[place],
            caught=missed.rows[place] - missed.wrong[place],
            recall=missed.interval(place, of_right=True),
            worse=bool(worse[place]),
        )
        for place, label in enumerate(labels)
    ]


def _chance_of_plain_gap(measure: Measure, errors: Errors) -> Array:
    """1 for a bin that is not plainly worse than the rest."""
    share, elsewhere = errors.share, errors.share_elsewhere
    plain = share >= elsewhere + PLAIN_GAP
    if measure == "false_alarm_rate":
        plain |= (share >= PLAIN_RATIO * elsewhere) & (share > 0)
    plain &= (share * errors.effective).round() >= FEWEST_MISTAKES
    return np.where(plain & (errors.rows < errors.rows.sum()), errors.chance(), 1)
