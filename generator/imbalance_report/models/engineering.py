"""The extra views of the columns that the recommended blend learns from."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from scipy.special import logit

from ..arrays import Array
from ..dataset.features import Features
from .encoding import MOST_LEVELS, Encoder, Matrix, Scaler

# Each added column costs time and dilutes the others, so only the likeliest are made.
MOST_CONTRASTS = 6
MOST_BENT_COLUMNS = 60
MOST_NORMED_CATEGORIES = 3
# With fewer levels than this, trees find a level's own norm by themselves.
LEVELS_FOR_NORMS = 100
# The quantiles at which a line may bend. The outer two are there for the rare class.
KNOTS = (0.03, 0.2, 0.5, 0.8, 0.97)
# Beyond this skewness, a few large values would decide a linear model.
SKEWED = 1.5
# A column with more values than this is a measurement and not a grade.
CONTINUOUS_VALUES = 20
# The gap between two columns tells something if they move together, but not if they are the same.
COMPANIONS = (0.5, 0.9999)
INNER_FOLDS = 5
# A level's rate, and its spread, are drawn towards the overall ones as if by so many rows.
PRIOR_ROWS, SPREAD_PRIOR_ROWS = 20, 3
View = Literal[
    "dense", "native", "smooth", "contrasts", "bends", "rates", "many_level_rates", "indicators",
    "yes_no",
]  # fmt: skip
# The views that a model reads, each with the standard deviations at which it is clipped, if any.
Design = dict[View, int | None]


@dataclass(frozen=True)
class Views:
    plain: Matrix
    # Numbers with long tails drawn in.
    smooth: Array
    # Gaps between columns that move together, and between a value and its category's norm.
    contrasts: Array
    # Hinges that let a linear model bend.
    bends: Array
    # Each category as the log-odds of the outcome at its level, and those with many levels alone.
    rates: Array
    many_level_rates: Array

    @property
    def indicators(self) -> Array:
        return self.plain.dense[:, self.plain.numbers.shape[1] :]

    @property
    def yes_no(self) -> Array:
        return self.plain.codes[:, self.rates.shape[1] :]

    @property
    def dense(self) -> Array:
        return self.plain.dense

    @property
    def native(self) -> Array:
        return self.plain.native

    def select(self, design: Design) -> Array:
        parts = [(getattr(self, name), clip) for name, clip in design.items()]
        return np.hstack([each.clip(-clip, clip) if clip else each for each, clip in parts])


@dataclass(init=False, eq=False)
class FeatureEngineer:
    encoder: Encoder
    # Places among the scaled numbers, and the size below which a skewed one stays linear.
    skewed: Array
    knee: Array
    continuous: Array
    pairs: tuple[Array, Array, Array]
    # By a category's place: each level's medians, then the spread of the first, and its size.
    norms: dict[int, Array]
    bent: Array
    knots: Array
    many_levels: Array
    tables: list[Array]
    smooth: Scaler
    contrasts: Scaler
    rates: Scaler

    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder

    def fit_transform(self, train: Features, rare: Array, groups: Array) -> Views:
        """Returns the training rows' own views, whose rates never saw the row's outcome."""
        encoder = self.encoder
        plain, numbers = encoder.transform(train), encoder.filled(train.numbers)
        values = [np.unique(column) for column in numbers.T]
        self.skewed = np.flatnonzero((plain.numbers**2 * plain.numbers).mean(0) > SKEWED)
        self.knee = np.array(
            [np.quantile(abs(values[j][values[j] != 0]), 0.05) for j in self.skewed]
        )
        logged = self._logged(train)
        self.smooth = Scaler(logged)
        smooth = self.smooth.transform(logged)

        self.continuous = np.flatnonzero([len(each) > CONTINUOUS_VALUES for each in values])
        self.pairs = _companions(smooth, self.continuous)
        codes = train.codes[:, encoder.categories]
        levels = np.array([len(pd.unique(column)) for column in codes.T])
        self.many_levels = np.flatnonzero(levels > MOST_LEVELS)
        gaps = self._gaps(smooth)
        self.norms = {
            int(j): _norms(codes[:, j], self._normed(smooth, gaps))
            for j in np.flatnonzero(levels > LEVELS_FOR_NORMS)[:MOST_NORMED_CATEGORIES]
            if len(self.continuous)
        }
        contrasts = self._contrasts(smooth, codes)
        self.contrasts = Scaler(contrasts)
        self.bent, self.knots = _knots(
            np.hstack([smooth, self.contrasts.transform(contrasts)]), rare
        )

        self.tables = [_log_odds(column, rare, column.max()) for column in codes.T]
        rates = _held_out_log_odds(codes, rare, groups)
        self.rates = Scaler(rates)
        return self._views(plain, smooth, contrasts, rates)

    def transform(self, features: Features) -> Views:
        smooth = self.smooth.transform(self._logged(features))
        codes = features.codes[:, self.encoder.categories]
        rates = np.empty(codes.shape)
        for j, table in enumerate(self.tables):
            rates[:, j] = table.take(codes[:, j], mode="clip")
        return self._views(
            self.encoder.transform(features), smooth, self._contrasts(smooth, codes), rates
        )

    def sources(self, design: Design) -> Array:
        """`[column of the design, 2]`: the one or two features that it is made from.

        The features are counted as the numbers, and then the codes.
        """
        encoder, (one, other, _) = self.encoder, self.pairs

        def alone(places: Array) -> Array:
            return np.column_stack([places, places])

        smooth, rates = alone(encoder.scaled), alone(encoder.categories + encoder.count)
        yes_no = alone(np.append(encoder.switches, encoder.gapped))
        codes, many = np.vstack([rates, yes_no]), encoder.levels > 2
        indicators = np.vstack([codes[~many], codes[many].repeat(encoder.levels[many], axis=0)])
        gaps = np.column_stack([encoder.scaled[one], encoder.scaled[other]])
        normed = self._normed(smooth.T, gaps.T).T
        by_level = [part for j in self.norms for part in (normed, normed[:1], rates[[j, j]])]
        contrasts = np.vstack([gaps, *by_level])
        views = {
            "dense": np.vstack([smooth, indicators]),
            "native": np.vstack([codes, smooth]),
            "smooth": smooth,
            "contrasts": contrasts,
            "bends": np.vstack([smooth, contrasts])[self.bent],
            "rates": rates,
            "many_level_rates": rates[self.many_levels],
            "indicators": indicators,
            "yes_no": yes_no,
        }
        return np.vstack([views[name] for name in design])

    def _views(self, plain: Matrix, smooth: Array, contrasts: Array, rates: Array) -> Views:
        contrasts, rates = self.contrasts.transform(contrasts), self.rates.transform(rates)
        past_knot = np.hstack([smooth, contrasts]).clip(-5, 5)[:, self.bent] - self.knots
        bends = np.maximum(np.where(self.knots >= 0, past_knot, -past_knot), 0)
        return Views(plain, smooth, contrasts, bends, rates, rates[:, self.many_levels])

    def _logged(self, features: Features) -> Array:
        numbers = self.encoder.filled(features.numbers).astype(float)
        numbers[:, self.skewed] = np.arcsinh(numbers[:, self.skewed] / self.knee)
        return numbers

    def _gaps(self, smooth: Array) -> Array:
        one, other, sign = self.pairs
        gaps: Array = smooth[:, one] - sign * smooth[:, other]
        return gaps

    def _normed(self, smooth: Array, gaps: Array) -> Array:
        return np.hstack([gaps[:, :2], smooth[:, self.continuous]])[:, :MOST_CONTRASTS]

    def _contrasts(self, smooth: Array, codes: Array) -> Array:
        gaps = self._gaps(smooth)
        parts = [gaps]
        for j, by_level in self.norms.items():
            norms = by_level.take(codes[:, j], axis=0, mode="clip")
            deviations, spread = self._normed(smooth, gaps) - norms[:, :-2], norms[:, -2:-1]
            parts += [deviations, np.arcsinh(deviations[:, :1] / spread), np.log(norms[:, -2:])]
        return np.hstack(parts)


def _companions(smooth: Array, columns: Array) -> tuple[Array, Array, Array]:
    """The most correlated pairs. Trees split on one column at a time, and miss their gaps."""
    values = smooth[:, columns].astype(float)
    one, other = np.triu_indices(len(columns), 1)
    correlation = (values.T @ values / len(values))[one, other]
    best = np.argsort(-abs(correlation), kind="stable")
    least, most = COMPANIONS
    best = best[(abs(correlation[best]) > least) & (abs(correlation[best]) < most)][:MOST_CONTRASTS]
    return columns[one[best]], columns[other[best]], np.sign(correlation[best])


def _norms(codes: Array, values: Array) -> Array:
    """The same gap means more where a level's rows agree closely, and where there are many."""
    frame, levels = pd.DataFrame(values), range(codes.max() + 2)
    medians = frame.groupby(codes).median().reindex(levels).fillna(frame.median()).to_numpy(float)
    distance, sizes = (
        pd.Series(abs(values[:, 0] - medians[codes, 0])),
        np.bincount(codes, None, len(levels)),
    )
    own = distance.groupby(codes).median().reindex(levels, fill_value=0).to_numpy()
    usual = distance.median() or distance.mean() or 1
    spread = (own * sizes + usual * SPREAD_PRIOR_ROWS) / (sizes + SPREAD_PRIOR_ROWS)
    return np.column_stack([medians, spread, sizes + 1])


def _knots(values: Array, rare: Array) -> tuple[Array, Array]:
    link = abs((rare - rare.mean()) @ values) + abs((rare - rare.mean()) @ abs(values))
    pairs = [
        (j, knot)
        for j in np.argsort(-link, kind="stable")[:MOST_BENT_COLUMNS]
        for knot in np.unique(np.quantile(values[:, j].clip(-5, 5), KNOTS))
    ]
    return np.array([j for j, _ in pairs], int), np.array([k for _, k in pairs], np.float32)


def _log_odds(codes: Array, rare: Array, highest: int) -> Array:
    """By level, drawn towards the overall rate. The last entry is for unseen levels."""
    rate = (rare.sum() + 0.5) / (len(rare) + 1)
    hits, sizes = (np.bincount(codes, weights, highest + 2) for weights in (rare, None))
    odds: Array = logit((hits + PRIOR_ROWS * rate) / (sizes + PRIOR_ROWS)) - logit(rate)
    return odds


def _held_out_log_odds(codes: Array, rare: Array, groups: Array) -> Array:
    inner = pd.util.hash_array(groups) % INNER_FOLDS
    rates = np.empty(codes.shape)
    for held in (inner == k for k in range(INNER_FOLDS)):
        taught, outcomes, asked = codes[~held].T.copy(), rare[~held], codes[held].T
        for j, highest in enumerate(codes.max(0)):
            rates[held, j] = _log_odds(taught[j], outcomes, highest)[asked[j]]
    return rates
