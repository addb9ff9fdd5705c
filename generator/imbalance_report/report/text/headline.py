"""The advice in one sentence."""

from . import goals, rules
from .voice import Voice


def headline(voice: Voice) -> str:
    _, results, advice = voice.gettext, voice.results, voice.results.advice
    if advice.reason == "too_few_common_rows":
        return _("Too early to decide: the sample is too small to test so few {actions}.")
    if advice.too_early:
        return voice.ngettext(
            "Too early to decide: there is only {n} case to learn from.",
            "Too early to decide: there are only {n} separate {events}.",
            results.validation.distinct_rare,
        )
    if advice.action == "goal_out_of_reach":
        return goals.out_of_reach(voice)
    if advice.needs_no_rule:
        return _without_a_model(voice)
    if advice.bill is None or (results.goal and advice.action != "trial"):
        dearer = advice.bill and advice.bill.saved.value < 0
        price = " " + _("That costs more than {baseline}.") if dearer else ""
        return f"{_what_to_use(voice)}: {goals.claim(voice)}{price}"
    share = voice.share(advice.bill.savings.value)
    if advice.action == "by_amount":
        return _by_amount(voice, share)
    if advice.action == "use_simple_rule":
        return _(
            "Use a simple rule: it would cost about {share} less than {baseline}.", share=share
        )
    if advice.action == "trial":
        return _(
            "Run a trial first: the model may save about {share}, or nothing at all.", share=share
        )
    if results.audit:
        return _on_the_audit(voice, share)
    if results.costs.assumed:
        return _("Use the model: on assumed costs, it would save about {share}.", share=share)
    if advice.bill.baseline == "nobody" and results.wording.event_name:
        return _("Use the model: it would cut the cost of {event} by about {share}.", share=share)
    return _("Use the model: it would cost about {share} less than {baseline}.", share=share)


def _without_a_model(voice: Voice) -> str:
    _, results, reason = voice.gettext, voice.results, voice.results.advice.reason
    if reason == "acting_costs_more":
        return _("Do nothing: acting costs more than it saves.")
    if reason == "today_is_best" and results.audit:
        return _("Keep today’s practice: no audited model does clearly better.")
    if reason == "today_is_best" and results.goal:
        return _("Keep today’s practice: it meets the goal, and no model does clearly better.")
    if reason == "today_is_best":
        return _("Keep today’s practice: no model does clearly better.")
    if reason == "meets_goal":
        return _("Do not use a model: it does not help to meet the goal.")
    if len(results.vendors) > 1:
        return _("Do not use any of the audited models: none beats {baseline}.")
    if results.audit:
        return _("Do not use the audited model: it does not beat {baseline}.")
    return _("Do not use a model: it does not beat {baseline}.")


def _what_to_use(voice: Voice) -> str:
    _, results, advice = voice.gettext, voice.results, voice.results.advice
    if advice.reason == "own_model_better":
        return _("Build your own model")
    if advice.action == "use_simple_rule":
        return _("Use a simple rule")
    if not advice.column:
        return _("Use the model")
    name = voice.columns([advice.column])
    tied = [each.column or "" for each in results.vendors if each.against_best_vendor == "tie"]
    if tied:
        return _("Use {name}, which ties with {others}", name=name, others=voice.columns(tied))
    return _("Use {name}", name=name)


def _by_amount(voice: Voice, share: str) -> str:
    _, terms = voice.gettext, voice.results.advice.terms
    if terms.kind != "amount" or voice.results.costs.capacity:
        return _(
            "Go by the amounts at stake: that saves about {share}, and a model adds nothing clear.",
            share=share,
        )
    named = {"line": rules.amount_line(voice, terms), "share": share}
    if voice.results.wording.action_name:
        return _(
            "Act on amounts above {line}: that saves about {share}, and needs no model.", **named
        )
    return _("Review amounts above {line}: that saves about {share}, and needs no model.", **named)


def _on_the_audit(voice: Voice, share: str) -> str:
    _, advice, several = voice.gettext, voice.results.advice, len(voice.results.vendors) > 1
    if advice.reason == "own_model_better" and several:
        return _(
            "Build your own model: it would save about {share}, clearly more than any audited one.",
            share=share,
        )
    if advice.reason == "own_model_better":
        return _(
            "Build your own model: it would save about {share}, clearly more than the audited one.",
            share=share,
        )
    if several:
        claim = _("it costs about {share} less than {baseline}.", share=share)
        return f"{_what_to_use(voice)}: {claim}"
    if advice.action == "keep_current":
        return _(
            "Keep the audited model as it is: it costs about {share} less than {baseline}.",
            share=share,
        )
    if advice.reason == "move_cutoff" and advice.terms.kind == "score":
        return _(
            "Move the audited model’s cut-off, to cost about {share} less than {baseline}.",
            share=share,
        )
    if advice.reason == "move_cutoff":
        return _(
            "Change how the audited model is used, to cost about {share} less than {baseline}.",
            share=share,
        )
    return _("Use the audited model: it costs about {share} less than {baseline}.", share=share)
