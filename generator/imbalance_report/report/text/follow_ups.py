"""Whether the promise came true, and what changed between editions."""

from datetime import date
from typing import NamedTuple

from ...results import Cause, Edition, FollowUp, RunningTotal, Yield
from . import vocabulary
from .voice import Voice


class Story(NamedTuple):
    headline: str
    # What can be known from the file, and how far to trust it.
    known: list[str]
    causes: list[str]


def story(voice: Voice, each: FollowUp) -> Story:
    causes = [_cause(voice, each, cause) for cause in each.causes]
    if each.shifts and not any(cause.code == "cases" for cause in each.causes):
        causes.append(
            voice.gettext(
                "These columns look different from before: {columns}.",
                columns=_shifted(voice, each),
            )
        )
    return Story(headline(voice, each), _known(voice, each), causes)


def headline(voice: Voice, each: FollowUp) -> str:
    standing = voice.name("PROMISES", each.standing)
    return f"{each.name}: {standing} {against_the_promise(voice, each)}"


def against_the_promise(voice: Voice, each: FollowUp) -> str:
    """By the measure that fell short, or else by the first."""
    _, measures = voice.gettext, each.measures
    if each.known in ("some", "none") or not measures:
        return _(
            "The rule flagged {n} of {total} {cases}.",
            n=voice.number(each.flagged),
            total=voice.number(each.cases),
        )
    worded = [name for name in measures if name != "saved" or each.promised.saved is not None]
    name = next(
        (n for n in worded if measures[n].standing == "short"), worded[0] if worded else None
    )
    if name == "saved":
        promised, delivered = (
            voice.amount(side.saved or 0, 2) for side in (each.promised, each.delivered)
        )
        return _(
            "We promised a saving of {promised}, and got {delivered}.",
            promised=promised,
            delivered=delivered,
        )
    if name is None:
        return _(
            "We promised {promised} catches, and got {delivered}.",
            promised=voice.number(each.promised.caught),
            delivered=voice.number(each.delivered.caught),
        )
    shares = {
        "promised": voice.share(measures[name].promised),
        "delivered": voice.share(measures[name].delivered),
    }
    return {
        "savings": _(
            "We promised to save {promised} of the cost, and saved {delivered}.", **shares
        ),
        "recall": _("We promised to catch at least {promised}, and caught {delivered}.", **shares),
        "precision": _(
            "We promised that at least {promised} of the flags would be right, and {delivered} were.",
            **shares,
        ),
    }[name]


def _known(voice: Voice, each: FollowUp) -> list[str]:
    _, told = voice.gettext, []
    if "unreviewed" in each.doubts:
        told.append(
            _(
                "The file shows no real case where several are to be expected, so we take it that nobody looked there."
            )
        )
    if each.known == "flagged":
        told.append(
            _(
                "Outcomes are known only for the flagged cases. What was missed is an estimate, and could be far higher."
            )
        )
    elif each.known == "some":
        told.append(
            _(
                "Too few outcomes are known to judge. So far, flags found real: {confirmed}. Found false: {cleared}. The other figures are the model’s own estimates.",
                confirmed=voice.number(each.confirmed),
                cleared=voice.number(each.cleared),
            )
        )
    elif each.known == "none":
        told.append(
            _(
                "No outcome is known yet. The figures are the model’s own estimates, and cannot show whether it is still right."
            )
        )
    if each.standing == "unclear" and each.measures and "acted" not in each.doubts:
        told.append(_("There is too much chance in the promise and in this file to say more."))
    if each.workload_is_off:
        flagged = {"n": voice.number(each.flagged), "promised": voice.number(each.promised.flagged)}
        told.append(
            _(
                "The workload is far from the promised one: {n} {actions}, against {promised}.",
                **flagged,
            )
        )
    if "acted" in each.doubts:
        told.append(
            _("The shortfall is about what successful action would do to the recorded outcomes.")
        )
    if "acting" in each.doubts:
        told.append(
            _(
                "Acting changes the outcome. So the file must hold what would have happened without it: cases that nobody acted on, or what a review found before anyone acted."
            )
        )
    if each.rows_with_old_ids:
        told.append(
            _(
                "Rows with the ID of an earlier row, but other values: {n}. They count as new cases. If they are the same cases, these figures are wrong.",
                n=voice.number(each.rows_with_old_ids),
            )
        )
    if each.revised_by:
        name = voice.quoted(each.revised_by)
        told.append(_("These figures were updated from the file of {name}.", name=name))
    if "pooled" in each.doubts:
        told.append(
            _("A few cases’ amounts were averaged with similar ones, to keep them private.")
        )
    return told


def _shifted(voice: Voice, each: FollowUp) -> str:
    return voice.columns([shift.column for shift in each.shifts[:3]])


def _cause(voice: Voice, each: FollowUp, cause: Cause) -> str:
    _, before, after = voice.gettext, each.rate(each.promised), each.rate(each.delivered)
    rates = {"before": voice.percent(before), "after": voice.percent(after)}
    if cause.code == "rate" and any(other.code == "cases" for other in each.causes):
        told = _("The event’s rate is {after}, which is not what such cases used to give.", **rates)
    elif cause.code == "rate" and after < before:
        told = _("The event became rarer: {after} of the cases, where it was {before}.", **rates)
    elif cause.code == "rate":
        told = _("The event became commoner: {after} of the cases, where it was {before}.", **rates)
    elif cause.code == "cases":
        told = _("The cases changed, above all in {columns}.", columns=_shifted(voice, each))
    elif cause.code == "behaviour":
        told = _(
            "The same kinds of case now behave differently from those that the rule learned from."
        )
    else:
        told = _(
            "Flagged cases are real less often. Only the other cases’ outcomes could show whether the event became rarer or has moved."
        )
    if cause.saved is None:
        return told
    amount = voice.amount(abs(cause.saved), 2)
    money = (
        _("That took about {amount} off the saving.", amount=amount)
        if cause.saved < 0
        else _("That added about {amount} to the saving.", amount=amount)
    )
    return f"{told} {money}"


def _step(voice: Voice, each: FollowUp) -> str:
    _ = voice.gettext
    if each.step == "move_line":
        return _("Move the line: ask the analyst to set it for the new rate.")
    if each.step == "rebuild":
        return _("Rebuild: ask the analyst for a new report on the newer cases.")
    if each.standing == "kept":
        return _("Carry on.")
    return _("Carry on, and follow up again with more outcomes.")


def next_step(voice: Voice) -> str:
    """The latest follow-up's, unless an earlier shortfall or the total still calls for more."""
    results = voice.results
    if not results.promise_is_broken:
        return _step(voice, results.follow_ups[-1])
    short = [each for each in results.follow_ups if each.standing == "short"]
    return _step(
        voice, (short or [results.follow_ups[-1].model_copy(update={"step": "rebuild"})])[-1]
    )


def latest_standing(voice: Voice) -> list[str]:
    _, results = voice.gettext, voice.results
    if not results.follow_ups:
        return []
    latest = results.follow_ups[-1]
    told = [headline(voice, latest)]
    if latest.stamp != results.stamp:
        told.append(_("That was under earlier costs or settings."))
    if results.promise_is_broken and latest.standing != "short":
        short = [each.name for each in results.follow_ups if each.standing == "short"]
        told.append(
            _("The earlier shortfall ({name}) still stands.", name=short[-1])
            if short
            else _("Taken with the earlier files, the promise is not being kept.")
        )
    if results.advice.reason == "own_model_better":
        told.append(_("That is the audited model, which is the one in service."))
    return told


def rows(voice: Voice, each: FollowUp | RunningTotal) -> list[tuple[str, str, str, bool]]:
    """Each figure's name, as promised and as delivered, and whether the second is an estimate."""
    _ = voice.gettext
    names = {
        "caught": _("Caught"),
        "missed": _("Missed"),
        "false_alarms": _("False alarms"),
        "saved": _("Saving"),
        "savings": _("Cost avoided"),
    }

    def shown(side: Yield, name: str) -> str:
        value = getattr(side, name)
        if name in ("caught", "missed", "false_alarms") and value < 1:
            return voice.figure(value, 1)
        return (
            voice.amount(value, 2)
            if name == "saved"
            else voice.share(value)
            if name == "savings"
            else voice.number(value)
        )

    return [
        (label, shown(each.promised, name), shown(each.delivered, name), name in each.estimated)
        for name, label in names.items()
        if getattr(each.promised, name) is not None
    ]


def chance_sentence(voice: Voice, each: FollowUp) -> str:
    if not (saved := each.measures.get("saved")) or each.promised.saved is None:
        return ""
    low, high = (
        voice.amount((saved.promised + sign * saved.margin) * each.cases, 2) for sign in (-1, 1)
    )
    return voice.gettext(
        "With nothing changed, chance alone would put the saving between {low} and {high}.",
        low=low,
        high=high,
    )


def badge_of(voice: Voice, edition: Edition) -> str:
    key = edition.reason if edition.reason in vocabulary.BADGES else edition.action
    return voice.gettext(vocabulary.BADGES[key][0])


def dated(voice: Voice, day: str) -> str:
    return voice.day(date.fromisoformat(day))


def changes(voice: Voice) -> list[str]:
    """Since the edition before."""
    _, now, then = voice.gettext, voice.results.edition, voice.results.editions[-1]

    def both(show: str, name: str) -> dict[str, str]:
        return {
            key: getattr(voice, show)(getattr(each, name))
            for key, each in (("before", then), ("after", now))
        }

    advice = {
        "before": voice.quoted(badge_of(voice, then)),
        "after": voice.quoted(badge_of(voice, now)),
    }
    told = [
        _("The advice is the same: {after}.", **advice)
        if advice["before"] == advice["after"]
        else _("The advice changed from {before} to {after}.", **advice)
    ]
    if now.savings and then.savings:
        shares = {
            "before": voice.share(then.savings.value),
            "after": voice.share(now.savings.value),
        }
        told.append(_("The saving was {before}, and is now {after}.", **shares))
        if now.baseline != then.baseline:
            told.append(
                _(
                    "It was against {before}, and is now against {baseline}.",
                    before=voice.name("BASELINES", then.baseline),
                )
            )
        elif shares["before"] != shares["after"] and now.savings.could_equal(then.savings):
            told.append(_("That could be chance."))
    else:
        told.append(
            _(
                "The share of cases flagged was {before}, and is now {after}.",
                **both("percent", "flagged_share"),
            )
        )
    told.append(_("The rate was {before}, and is now {after}.", **both("percent", "rate")))
    if now.columns and then.columns:
        columns = both("columns", "columns")
        same = set(now.columns) == set(then.columns)
        told.append(
            _("The main columns are the same.")
            if same
            else _("The main columns were {before}, and are now {after}.", **columns)
        )
    return told
