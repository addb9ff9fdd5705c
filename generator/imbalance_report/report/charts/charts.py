"""The report's charts. Their titles and alt text are in the templates."""

import unicodedata
from collections.abc import Sequence
from typing import Any

from markupsafe import Markup
from matplotlib.axes import Axes

from ...results import Candidate, Diagnostics, Line, Results, RiskBand
from ..text.sentences import Words
from . import drawing
from .drawing import (
    ACCENT,
    FAINT,
    INK,
    MUTED,
    PAPER,
    RARE,
    RULE,
    label,
    plot_area,
    round_ticks,
    ticks,
)
from .explorer import SavingsCurve

ROW = 40
# Room above the highest point, for its label.
HEADROOM = 1.15
# Losses beyond this share run off the chart, so that the savings stay legible.
LOWEST_SAVINGS = -0.5
QUARTERS = (0, 0.25, 0.5, 0.75, 1)


def _fitted(text: str, room: float = 46) -> str:
    """Cut to the chart's width. The alt text and the tables hold the whole name."""
    for place, letter in enumerate(text):
        room -= 2 if unicodedata.east_asian_width(letter) in "WF" else 1 + letter.isupper() / 3
        if room < 0:
            return text[:place] + "…"
    return text


class Charts:
    """Each method draws a chart for a template. `drawn` keeps them all, by name."""

    def __init__(self, results: Results, words: Words) -> None:
        self.results, self.words = results, words
        self.drawn: dict[str, str] = {}

    def _keep(self, name: str, axes: Axes) -> Markup:
        self.drawn[name] = drawing.to_svg(axes, name)
        return Markup(self.drawn[name])

    def bars(self, name: str, rows: Sequence[tuple[str, float, str, str]]) -> Markup:
        """Rows of label, length, printed value and the name of a colour."""
        axes = drawing.canvas(ROW * len(rows), right=12 + 7.5 * max(len(row[2]) for row in rows))
        longest = max(row[1] for row in rows) or 1
        axes.set(xlim=(0, longest), ylim=(len(rows), 0))
        for place, (text, length, printed, colour) in enumerate(rows):
            length = max(length, longest / 200) if length else 0
            axes.plot(
                [0, length],
                [place + 0.65] * 2,
                color=drawing.COLOURS[colour],
                lw=14,
                solid_capstyle="butt",
            )
            label(axes, 0, place + 0.35, _fitted(text))
            label(axes, length, place + 0.65, printed, 6, -4, weight="bold")
        return self._keep(name, axes)

    def savings(self, model: str) -> Markup:
        """One model's strategies."""
        words, costs = self.words, self.results.costs
        ran = [(c, c.at_half, c.at_own) for c in self.results.candidates if c.at_half and c.at_own]
        rows = [row for row in ran if row[0].model == model]
        halves = {c.strategy: h.savings.value for c, h, _ in rows if not costs.exceeded_by(h)}
        values = [
            *halves.values(),
            *(v for *_, own in rows for v in (own.savings.low, own.savings.high)),
        ]
        marks = round_ticks(max(min(*values, 0), LOWEST_SAVINGS), max(*values, 0.05))
        axes = drawing.canvas(ROW * len(rows) + 24, left=20, bottom=24, right=20)
        axes.set(xlim=(marks[0], marks[-1]), ylim=(len(rows), 0))
        for mark in marks:
            label(axes, mark, len(rows), words.percent(mark), 0, -17, ha="center", color=MUTED)
        heights = [place + 0.7 for place in range(len(rows))]
        axes.hlines(heights, marks[0], marks[-1], RULE, linewidth=1)
        axes.vlines(
            [0] * len(rows),
            [h - 0.2 for h in heights],
            [h + 0.2 for h in heights],
            MUTED,
            lw=1,
            clip_on=False,
        )
        for height, (candidate, half, own) in zip(heights, rows, strict=True):
            label(
                axes,
                marks[0],
                height - 0.33,
                _fitted(words.name("STRATEGIES", candidate.strategy)),
                -20,
            )
            if own.savings.value:
                axes.plot([own.savings.low, own.savings.high], [height] * 2, color=ACCENT, lw=3)
            rings = [(half.savings.value, MUTED, PAPER)] * (candidate.strategy in halves)
            for value, edge, fill in (*rings, (own.savings.value, ACCENT, ACCENT)):
                shape = "<" if value < marks[0] else "o"
                axes.plot(
                    max(value, marks[0]),
                    height,
                    shape,
                    ms=8,
                    mec=edge,
                    mfc=fill,
                    mew=1.5,
                    clip_on=False,
                )
        return self._keep("savings", axes)

    def _curves(
        self, axes: Axes, chosen: Line, others: list[Line], chance: Line, below: bool
    ) -> None:
        _ = self.words.gettext
        x, y = (
            zip(*(point for line in others for point in [*line, (None, None)]), strict=True)
            if others
            else ((), ())
        )
        axes.plot(x, y, color=FAINT, lw=1)
        axes.plot(*zip(*chance, strict=True), color=MUTED, lw=1.2, ls="--")
        axes.plot(*zip(*chosen, strict=True), color=ACCENT, lw=2.5, clip_on=False)
        name = _("Audited model") if self.results.audit else _("Our own model")
        if below:
            x_at, y_at = min(chosen, key=lambda point: point[0] + (1 - point[1]))
            label(axes, min(x_at, 0.55), y_at, name, 8, -14, color=ACCENT, weight="bold")
            label(axes, 0.5, 0.5, _("Guessing"), 4, -14, color=MUTED)
        else:
            x_at, y_at = min(chosen, key=lambda point: abs(point[0] - 0.5))
            label(
                axes,
                min(x_at, 0.55),
                y_at,
                name,
                6,
                8 if y_at < 0.9 * axes.get_ylim()[1] else -18,
                color=ACCENT,
                weight="bold",
            )
            label(axes, 0.02, chance[0][1], _("Guessing"), 0, 5, color=MUTED)

    def precision_recall(self) -> Markup:
        _, results, show = self.words.gettext, self.results, self.words.percent
        chosen = results.decision.ranking.precision_recall
        rate = results.decision.rare / results.decision.total
        top = max([2 * rate, *(y for x, y in chosen if x > 0.04)])
        y_ticks = ticks(round_ticks(0, min(1.15 * top, 1)), show)
        axes = plot_area(
            _("Rare cases caught"), _("Flags that are right"), ticks(QUARTERS, show), y_ticks
        )
        chosen = [(x, y) for x, y in chosen if y <= y_ticks[-1][0]]
        others = [c.precision_recall for c in results.candidates]
        self._curves(axes, chosen, others, [(0, rate), (1, rate)], below=False)
        return self._keep("precision-recall", axes)

    def roc(self) -> Markup:
        _, results = self.words.gettext, self.results
        marks = ticks(QUARTERS, self.words.percent)
        axes = plot_area(_("Common cases flagged by mistake"), _("Rare cases caught"), marks, marks)
        others = [c.roc for c in results.candidates]
        self._curves(axes, results.decision.ranking.roc, others, [(0, 0), (1, 1)], below=True)
        return self._keep("roc", axes)

    def net_saving(self, curve: SavingsCurve) -> Markup:
        _ = self.words.gettext
        y_ticks = ticks(round_ticks(curve.bottom, HEADROOM * curve.top), curve.show)
        axes = plot_area(curve.x_title, curve.y_title, curve.ticks, y_ticks, (0, 1))
        bottom, top = y_ticks[0][0], y_ticks[-1][0]
        axes.plot([0, 1], [0, 0], color=INK, lw=1)
        for place, (name, saving) in enumerate(curve.rivals):
            axes.plot([0, 1], [saving] * 2, color=MUTED, lw=1.2, ls="--")
            right = place % 2 == 0
            label(axes, right, saving, name, 0, 5, color=MUTED, ha="right" if right else "left")
        if curve.limit:
            axes.plot([curve.limit] * 2, [bottom, top], color=INK, lw=1.2, ls=":")
            label(axes, curve.limit, bottom, _("Limit"), 4, 5)
        axes.plot(*zip(*curve.points, strict=True), color=ACCENT, lw=2.5)
        if curve.half and curve.half[1] >= bottom:
            axes.plot(*curve.half, "o", ms=8, mec=INK, mfc=PAPER, mew=1.5, clip_on=False)
        x, y = curve.chosen
        axes.plot(x, y, "o", ms=9, color=ACCENT, clip_on=False)
        side = "left" if x < 0.2 else "right" if x > 0.8 else "center"
        name = self.words.line_name() if self.results.goal else _("Best line")
        label(axes, x, y, name, 0, 11, color=ACCENT, weight="bold", ha=side)
        return self._keep("net-saving", axes)

    def catches(self) -> Markup:
        """The share caught against the share flagged, with the goal's line and today's practice."""
        _, results, show = self.words.gettext, self.results, self.words.percent
        decision, today = results.decision, results.today.performance if results.today else None
        far = max(decision.flagged_share, today.flagged_share if today else 0, decision.rate)
        across = ticks(round_ticks(0, min(2.5 * far, 1)), show)
        axes = plot_area(
            _("Share of cases flagged"), _("Rare cases caught"), across, ticks(QUARTERS, show)
        )
        points = [(s.flagged / decision.total, s.caught / decision.rare) for s in decision.stops]
        axes.plot(*zip(*points, strict=True), color=ACCENT, lw=2.5)
        end = across[-1][0]
        if results.goal and (wanted := results.goal.min_recall):
            axes.plot([0, end], [wanted] * 2, color=MUTED, lw=1.2, ls="--")
            label(axes, end, wanted, _("Goal"), 0, -14, color=MUTED, ha="right")
        marked = [(decision, _("The line"), ACCENT, -30), (today, _("Today’s practice"), INK, -16)]
        for rule, name, colour, down in marked:
            if rule:
                x, y = rule.flagged_share, rule.recall
                axes.plot(x, y, "o", ms=9, color=colour, clip_on=False)
                side = "left" if x < 0.6 * end else "right"
                label(
                    axes,
                    x,
                    y,
                    name,
                    4,
                    down if y > 0.15 else 8,
                    color=colour,
                    weight="bold",
                    ha=side,
                )
        return self._keep("catches", axes)

    def decision_curve(self, found: Diagnostics) -> Markup:
        _, words = self.words.gettext, self.words
        curves = [
            (_("With the model"), found.net_benefit, ACCENT, "-"),
            (_("Act on every case"), found.net_benefit_of_all, MUTED, "--"),
            (_("Today’s practice"), found.net_benefit_today, INK, ":"),
        ]
        rate = self.results.decision.rate
        upward = ticks(round_ticks(-rate / 10, HEADROOM * rate), words.figure)
        across = ticks(round_ticks(0, found.net_benefit[-1][0]), words.percent)
        axes = plot_area(_("Threshold risk"), _("Net benefit"), across, upward)
        axes.plot([0, across[-1][0]], [0, 0], color=INK, lw=1)
        for place, (name, line, colour, dashes) in enumerate(curves):
            if line:
                axes.plot(*zip(*line, strict=True), color=colour, lw=2, ls=dashes)
                right, top = across[-1][0], upward[-1][0]
                key = {"-": "—", "--": "– –", ":": "···"}[dashes]
                label(
                    axes, right, top, f"{name} {key}", 0, -14 - 15 * place, color=colour, ha="right"
                )
        return self._keep("decision-curve", axes)

    def _risk_area(self, bands: list[RiskBand], highest: float) -> Axes:
        _ = self.words.gettext
        marks = ticks(
            round_ticks(0, min(max(highest, *(b.predicted for b in bands)), 1)), self.words.percent
        )
        axes = plot_area(_("Predicted risk"), _("How often it happened"), marks, marks)
        end = marks[-1][0]
        axes.plot([0, end], [0, end], color=MUTED, lw=1.2, ls="--")
        return axes

    def calibration(self, bands: list[RiskBand]) -> Markup:
        axes = self._risk_area(bands, max(band.observed.high for band in bands))
        corner = 0.9 * axes.get_xlim()[1]
        label(
            axes,
            corner,
            corner,
            self.words.gettext("A perfect match"),
            -14,
            color=MUTED,
            ha="right",
        )
        x = [band.predicted for band in bands]
        axes.vlines(
            x, [b.observed.low for b in bands], [b.observed.high for b in bands], ACCENT, lw=1.5
        )
        axes.plot(
            x, [band.observed.value for band in bands], "o", ms=7, color=ACCENT, clip_on=False
        )
        return self._keep("calibration", axes)

    def calibration_by_strategy(self, candidates: list[Candidate]) -> Markup:
        bands = [band for candidate in candidates for band in candidate.calibration]
        axes = self._risk_area(bands, max(band.observed.value for band in bands))
        for candidate in reversed(candidates):
            points = [(band.predicted, band.observed.value) for band in candidate.calibration]
            untreated = candidate.strategy == "none"
            style: dict[str, Any] = (
                {"color": RARE, "lw": 2.5, "marker": "o", "ms": 5}
                if untreated
                else {"color": MUTED, "lw": 1}
            )
            axes.plot(*zip(*points, strict=True), **style)
            if untreated:
                x, y = max(points, key=lambda point: point[1])
                side = "right" if x > 0.4 * axes.get_xlim()[1] else "left"
                name = self.words.name("STRATEGIES", "none")
                label(
                    axes,
                    x if side == "right" else 0,
                    y,
                    name,
                    0,
                    9,
                    color=RARE,
                    weight="bold",
                    ha=side,
                )
        name = self.words.gettext("Rebalanced")
        label(axes, axes.get_xlim()[1], 0, name, 0, 22, color=MUTED, ha="right")
        return self._keep("calibration-by-strategy", axes)

    def learning(self) -> Markup:
        _, words, lessons = self.words.gettext, self.words, self.results.learning
        x, y = [each.rare for each in lessons], [each.average_precision.mean for each in lessons]
        y_ticks = ticks(round_ticks(0, min(1.2 * max(y), 1)), words.percent)
        axes = plot_area(
            _("Rare cases to learn from"),
            _("Quality of the flags"),
            ticks(x, words.number),
            y_ticks,
            (0, 1.05 * x[-1]),
        )
        axes.plot(x, y, "o-", color=ACCENT, lw=2.5, ms=7, clip_on=False)
        for cases, quality in zip(x, y, strict=True):
            label(axes, cases, quality, words.percent(quality), 0, -20, ha="center", weight="bold")
        return self._keep("learning", axes)
