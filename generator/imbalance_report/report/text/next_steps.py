"""What the reader should do next."""

from ...results import ENOUGH_CASES
from . import follow_ups, rules
from .voice import Voice


def next_steps(voice: Voice) -> list[str]:
    _, results, advice = voice.gettext, voice.results, voice.results.advice
    follow = rules.rule(voice, advice.terms)
    confirm = _("Confirm the costs, start small, and compare what you catch with this page.")
    if results.promise_is_broken:
        return [follow_ups.next_step(voice), " ".join([_("Until then:"), follow])]
    if results.goal_only:
        confirm = _("Start small, and compare what you catch with this page.")
    if advice.action == "goal_out_of_reach":
        better = _("Lower the goal, or look for columns that say more about each case.")
        if results.goal and results.goal.attained.recall < (results.goal.min_recall or 0):
            better = _("Raise the limit on {actions}, or lower the goal.")
        return (
            [better]
            if advice.needs_no_rule
            else [better, _("For the nearest goal:") + " " + follow]
        )
    if advice.reason == "too_few_common_rows":
        return [
            _("Export more of the ordinary cases, and build this report again."),
            _("Until then, commit no budget to the model."),
        ]
    if advice.action == "collect_more":
        return [
            _("Collect more cases: at least {n} separate ones.", n=voice.number(ENOUGH_CASES)),
            _("Until then, rely on your experts’ rules, or look at the most unusual cases first.")
            if results.anomalies_help
            else _("Until then, rely on your experts’ rules."),
        ]
    if advice.reason == "acting_costs_more":
        return [
            follow,
            _("Check the costs. Only a cheaper or more effective action can change this."),
        ]
    if advice.needs_no_rule and results.goal_only:
        return [follow, _("Look for columns that say more about each case.")]
    if advice.needs_no_rule:
        return [
            follow,
            _("Check the costs, and look for columns that say more about each case."),
        ]
    if advice.action == "trial":
        beside = _(
            "Try the rule beside today’s process, and commit no budget until more cases narrow the range."
        )
        return [beside, follow]
    if advice.action == "keep_current":
        return [_("Change nothing: no other cut-off did clearly better."), confirm]
    if advice.reason == "own_model_better":
        ask = _(
            "Ask the analyst for a report on that model. The other pages are about the audited one."
        )
        if results.decision.verdict != "use":
            return [ask, _("Spend nothing more on the audited model.")]
        return [ask, " ".join([_("Until then:"), rules.rule(voice, results.decision.terms)])]
    audit = results.audit
    if audit and audit.used_cutoff is not None and advice.reason in ("saves", "meets_goal"):
        today = voice.score(audit.used_cutoff)
        follow += " " + _("Today’s cut-off of {line} does about as well.", line=today)
    return [follow, confirm]
