"""A goal for the catches or the false alarms, and what can be promised of it."""

import math

from .voice import Voice


def promised(voice: Voice, share: float, goal: float | None = None) -> str:
    """Rounded down, so that it can be given as the goal, but never to below a goal that it meets."""
    places = 2 if share >= 0.1 else 3
    floored = math.floor(share * 10**places) / 10**places
    return voice.percent(max(floored, goal if goal and share >= goal else 0), exact=True)


def _wanted(voice: Voice) -> dict[str, str]:
    goal = voice.results.goal
    assert goal is not None
    given = {"recall": goal.min_recall, "precision": goal.min_precision}
    return {name: voice.percent(share, exact=True) for name, share in given.items() if share}


def claim(voice: Voice) -> str:
    """The second half of a headline."""
    _, counts, wanted = voice.gettext, voice.results.advice.counts, _wanted(voice)
    if len(wanted) == 2:
        return _(
            "it catches at least {recall}, and at least {precision} of its flags are right.",
            **wanted,
        )
    if "recall" in wanted:
        share = voice.percent(counts.flagged_share)
        return _(
            "it catches at least {recall}, by flagging about {share} of all cases.",
            share=share,
            **wanted,
        )
    share = voice.share(counts.caught / counts.rare)
    return _(
        "at least {precision} of its flags are right, and it catches about {share}.",
        share=share,
        **wanted,
    )


def out_of_reach(voice: Voice) -> str:
    _, goal, wanted = voice.gettext, voice.results.goal, _wanted(voice)
    if goal is None or voice.results.advice.reason == "no_skill":
        return _(
            "The goal is out of reach: the model does not sort cases clearly better than chance."
        )
    if goal.attained.recall < (goal.min_recall or 0):
        return _(
            "The goal is out of reach: within your limit, the model can promise to catch {share}, not {recall}.",
            share=promised(voice, goal.attained.recall),
            **wanted,
        )
    named = wanted | {"share": promised(voice, goal.attained.precision)}
    if goal.min_recall:
        return _(
            "The goal is out of reach: to catch {recall}, the model can promise that {share} of its flags are right, not {precision}.",
            **named,
        )
    return _(
        "The goal is out of reach: the model can promise that {share} of its flags are right, not {precision}.",
        **named,
    )


def sentences(voice: Voice) -> list[str]:
    """How sure the goal is, or what else is within reach."""
    _, goal, advice = voice.gettext, voice.results.goal, voice.results.advice
    if goal is None or advice.too_early or not advice.counts.flagged:
        return []
    if goal.attained.met:
        return [_("Allowing for chance, we are 90% sure that this meets the goal on new cases.")]
    told = [_("These figures are for the nearest goal that is within reach.")]
    if other := goal.at_min_precision:
        told.append(
            _(
                "Or, with {precision} of its flags right, it can promise to catch {share}.",
                share=promised(voice, other.recall),
                **_wanted(voice),
            )
        )
    return told


def workload(voice: Voice) -> list[str]:
    """What stands in place of the money."""
    _, counts, volume = voice.gettext, voice.results.advice.counts, voice.results.wording.volume
    if not counts.flagged:
        return []
    told = [_("The workload is {n} {actions} {per}.", n=voice.number(voice.counts.flagged))]
    if volume and volume != voice.whole:
        named = {"n": voice.figure(counts.flagged_share * volume, 2), "per": voice.per(volume)}
        told.append(_("At your volume, that is about {n} {per}.", **named))
    return told


def table(voice: Voice) -> list[tuple[str, str, str, str]]:
    """Each measure in the test, as it can be promised, and as it is wanted."""
    _, goal, counts = voice.gettext, voice.results.goal, voice.results.advice.counts
    if goal is None:
        return []
    wanted, attained = _wanted(voice), goal.attained
    return [
        (
            _("Rare cases caught"),
            voice.percent(counts.caught / counts.rare),
            promised(voice, attained.recall, goal.min_recall),
            wanted.get("recall", "–"),
        ),
        (
            _("Flags that are right"),
            voice.percent(counts.caught / counts.flagged),
            promised(voice, attained.precision, goal.min_precision),
            wanted.get("precision", "–"),
        ),
    ]
