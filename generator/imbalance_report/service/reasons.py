"""Why a case was flagged: the columns that did most to put it over the line."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..dataset.cases import Cases
from ..dataset.features import DAY, measure
from ..models.scorers import Blend, ColumnScorer
from ..models.simple_rule import LineScorer
from ..policy.costs import Costs
from ..policy.policies import Blanket
from ..report.text.reasons import ReasonWords
from ..results import Unit
from .rule import Rule

REASONS = 3
# In log-odds: a further reason must add this much, and that share of what the first adds.
LEAST_PUSH, SHARE_OF_THE_FIRST = 0.1, 0.1


@dataclass(frozen=True)
class Source:
    column: str
    unit: Unit | None = None


def reasons(rule: Rule, cases: Cases, words: ReasonWords) -> Array:
    """`[case, reason]`, the strongest first, and "" where there is no more."""
    told = np.full((len(cases), REASONS), "", object)
    if isinstance(rule.model, LineScorer):
        told[:, 0] = np.array(words.lines(), object)[rule.model.read(cases)]
        return told
    if not len(cases) or not (pushes := _pushes(rule, cases)):
        return told
    table = np.column_stack(list(pushes.values()))
    order = np.argsort(-table, axis=1, kind="stable")[:, :REASONS]
    sizes = np.take_along_axis(table, order, axis=1)
    counts = sizes >= np.maximum(LEAST_PUSH, SHARE_OF_THE_FIRST * sizes[:, :1])
    counts[:, 0] = sizes[:, 0] > 0
    sources = list(pushes)
    for place in np.unique(order[counts]):
        rows, turns = np.nonzero(counts & (order == place))
        told[rows, turns] = _worded(sources[place], rule, cases, rows, words)
    return told


def _pushes(rule: Rule, cases: Cases) -> dict[Source, Array]:
    """What each adds to the log-odds on which the flag turns."""
    scorer, layout = rule.scorer or rule.model, rule.reader.layout
    pushes: dict[Source, Array] = {}

    def add(source: Source, push: Array) -> None:
        pushes[source] = pushes.get(source, 0) + push

    if isinstance(rule.policy, Blanket):
        return {}
    if isinstance(scorer, ColumnScorer):
        add(Source(scorer.column), np.ones(len(cases)))
    if isinstance(scorer, Blend) and scorer.ensemble:
        weights = dict(zip(scorer.members, scorer.coef_, strict=True))
        sources = [
            Source(each.column, None if each.unit == "length" else each.unit)
            for each in layout.measures
        ]
        sources += map(Source, (layout.numeric_sources + layout.categories)[len(sources) :])
        for source, push in zip(
            sources, scorer.ensemble.contributions(cases, weights).T, strict=True
        ):
            add(source, push)
    if rule.policy.goes_by_gain:
        # Acting pays when the odds pass the ratio of the costs, so an amount shifts that bar.
        given = rule.reader.costs
        for name, typical in given.typical.items():
            usual = [
                np.array(typical) if s == name else a
                for s, a in zip(given.sources, cases.amounts, strict=True)
            ]
            add(Source(name), _log_ratio(cases.amounts, rule) - _log_ratio(usual, rule))
    return pushes


def _log_ratio(amounts: list[Array], rule: Rule) -> Array:
    costs, tiny = Costs.of(amounts, rule.success_rate), np.finfo(np.float32).tiny
    ratio: Array = np.log(np.maximum(costs.benefit, tiny)) - np.log(
        np.maximum(costs.false_alarm, tiny)
    )
    return ratio


def _worded(source: Source, rule: Rule, cases: Cases, rows: Array, words: ReasonWords) -> Array:
    """Each distinct value is put into words once."""
    name, layout, column = source.column, rule.reader.layout, cases.columns[source.column]
    profile, learned = rule.reader.profiles.get(name), column.type
    values = measure(cases.columns, name, source.unit, layout.time)[rows]
    if name in layout.texts:
        return np.where(np.isnan(values), words.blank(name), words.wording(name)).astype(object)
    if learned.kind == "number" and name not in rule.reader.costs.columns:
        values = _rounded(values)
    distinct, places = np.unique(
        values // DAY * DAY if source.unit == "date" else values, return_inverse=True
    )

    def told(value: float) -> str:
        if np.isnan(value):
            return words.blank(name)
        if learned.kind == "date":
            return words.moment(name, value, source.unit)
        if learned.kind == "number":
            return words.number_against(
                name,
                value,
                profile.usual.tolist() if profile and profile.usual is not None else None,
            )
        if value == len(learned.labels):
            return words.unseen(name)
        mostly = profile is not None and profile.shares[0] > 0.5 and profile.edges[0] != value
        return words.label(
            name,
            learned.labels[int(value)],
            learned.labels[profile.edges[0]] if profile and mostly else None,
        )

    texts: Array = np.array([told(value) for value in distinct], object)[places]
    return texts


def _rounded(values: Array) -> Array:
    """To four digits or to whole numbers, as a reader wants them."""
    with np.errstate(divide="ignore"):
        places = np.nan_to_num(3 - np.floor(np.log10(abs(values)))).clip(0, 12)
    rounded: Array = (values * 10**places).round() / 10**places
    return rounded
