"""Counts out of one denominator, which add up and never round a real case away."""

from dataclasses import dataclass

from ...results import Counts, Results
from .language import nearest_whole

# Counts out of a round number hold this many rare cases, and the reader's volume at least that.
VISIBLE_CASES, FEWEST_IN_VOLUME = 100, 10
# As many as a phone shows at a glance.
MOST_ICONS = 240


def denominator(results: Results) -> int:
    """The reader's own volume if the rare class shows in it, or else a round number."""
    decision, volume = results.decision, results.wording.volume
    rate = min(decision.rare, decision.total - decision.rare) / decision.total
    if decision.verdict == "too_few_cases":
        return decision.total
    if volume and volume * rate >= FEWEST_IN_VOLUME:
        return volume
    # Showing far more cases than were tested would suggest a precision that is not there.
    visible = min(VISIBLE_CASES, decision.rare)
    return next((10**power for power in range(3, 9) if 10**power * rate >= visible), 10**9)


def part_of(whole: int, part: int, of: int) -> int:
    """`part` out of `of`, as a count out of `whole`. Only none is 0, and only all is `whole`."""
    if part in (0, of):
        return whole if part else 0
    scaled = nearest_whole(whole * part / of)
    return min(max(scaled, 1), whole - 1) if whole > 1 else scaled


def out_of(whole: int, counts: Counts) -> Counts:
    rare = part_of(whole, counts.rare, counts.total)
    caught = part_of(rare, counts.caught, counts.rare)
    alarms = part_of(whole - rare, counts.false_alarms, counts.total - counts.rare)
    return Counts(
        caught=caught, missed=rare - caught, false_alarms=alarms, cleared=whole - rare - alarms
    )


@dataclass(frozen=True)
class Icons:
    """How many icons show each outcome, when one stands for `each` cases."""

    each: int
    caught: int
    missed: int
    false_alarms: int

    @classmethod
    def of(cls, counts: Counts) -> "Icons":
        shown = counts.rare + counts.false_alarms
        sizes = (step * 10**power for power in range(13) for step in (1, 2, 5))
        each = next(size for size in sizes if shown / size <= MOST_ICONS)
        parts = counts.caught, counts.missed, counts.false_alarms
        return cls(each, *(max(nearest_whole(part / each), min(part, 1)) for part in parts))
