"""A rule in words that can be followed, and the costs that it rests on."""

import math

from ...results import Price, Terms
from .language import MINUS, significant
from .voice import Voice


def inputs(voice: Voice) -> list[tuple[str, str]]:
    """Everything that the analyst gave, by name."""
    _, results = voice.gettext, voice.results
    costs, rate = results.costs, results.data.prevalence

    def priced(price: Price) -> str:
        if not price.column:
            return voice.amount(price.amount, 3 if costs.assumed else None)
        column, mean = voice.columns([price.column]), voice.amount(price.amount, 3)
        return _("{column}, {amount} on average", column=column, amount=mean)

    given = [(_("A miss"), priced(costs.miss)), (_("A false alarm"), priced(costs.false_alarm))]
    if not costs.assumed:
        given.append((_("Acting on a real case"), priced(costs.catch)))
    given = [] if results.goal_only else given
    if costs.success_rate < 1 or not results.goal_only:
        given.append((_("How often acting works"), voice.percent(costs.success_rate, exact=True)))
    if goal := results.goal:
        wanted = (
            (_("Rare cases caught"), goal.min_recall),
            (_("Flags that are right"), goal.min_precision),
        )
        given += [
            (name, _("at least {share}", share=voice.percent(share, exact=True)))
            for name, share in wanted
            if share
        ]
    if costs.capacity:
        limit, volume = results.run.options.get("capacity"), results.run.options.get("volume")
        shown = voice.shared["limit"]
        if isinstance(limit, int | float) and limit > 1 and isinstance(volume, int):
            shown = f"{voice.number(limit)} {voice.per(volume)}"
        given.append((_("Limit on {actions}"), shown))
    if rate:
        given.append((_("Real rate"), voice.percent(rate, exact=True)))
        if (tested := voice.percent(voice.results.decision.rate)) != voice.percent(rate):
            given.append((_("In the later rows that were tested"), tested))
    return given


def amount_line(voice: Voice, terms: Terms) -> str:
    """Rounded down, to the cent where amounts have cents, so that "above" stays true of them."""
    line = terms.line or 0
    places = max(2, 2 - math.floor(math.log10(line))) if line else 0
    return voice.amount(math.floor(round(line * 10**places, 6)) / 10**places)


def rule(voice: Voice, terms: Terms) -> str:
    _, costs = voice.gettext, voice.results.costs
    limited = (costs.capacity or 1) < 1
    if not limited or costs.places is None or terms.kind in ("nobody", "current"):
        return _rule(voice, terms, limited)
    batch = {"n": voice.number(costs.batch or 0), "places": voice.number(costs.places)}
    if costs.places or terms.kind in ("random", "current_limited"):
        return " ".join(
            [_rule(voice, terms, True), _("In a batch of {n}, that is at most {places}.", **batch)]
        )
    return " ".join(
        [
            _rule(voice, terms, False),
            _("Take only the most urgent one from each batch of {n}.", **batch),
        ]
    )


def _rule(voice: Voice, terms: Terms, limited: bool) -> str:
    _ = voice.gettext
    if terms.kind == "risk":
        line = voice.risk(terms.line or 0)
        if limited:
            return _(
                "In each batch, flag the riskiest {limit}, if above a risk of {line}.", line=line
            )
        return _("Flag every case whose risk is above {line}.", line=line)
    if terms.kind == "score":
        return _by_score(voice, voice.score(terms.line or 0), terms.below, limited)
    if terms.kind == "amount":
        named = {
            "line": amount_line(voice, terms),
            "column": voice.columns(voice.results.costs.columns),
        }
        if limited:
            return _(
                "In each batch, flag the {limit} with the largest {column}, if above {line}.",
                **named,
            )
        return _("Flag every case where {column} is above {line}.", **named)
    if terms.kind == "lines":
        told = _("Follow the simple rule.")
        within = _("Where it flags more than {limit} of a batch, start with the first line.")
        if voice.results.costs.per_row:
            within = _(
                "Where it flags more than {limit} of a batch, start with the largest hit rate × amount."
            )
    elif terms.kind == "answers":
        told = (
            _("Flag the cases to which the audited model says no.")
            if terms.below
            else _("Flag the cases to which the audited model says yes.")
        )
        within = _("Where they are more than {limit} of a batch, choose by lot.")
    elif terms.kind == "gain":
        won, lost = _formula(voice, terms)
        told = _("Flag a case when {won} is above {lost}.", won=won, lost=lost)
        if terms.sure_risk is not None:
            told += " " + _(
                "Also flag it if its risk is above {line}.", line=voice.risk(terms.sure_risk)
            )
        if terms.least_risk is not None:
            told += " " + _(
                "Its risk must also be above {line}.", line=voice.risk(terms.least_risk)
            )
        within = _("Take the widest gaps first, up to {limit} of each batch.")
    else:
        return voice.name("BASELINE_RULES", terms.kind)
    return f"{told} {within}" if limited else told


def _by_score(voice: Voice, line: str, below: bool, limited: bool) -> str:
    _ = voice.gettext
    if limited and below:
        return _(
            "In each batch, flag the {limit} with the lowest scores, if below {line}.", line=line
        )
    if limited:
        return _(
            "In each batch, flag the {limit} with the highest scores, if above {line}.", line=line
        )
    if below:
        return _("Flag every case that the audited model scores below {line}.", line=line)
    return _("Flag every case that the audited model scores above {line}.", line=line)


def _formula(voice: Voice, terms: Terms) -> tuple[str, str]:
    """What acting is expected to save, and to waste."""
    costs = voice.results.costs

    def term(price: Price) -> str:
        return voice.columns([price.column]) if price.column else voice.amount(price.amount)

    risk = (
        voice.gettext("risk")
        if terms.risk is None
        else voice.percent(significant(terms.risk, 4), exact=True)
    )
    benefit = term(costs.miss)
    if costs.success_rate < 1:
        benefit = f"{voice.percent(costs.success_rate, exact=True)} × {benefit}"
    if costs.catch.column or costs.catch.amount:
        benefit = f"({benefit} {MINUS} {term(costs.catch)})"
    bar = f" + {voice.amount(terms.line, 4)}" if terms.line else ""
    return f"{risk} × {benefit}", f"(1 {MINUS} {risk}) × {term(costs.false_alarm)}{bar}"


def worked_case(voice: Voice) -> str:
    """The line for one case, with round figures near the averages where costs differ by row."""
    _, costs = voice.gettext, voice.results.costs
    miss, alarm, catch = (
        significant(price.amount, 2 + costs.assumed)
        if price.column or costs.assumed
        else price.amount
        for price in (costs.miss, costs.false_alarm, costs.catch)
    )
    benefit = costs.success_rate * miss - catch
    told = []
    if costs.per_row:
        told.append(_("Take a case whose miss would cost {miss}.", miss=voice.amount(miss)))
    if benefit <= 0:
        told.append(_("Acting costs at least as much as it saves, whatever the risk."))
        return " ".join(told)
    if benefit != miss:
        rate = voice.percent(costs.success_rate, exact=True)
        sums = f"{rate} × " * (costs.success_rate < 1) + voice.amount(miss)
        sums += f" {MINUS} {voice.amount(catch)}" * bool(catch)
        told.append(
            _(
                "Acting on a real case saves {sum} = {amount}.",
                sum=sums,
                amount=voice.amount(benefit),
            )
        )
    told.append(
        _(
            "A catch saves {benefit} and a false alarm wastes {alarm}, so acting pays above a "
            "risk of {alarm} ÷ ({alarm} + {benefit}) = {line}.",
            benefit=voice.amount(benefit),
            alarm=voice.amount(alarm),
            line=voice.percent(alarm / (alarm + benefit)),
        )
    )
    return " ".join(told)
