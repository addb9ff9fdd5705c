"""The advice beside today's practice, and for each kind of event."""

import math

from ...results import Interval, Performance
from .scale import out_of, part_of
from .voice import Voice


def today_sentences(voice: Voice) -> list[str]:
    """What the team's own flags do, where the advice is another."""
    _, results, today = voice.gettext, voice.results, voice.results.today
    if today is None or results.advice.too_early:
        return []
    told, counts = [], out_of(voice.whole, today.performance)
    named = {"flagged": voice.number(counts.flagged), "caught": voice.number(counts.caught)}
    if today.other_is_advised:
        told.append(_("Today’s practice flags {flagged} and catches {caught}.", **named))
    if today.attained and not today.attained.met:
        told.append(_short_of_the_goal(voice, today.performance))
    if today.within_limit.flagged < today.performance.flagged:
        told.append(_("Today’s flags are more than your limit allows."))
    return told


def _short_of_the_goal(voice: Voice, tested: Performance) -> str:
    _, goal = voice.gettext, voice.results.goal
    wanted = (goal.min_recall or 0, goal.min_precision or 0) if goal else (0, 0)
    if tested.recall >= wanted[0] and (tested.precision or 0) >= wanted[1]:
        return _("It met the goal in the test, but too narrowly to promise that on new cases.")
    return _("It falls short of the goal.")


def saving_against_today(voice: Voice) -> list[str]:
    """Where today's practice is the baseline, the headline's saving is already against it."""
    _, results, today = voice.gettext, voice.results, voice.results.today
    if (
        not (today and today.other_is_advised and results.advice.bill)
        or results.costs.assumed
        or results.decision.baseline == "current"
    ):
        return []
    loses = today.performance.cost > results.decision.cost_nobody
    money = {name: voice.amount(each * voice.whole, 2) for name, each in today.saved}
    return [
        *([_("Today’s practice costs more than doing nothing.")] if loses else []),
        _(
            "Against today, the saving is about {amount} {per} (likely {low} to {high}).",
            amount=money.pop("value"),
            **money,
        ),
    ]


def today_rows(voice: Voice) -> list[tuple[str, list[tuple[str, str]]]]:
    """Flagged, caught, and caught by it alone, for both rules. Then the change, with its range."""
    _, today = voice.gettext, voice.results.today
    if today is None:
        return []
    before, after = (out_of(voice.whole, each) for each in (today.performance, today.other))
    both = part_of(before.rare, today.performance.caught - today.only_today, today.other.rare)
    both = min(both, before.caught, after.caught)

    def signed(count: float) -> str:
        return "+" * (count > 0) + voice.number(count)

    def change(count: int, interval: Interval) -> tuple[str, str]:
        low = min(math.floor(round(interval.low * voice.whole, 6)), count)
        high = max(math.ceil(round(interval.high * voice.whole, 6)), count)
        return signed(count), _("{low} to {high}", low=signed(low), high=signed(high))

    other = _("This advice") if today.other_is_advised else _("With the model")
    rows = [
        (name, [(voice.number(n), "") for n in (each.flagged, each.caught, each.caught - both)])
        for name, each in ((_("Today’s practice"), before), (other, after))
    ]
    flagged = change(after.flagged - before.flagged, today.more_flagged)
    caught = change(after.caught - before.caught, today.more_caught)
    return [*rows, (_("Change"), [flagged, caught, ("", "")])]


def kinds_sentence(voice: Voice) -> str:
    _ = voice.gettext
    shares = [
        _("{share} of {kind}", share=voice.share(kind.recall.value), kind=voice.quoted(kind.label))
        for kind in voice.results.kinds
        if kind.recall
    ]
    return _("By kind, it catches {shares}.", shares=voice.join(shares)) if shares else ""
