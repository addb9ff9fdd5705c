"""The sum behind a saving, set out so that a calculator gives the printed totals."""

import math
from dataclasses import dataclass

from ...results import Bill, Counts, Price
from .language import MINUS, significant
from .scale import out_of
from .voice import Voice

# Counts take decimals, and average prices more digits, until rounding moves the saving by less.
TOLERANCE = 0.01
MOST_DECIMALS = 3
AVERAGE_DIGITS = 3
# The largest sum is printed to this many digits, or in whole units if it has more.
SUM_DIGITS = 4


@dataclass(frozen=True)
class Step:
    label: str
    working: str
    amount: float
    is_total: bool = False
    # Whether its count has decimals.
    averaged: bool = False


def working(voice: Voice, counts: Counts, bill: Bill, whole: int) -> list[Step]:
    """For `whole` cases. The last step is the result."""
    # A baseline's own saving is against doing nothing.
    against_baseline = bill.baseline != "nobody" and bool(bill.saved.value)
    exact = whole * (bill.saved.value if against_baseline else bill.gain)
    for decimals in range(MOST_DECIMALS + 1):
        steps = _steps(voice, counts, bill, whole, decimals, against_baseline)
        if abs(steps[-1].amount - exact) <= TOLERANCE * abs(exact):
            break
    return steps


def _steps(
    voice: Voice, counts: Counts, bill: Bill, whole: int, decimals: int, against_baseline: bool
) -> list[Step]:
    _, costs = voice.gettext, voice.results.costs
    largest = whole * max(bill.averted, bill.catch_cost + bill.false_alarm_cost)
    places = max(SUM_DIGITS - 1 - math.floor(math.log10(largest or 1)), 0)
    places += places == 1

    def scaled(name: str, counts: Counts = counts) -> float:
        """Whole counts are the very ones that stand elsewhere on the page."""
        exact = round(getattr(counts, name) * whole / counts.total, decimals)
        return float(exact if decimals else getattr(out_of(whole, counts), name))

    def each(price: Price, total: float, count: int) -> float:
        if not (price.column and count):
            return (
                significant(price.amount, AVERAGE_DIGITS + decimals)
                if costs.assumed
                else price.amount
            )
        return significant(total * counts.total / count, AVERAGE_DIGITS + decimals)

    def product(label: str, count: str, price: float, sign: int, rate: float = 1) -> Step:
        share = [voice.percent(rate, exact=True)] * (rate < 1)
        shown = " × ".join([voice.number(scaled(count), decimals), *share, voice.amount(price)])
        return Step(
            label,
            shown,
            sign * round(scaled(count) * rate * price, places),
            averaged=scaled(count) % 1 > 0,
        )

    miss = each(costs.miss, bill.caught_stake, counts.caught)
    steps = [product(_("Losses averted"), "caught", miss, 1, costs.success_rate)]
    if bill.catch_cost:
        catch = each(costs.catch, bill.catch_cost, counts.caught)
        steps.append(product(_("Acting on real cases"), "caught", catch, -1))
    alarm = each(costs.false_alarm, bill.false_alarm_cost, counts.false_alarms)
    steps.append(product(_("False alarms"), "false_alarms", alarm, -1))
    if bill.fee:
        shown = f"{voice.number(whole)} × {voice.amount(bill.fee)}"
        steps.append(Step(_("The model’s fee"), shown, -round(whole * bill.fee, places)))
    gain = round(sum(step.amount for step in steps), places)
    steps.append(Step(_("Saving against doing nothing"), "", gain, is_total=True))
    if not against_baseline:
        return steps

    digits = AVERAGE_DIGITS + decimals if costs.per_row or costs.assumed else 12
    prices, today = (costs.benefit, costs.false_alarm.amount), voice.results.today
    rare, common, reach = scaled("rare"), scaled("common"), voice.results.decision.reach
    if today and bill.baseline in ("current", "current_limited"):
        rare, common = (scaled(name, today.within_limit) for name in ("caught", "false_alarms"))
        prices, reach = (today.benefit, today.false_alarm), 1
    benefit, alarm = (significant(price, digits) for price in prices)
    shown = f" {MINUS} ".join(
        f"{voice.number(count, decimals)} × {voice.amount(price)}"
        for count, price in ((rare, benefit), (common, alarm))
    )
    reach = significant(reach, 4)
    shown = shown if reach == 1 else f"{voice.percent(reach, exact=True)} × ({shown})"
    blind = round(reach * (rare * benefit - common * alarm), places)
    return [
        *steps,
        Step(_("Less what {baseline} would save"), shown, -blind),
        Step(_("Saving against {baseline}"), "", round(gain - blind, places), is_total=True),
    ]
