"""The gate between the rows and the results: nothing passes that rests on a few people.

A published figure comes from counts, from a column's groups or from amounts. The last two can show
a person, so both are coarsened here before any figure is made of them. Sums and differences of the
figures are then as safe as the figures themselves.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from ..arrays import Array
from ..dataset.dataset import Dataset
from ..dataset.text import Tokens
from ..errors import InputError
from ..models.stacker import reweigh
from ..policy.costs import Costs
from ..results import SMALLEST_GROUP, Bin, Unit
from .bins import OTHER, Binning

# Enough texts to show which words tell.
SAMPLED_TEXTS = 50_000


def groups(dataset: Dataset, name: str, values: Array, unit: Unit | None, most: int) -> Binning:
    """The groups of a column that may be shown. `values` are its own, or drawn from them."""
    column = dataset.columns[name]
    if dataset.is_private(name) and column.type.kind != "date" and unit != "length":
        binning = Binning.of_stand_ins(column, values)
    else:
        binning = Binning.of(column, values, unit, most)
    sizes = binning.sizes[:OTHER]
    shown = np.flatnonzero(sizes >= SMALLEST_GROUP)
    # A few hidden rows would show as the total less the rest, so the smallest group joins them.
    if len(shown) and 0 < sizes.sum() - sizes[shown].sum() < SMALLEST_GROUP:
        shown = np.delete(shown, sizes[shown].argmin())
    return binning.keeping(shown)


def rates(binning: Binning, rare: Array, weight: float) -> dict[int, Bin]:
    """The bins that can be shown, by their place. Without a named one, none tells anything."""
    shapes, sizes = binning.shapes, binning.sizes
    hits = np.bincount(binning.of_row, rare, len(shapes))
    return {
        place: Bin.model_validate(shape | {"rows": size, "rate": reweigh(hit / size, weight)})
        for place, (shape, size, hit) in enumerate(zip(shapes, sizes, hits, strict=True))
        if size >= SMALLEST_GROUP and len(binning.named)
    }


def rule_columns(dataset: Dataset) -> list[str]:
    """Those that a simple rule may name: public, and the same in a database as they were here."""
    costs, roles = dataset.costs, dataset.roles
    return [
        name
        for name in dict.fromkeys([*roles.used, *costs.columns])
        if dataset.columns[name].type.kind != "date"
        and not (name in roles.texts or name in roles.leaking_rows or costs.blanks.get(name))
        and not dataset.is_private(name)
    ]


def telling_words(dataset: Dataset, name: str, weight: float) -> list[Bin]:
    """Of a public text: the words that go most with the event, if ten separate cases use them."""
    if dataset.is_private(name):
        return []
    texts, rare = dataset.texts[dataset.layout.texts.index(name)], dataset.rare
    step = len(rare) // SAMPLED_TEXTS + 1
    words = Tokens.of(texts[::step]).words()
    uses = pd.DataFrame({"word": words.places, "row": words.rows * step}).drop_duplicates()
    uses = uses.assign(rare=rare[uses["row"]], group=dataset.roles.groups[uses["row"]])
    found = uses.groupby("word").agg(
        rows=("row", "size"), rate=("rare", "mean"), groups=("group", "nunique")
    )
    found["lead"] = (found["rate"] - rare.mean()) * np.sqrt(found["rows"])
    # A number, or anything with an @, could be somebody's own.
    plain = np.array([words.vocabulary[place].isalpha() for place in found.index], bool)
    found = found[(found["groups"] >= SMALLEST_GROUP) & (found["lead"] > 0) & plain]
    best = found.sort_values("lead", ascending=False)
    return [
        Bin(kind="label", label=words.vocabulary[place], rows=rows, rate=reweigh(rate, weight))
        for place, rows, rate in zip(best.index, best["rows"], best["rate"], strict=True)
    ]


@dataclass(frozen=True)
class Pools:
    """For each cost, every row's pool: ten or more rows with similar amounts, priced together."""

    of_row: list[Array]

    @classmethod
    def of(cls, costs: Costs, exact: list[Array]) -> Self:
        """No pool straddles one of the `exact` sets of rows, unless a side would be too small."""
        return cls([_pools(each, exact) if each.ndim else each for each in costs.amounts])

    def apply(self, costs: Costs) -> Costs:
        miss, false_alarm, catch = (
            _pooled(amounts, pools) if amounts.ndim else amounts
            for amounts, pools in zip(costs.amounts, self.of_row, strict=True)
        )
        return replace(costs, miss=miss, false_alarm=false_alarm, catch=catch)


def _pools(amounts: Array, exact: list[Array]) -> Array:
    """A zero would hide nothing, so zeros are a pool of their own, numbered 0."""
    rows = np.flatnonzero(amounts)
    if 0 < len(rows) < SMALLEST_GROUP:
        raise InputError(
            f"A cost column is above zero in only {len(rows)} tested rows, whose amounts the "
            "report would give away. Give one average cost instead."
        )
    strata = np.zeros(len(rows), int)
    for inside in exact:
        halves = 2 * strata + inside[rows]
        sizes = np.bincount(halves, minlength=2 * strata.max(initial=0) + 2).reshape(-1, 2)
        divisible = sizes.min(axis=1) >= SMALLEST_GROUP
        strata = pd.factorize(np.where(divisible[strata], halves, 2 * strata))[0]
    # From the largest amount down, so that the odd rows join the pool where they matter least.
    order = np.lexsort((-amounts[rows], strata))
    strata, sizes = strata[order], np.bincount(strata)
    counts = sizes // SMALLEST_GROUP
    rank = np.arange(len(rows)) - (np.cumsum(sizes) - sizes)[strata]
    pools = np.zeros(len(amounts), int)
    within = np.minimum(rank // SMALLEST_GROUP, counts[strata] - 1)
    pools[rows[order]] = 1 + (np.cumsum(counts) - counts)[strata] + within
    return pools


def _pooled(amounts: Array, pools: Array) -> Array:
    """Each pool's total, shared equally but for amounts of another order of magnitude.

    Those keep it, to a power of two, or one huge case that a rule misses would pass as caught.
    """
    logs = np.log2(np.where(amounts > 0, amounts, 1))
    typical = np.bincount(pools, logs) / np.maximum(np.bincount(pools), 1)
    shares = 2 ** (logs - typical[pools]).round()
    totals = np.bincount(pools, amounts)[pools]
    pooled: Array = totals * shares / np.bincount(pools, shares)[pools]
    return pooled
