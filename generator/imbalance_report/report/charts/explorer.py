"""The curve of savings, for the printed chart and for the explorer's script."""

import math
from itertools import pairwise
from typing import Any, get_args

from ...results import Baseline, OperatingPoint, Performance, Results, Verdict
from ..text.scale import MOST_ICONS
from ..text.sentences import Words
from ..text.voice import EXACT_DIGITS

# The axis is stretched so that the model's line falls this far across, within these powers.
FOCUS, POWERS = 0.45, (0.12, 1.0)
TICKS = (1, 0, 0.1, 0.01, 0.001, 0.0001, 0.5, 0.05, 0.2, 0.02, 0.75, 0.3, 0.005)
TICK_GAP = 0.16
# Where nothing is saved, the chart still spans this share of the baseline's cost.
LEAST_SPAN = 0.1


class SavingsCurve:
    """Against the baseline: per denominator, or as a share of its cost when there is no money."""

    def __init__(self, results: Results, words: Words) -> None:
        _, decision, costs = words.gettext, results.decision, results.costs
        self.results, self.words = results, words
        self.relative = costs.assumed
        self.unit = 1 / (decision.cost_baseline or 1) if self.relative else words.whole
        focus = decision.flagged_share or decision.rate
        power = math.log(FOCUS) / math.log(focus) if focus < 1 else 1
        self.power = min(max(power, POWERS[0]), POWERS[1])
        self.points = [
            (self.place(stop.flagged / decision.total), self._saved(stop) * self.unit)
            for stop in decision.stops
        ]
        self.chosen = self.point(decision)
        half = decision.at_half
        self.half = self.point(half) if half and not costs.exceeded_by(half) else None
        self.limit = self.place(costs.capacity) if costs.capacity and costs.capacity < 1 else None
        self.rivals = self._rivals()
        heights = [y for _x, y in self.points] + [y for _name, y in self.rivals]
        self.top = max(*heights, LEAST_SPAN * decision.cost_baseline * self.unit) or 1
        self.bottom = min(max(min(heights), -self.top / 2), self.chosen[1], 0)
        self.ticks = self._ticks()
        self.x_title = _("Share of cases flagged")
        self.y_title = _("Saving") if self.relative else _("Saving per {whole}")

    def place(self, share: float) -> float:
        return float(min(share, 1) ** self.power)

    def point(self, performance: Performance) -> tuple[float, float]:
        return self.place(performance.flagged_share), performance.saved.value * self.unit

    def _saved(self, stop: OperatingPoint) -> float:
        decision = self.results.decision
        gain = stop.gain(self.results.costs.success_rate) / decision.total
        return gain - decision.bill.fee - decision.bill.baseline_gain

    def _rivals(self) -> list[tuple[str, float]]:
        _, audit, decision = self.words.gettext, self.results.audit, self.results.decision
        savings = {_("Amounts alone"): decision.costs_alone}
        if audit and audit.own:
            savings[_("Our own model")] = audit.own.savings
        if audit and audit.as_used and not self.results.costs.exceeded_by(audit.as_used):
            savings[_("As used today")] = audit.as_used.savings
        scale = decision.cost_baseline * self.unit
        return [(name, s.value * scale) for name, s in savings.items() if s and s.value > 0]

    def _ticks(self) -> list[tuple[float, str]]:
        kept: list[float] = []
        for share in TICKS:
            places = sorted(map(self.place, [*kept, share]))
            if all(after - before >= TICK_GAP for before, after in pairwise(places)):
                kept.append(share)
        return [(self.place(share), self.words.percent(share)) for share in sorted(kept)]

    def show(self, saving: float) -> str:
        return self.words.share(saving) if self.relative else self.words.amount(saving, 3)

    def script_data(self) -> dict[str, Any]:
        """Totals, the answers that the analysis worked out, and the reader's words. No row."""
        words, decision, costs = self.words, self.results.decision, self.results.costs
        follows = self.results.advice.follows_decision
        by_risk, chosen = decision.stops_by == "risk", decision.stops[decision.recommended_stop]
        # One stop for each number of flags, so that every step of the slider changes something.
        stops = list({stop.flagged: stop for stop in (*decision.stops, chosen)}.values())
        return {
            "stops": [
                {
                    "caught": stop.caught,
                    "alarms": stop.false_alarms,
                    "gain": stop.gain(costs.success_rate) - decision.bill.fee * decision.total,
                    "risk": stop.at if by_risk else None,
                    "score": stop.score,
                }
                for stop in stops
            ],
            "recommended": stops.index(chosen),
            "verdict": decision.verdict,
            "verdicts": get_args(Verdict),
            "repricings": [each.model_dump() for each in decision.repricings],
            "given": {
                "miss": costs.miss.amount,
                "false_alarm": costs.false_alarm.amount,
                "catch": costs.catch.amount,
                "success": costs.success_rate,
                "capacity": costs.capacity,
                "reach": decision.reach,
            },
            "baseline": {
                "name": decision.baseline,
                "gain": decision.bill.baseline_gain * decision.total,
            },
            "atStake": decision.cost_nobody * decision.total,
            "half": decision.at_half
            and {
                "caught": decision.at_half.caught,
                "alarms": decision.at_half.false_alarms,
                "gain": (decision.cost_nobody - decision.at_half.cost) * decision.total,
            },
            "rivals": self.rivals,
            "summaryAmount": words.printed_savings()[-1] if follows else None,
            "relative": self.relative,
            "audited": self.results.audit is not None,
            "rare": decision.rare,
            "total": decision.total,
            "whole": words.whole,
            "digits": words.digits,
            "exactDigits": EXACT_DIGITS,
            "mostIcons": MOST_ICONS,
            "power": self.power,
            "leastSpan": LEAST_SPAN,
            "ticks": self.ticks,
            "marks": words.marks(),
            "money": words.affixes,
            "percent": words.percent_pattern(),
            "text": self._script_text(),
        }

    def _script_text(self) -> dict[str, Any]:
        _, words, results = self.words.gettext, self.words, self.results
        names = (
            "flagged",
            "caught",
            "missed",
            "line",
            "amount",
            "share",
            "baseline",
            "each",
            "limit",
        )
        blank = {name: f"{{{name}}}" for name in names}
        if self.relative:
            saves = _("It saves {share} against {baseline}.", **blank)
            loses = _("It costs {share} more than {baseline}.", **blank)
        else:
            saves = _("It saves about {amount} ({share}) against {baseline}.", **blank)
            loses = _("It costs about {amount} more ({share}) than {baseline}.", **blank)
        if results.audit and results.audit.reversed:
            by_score = _("Line: a score below {line}.", **blank)
        else:
            by_score = _("Line: a score above {line}.", **blank)
        if results.advice.follows_decision:
            as_given = _("This is the line that the summary reports, with the same figures.")
        else:
            as_given = _("This is the model’s own line. The summary advises something else.")
        return {
            "byRisk": _("Line: a risk above {line}.", **blank),
            "byScore": by_score,
            "byShare": _("Line: the most urgent {line}.", **blank),
            "counts": _(
                "Of {whole} {cases}, the model flags {flagged}, "
                "catches {caught} and misses {missed}.",
                **blank,
            ),
            "saves": saves,
            "loses": loses,
            "each": _("Cases per symbol: {each}", **blank),
            "asGiven": as_given,
            "discount": words.discount(),
            "luck": _("That could be luck."),
            "rebuilt": _("This is what a new report with these figures would find."),
            "instead": _("The cheapest course is {baseline}.", **blank),
            "whatIf": _(
                "A what-if on the tested cases. A line that looks better here may be luck."
            ),
            "overLimit": _("This is over your limit of {limit}.", **blank),
            "invalid": _("Write a number as in {example}.", example=words.number(1234.5, 1)),
            "invalidShare": _("Write a share above 0 and up to 100."),
            "yTitle": self.y_title,
            "limit": _("Limit"),
            "verdicts": {name: words.name("VERDICTS", name) for name in get_args(Verdict)},
            "baselines": {n: words.name("BASELINES", n) for n in get_args(Baseline)},
        }
