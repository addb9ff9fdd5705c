"""The cost curve, for the printed chart and for the explorer's script."""

import math
from typing import Any

from ...results import OperatingPoint, Results
from ..text.scale import MOST_ICONS
from ..text.sentences import Words


class CostCurve:
    """Costs are per denominator, or relative to the no-model rule when there is no money."""

    def __init__(self, results: Results, words: Words) -> None:
        _, decision = words.gettext, results.decision
        self.results, self.words = results, words
        self.by_risk = decision.stops_by == "risk"
        self.relative = results.costs.assumed
        self.unit = 1 / (decision.cost_baseline or 1) if self.relative else words.whole
        self.recommended = decision.recommended_stop
        self.lowest = min(stop.at for stop in decision.stops if stop.at) / 1.3
        self.x = [self.place(stop.at) for stop in decision.stops]
        self.costs = [self._cost(stop) * self.unit for stop in decision.stops]
        self.no_model = [
            (_("Review nothing"), decision.cost_nobody * self.unit),
            (_("Review everything"), decision.cost_everybody * self.unit),
        ]
        cheaper, dearer = sorted(cost for _name, cost in self.no_model)
        self.top = (
            max(1.1 * min(dearer, 2 * cheaper or dearer), 1.1 * self.costs[self.recommended]) or 1
        )
        self.half = None
        if half := decision.at_half:
            at = 0.5 if self.by_risk else half.flagged / half.total
            self.half = self.place(at), half.cost * self.unit
        powers = [10.0**-power for power in range(9) if 10.0**-power >= self.lowest][::-1]
        marks = (
            powers[:: -(len(powers) // 6 + 1)][::-1] if len(powers) > 2 else [*powers, 0.3, 0.03]
        )
        self.ticks = sorted(
            (self.place(at), words.percent(at)) for at in marks if at >= self.lowest
        )
        self.x_title = _("Flag above this risk") if self.by_risk else _("Share of cases flagged")
        self.y_title = _("Cost, with no model as 100%") if self.relative else _("Cost per {whole}")

    def place(self, at: float) -> float:
        """From 0 to 1 on a logarithmic scale."""
        return 1 - math.log(max(at, self.lowest)) / math.log(self.lowest)

    def _cost(self, stop: OperatingPoint) -> float:
        decision = self.results.decision
        change = (
            stop.false_alarm_cost
            + stop.catch_cost
            - self.results.costs.success_rate * stop.miss_cost
        )
        return max(decision.cost_nobody + change / decision.total, 0)

    def show_cost(self, cost: float, rounded: bool = False) -> str:
        return (
            self.words.share(cost)
            if self.relative
            else self.words.amount(cost, 2 if rounded else None)
        )

    def script_data(self) -> dict[str, Any]:
        """Totals at each stop, the costs and the reader's words. No row is in it."""
        _, words = self.words.gettext, self.words
        decision, costs = self.results.decision, self.results.costs
        names = ("flagged", "caught", "missed", "line", "amount", "share", "baseline", "each")
        blank = {name: f"{{{name}}}" for name in names}
        if self.by_risk:
            told = _(
                "Flag above a risk of {line}. "
                "Of {whole} {cases} you review {flagged}, catch {caught} and miss {missed}.",
                **blank,
            )
        else:
            told = _(
                "Flag the most urgent {line}. "
                "Of {whole} {cases} you review {flagged}, catch {caught} and miss {missed}.",
                **blank,
            )
        if self.relative:
            saves = _("It saves {share} against {baseline}.", **blank)
            loses = _("It costs {share} more than {baseline}.", **blank)
        else:
            saves = _("It saves about {amount} ({share}) against {baseline}.", **blank)
            loses = _("It costs about {amount} more ({share}) than {baseline}.", **blank)
        return {
            "stops": [
                stop.model_dump() | {"x": round(x, 4), "line": words.percent(stop.at)}
                for stop, x in zip(decision.stops, self.x, strict=True)
            ],
            "recommended": self.recommended,
            "byRisk": self.by_risk,
            "relative": self.relative,
            "rare": decision.rare,
            "total": decision.total,
            "whole": words.whole,
            "digits": words.digits,
            "mostIcons": MOST_ICONS,
            "costs": costs.model_dump(),
            "ticks": self.ticks,
            "marks": words.marks(),
            "money": words.affixes,
            "percent": words.percent_pattern(),
            "text": {
                "told": told,
                "saves": saves,
                "loses": loses,
                "each": _("Cases per symbol: {each}", **blank),
                "recommended": _(
                    "This is the line that the summary reports, with the same figures."
                ),
                "whatIf": _(
                    "This is a what-if on the same tested cases. "
                    "Only the summary’s line comes with a likely range."
                ),
                "overCapacity": _("This is more than your team can review."),
                "invalid": _("Enter costs of zero or more."),
                "yTitle": self.y_title,
                "noModel": [name for name, _cost in self.no_model],
                "baselines": {
                    name: words.name("BASELINES", name)
                    for name in ("nobody", "everybody", "random")
                },
            },
        }
