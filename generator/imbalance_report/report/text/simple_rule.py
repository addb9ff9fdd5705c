"""The simple rule in words."""

from ...results import KEEPS_ENOUGH, Condition, RuleLine
from .voice import Voice


def condition(voice: Voice, test: Condition) -> str:
    _, named = voice.gettext, {"column": voice.columns([test.column]), "value": ""}
    if test.only is not None:
        return _("{column} is {value}", **named | {"value": voice.value(test.only)})
    if test.number is not None:
        named["value"] = (voice.score if test.number % 1 else voice.value)(test.number)
    elif test.labels:
        named["value"] = voice.join([*map(voice.quoted, test.labels)], "or")
    return {
        "at_least": _("{column} is {value} or more", **named),
        "below": _("{column} is under {value}", **named),
        "one_of": _("{column} is {value}", **named),
        "none_of": _("{column} is anything but {value}", **named),
        "blank": _("{column} is blank", **named),
        "filled": _("{column} is filled in", **named),
    }[test.test]


def line(voice: Voice, rule_line: RuleLine) -> str:
    # After a list with "or", a reader cannot tell how far an "and" reaches.
    lists_last = sorted(rule_line.conditions, key=lambda each: len(each.labels) > 1)
    return voice.join([condition(voice, each) for each in lists_last])


def opening(voice: Voice) -> str:
    """What goes before the lines."""
    _, rule = voice.gettext, voice.results.simple_rule
    if rule is None or not rule.lines:
        return _("No short rule does better than {baseline}.")
    if rule.excepting:
        return voice.ngettext(
            "Flag every case, except when this is true:",
            "Flag every case, except when any of these is true:",
            len(rule.lines),
        )
    return voice.ngettext(
        "Flag a case when this is true:", "Flag a case when any of these is true:", len(rule.lines)
    )


def against_the_model(voice: Voice) -> list[str]:
    _, results, rule = voice.gettext, voice.results, voice.results.simple_rule
    if rule is None:
        return []
    told = []
    if rule.meets_goal is False:
        told.append(_("It cannot be relied on to meet the goal."))
    elif rule.keeps is not None and rule.keeps >= 1:
        told.append(_("It saves as much as our model."))
    elif rule.keeps is not None and rule.keeps > 0:
        told.append(
            _("It keeps about {share} of our model’s saving.", share=voice.share(rule.keeps))
        )
    if results.advice.action == "use_simple_rule" and not told:
        told.append(_("It does as well as our model, and needs no software."))
    elif results.advice.action == "use_simple_rule":
        told.append(_("That is a tie, and the rule needs no software."))
    elif rule.standing == "worse":
        told.append(_("Our model does clearly better."))
    elif rule.keeps is not None and 0 < rule.keeps < KEEPS_ENOUGH:
        told.append(_("That gap could be chance, but is too large to ignore."))
    return told
