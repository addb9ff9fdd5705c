"""How much evidence rows hold when they come in groups."""

import numpy as np

from ..arrays import Array

# Unless the groups are clearly worth more than one case each, each counts as one.
CASES_PER_GROUP = 2


def design_effect(marked: Array, groups: Array) -> float:
    """How many times the grouping multiplies the variance of the marked share (Kish 1965)."""
    share = marked.mean()
    excess = np.bincount(groups, marked) - share * np.bincount(groups)
    return max(float(excess @ excess / (len(marked) * share * (1 - share) or 1)), 1.0)


def independent_cases(rare: Array, groups: Array, copies: Array) -> int:
    """The rare rows' worth as evidence. Seven customers are seven cases, however many rows."""
    distinct, holders = (len(np.unique(codes[rare])) for codes in (copies, groups))
    # Twenty hospitals with a hundred unrelated cases each are worth far more than twenty.
    effective = min(round(rare.sum() / design_effect(rare, groups)), distinct)
    return int(effective) if effective >= CASES_PER_GROUP * holders else holders
