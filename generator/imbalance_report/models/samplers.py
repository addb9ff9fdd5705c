"""The ways to rebalance training rows. A new one is an entry in `STRATEGIES`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import ceil
from typing import Any

import numpy as np
from imblearn.over_sampling import SMOTE, SMOTEN, SMOTENC, RandomOverSampler
from imblearn.under_sampling import ClusterCentroids, RandomUnderSampler
from scipy.sparse import issparse
from sklearn.cluster import KMeans
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import OneHotEncoder
from sklearn.utils import check_X_y
from sklearn.utils.class_weight import compute_sample_weight

from ..arrays import Array
from .encoding import Matrix
from .estimators import own_code, seeded
from .failures import skipped

NEIGHBOURS = 5
# The samplers compare every row with every other, so more rare rows than this go in random parts.
SMOTE_CASES = 4_000
SMOTEN_CASES = CENTROID_CASES = 1_000
# SMOTE's forms vote on each invented category singly. Past this many, invented rows are repeated.
MOST_VOTES = 60_000
FEWEST_INVENTED = 2_000
# With this share of rare rows, a model no longer learns the true rate.
BALANCED_SHARE = 0.45


@dataclass(frozen=True)
class Resampled:
    rows: Matrix
    rare: Array
    weights: Array | None = None
    # Whether categories were spread over 0/1 columns, as the rows to score must then be.
    flattened: bool = False

    @property
    def balanced(self) -> bool:
        return bool(np.average(self.rare, weights=self.weights) > BALANCED_SHARE)


Strategy = Callable[[Matrix, Array, int], Resampled]


class DenseNeighbours(NearestNeighbors):  # type: ignore[misc]
    """The same search, several times quicker than on the sparse rows that SMOTENC passes."""

    def fit(self, X: Any, y: None = None) -> Any:
        return super().fit(X.toarray() if issparse(X) else X)

    def kneighbors(self, X: Any, **options: Any) -> Any:
        return super().kneighbors(X.toarray() if issparse(X) else X, **options)


class DenseDecoder(OneHotEncoder):  # type: ignore[misc]
    """The same codes back, without scipy's row-by-row search of a sparse matrix."""

    def inverse_transform(self, X: Any) -> Any:
        return super().inverse_transform(X.toarray() if issparse(X) else X)


def _class_weight(rows: Matrix, rare: Array, seed: int) -> Resampled:
    return Resampled(rows, rare, compute_sample_weight("balanced", rare))


def _draw(sampler: Any, rows: Matrix, rare: Array, seed: int) -> Resampled:
    drawn, _ = sampler(random_state=seed).fit_resample(np.arange(len(rare))[:, None], rare)
    return Resampled(rows[drawn[:, 0]], rare[drawn[:, 0]])


def _parts(chosen: Array, count: int, seed: int) -> list[Array]:
    shuffled = np.random.default_rng(seed).permutation(np.flatnonzero(chosen))
    return [np.sort(part) for part in np.array_split(shuffled, count)]


def _smote(rows: Matrix, rare: Array, seed: int) -> Resampled:
    """SMOTE for numbers, SMOTEN for categories and SMOTENC for both."""
    if rare.sum() <= NEIGHBOURS:
        raise skipped("too_few_neighbours")
    native, categories, numbers = rows.native, len(rows.levels), rows.numbers.shape[1]
    mixed = partial(
        SMOTENC, list(range(categories)), categorical_encoder=DenseDecoder(handle_unknown="ignore")
    )
    form = SMOTE if not categories else mixed if numbers else SMOTEN
    wanted = int((~rare).sum() - rare.sum())
    distinct = min(wanted, max(MOST_VOTES // categories, FEWEST_INVENTED)) if categories else wanted
    # Only SMOTEN's distance looks at the common rows.
    common = np.flatnonzero(~rare)[: 1 if numbers else None]
    parts = _parts(rare, ceil(rare.sum() / (SMOTE_CASES if numbers else SMOTEN_CASES)), seed)
    invented = []
    for cases in parts:
        given = np.append(cases, common)
        sampler = form(
            sampling_strategy={True: len(cases) + ceil(distinct / len(parts))},
            k_neighbors=DenseNeighbours(n_neighbors=NEIGHBOURS + 1),
            random_state=seed,
        )
        invented.append(sampler.fit_resample(native[given], rare[given])[0][len(given) :])
    new = np.resize(np.vstack(invented), (wanted, native.shape[1]))
    added = Matrix(new[:, categories:], new[:, :categories].astype(np.uint8), rows.levels)
    return Resampled(rows + added, np.append(rare, np.ones(wanted, bool)))


def _cluster_centroids(rows: Matrix, rare: Array, seed: int) -> Resampled:
    # k-means++ and full convergence would take most of the build's time.
    k_means = KMeans(init="random", n_init=1, max_iter=5, random_state=seed)
    count = ceil(rare.sum() / CENTROID_CASES)
    parts = map(np.append, _parts(rare, count, seed), _parts(~rare, count, seed))
    resampled = [
        ClusterCentroids(estimator=k_means).fit_resample(rows.dense[part], rare[part])
        for part in parts
    ]
    numbers, labels = map(np.concatenate, zip(*resampled, strict=True))
    return Resampled(Matrix.of_numbers(numbers), labels, flattened=True)


# The untreated baseline is not listed: it is fitted with the blend, which shares its models.
STRATEGIES: dict[str, Strategy] = {
    "class_weight": _class_weight,
    "random_over": partial(_draw, RandomOverSampler),
    "smote": _smote,
    "random_under": partial(_draw, RandomUnderSampler),
    "cluster_centroids": _cluster_centroids,
}


def _own_sampler(sampler: Any, rows: Matrix, rare: Array, seed: int) -> Resampled:
    with own_code():
        resampled = seeded(sampler, seed).fit_resample(rows.dense.copy(), rare.astype(int))
        numbers, labels = check_X_y(*resampled, dtype=np.float32)
        if set(labels) != {0, 1} or numbers.shape[1] != rows.dense.shape[1]:
            raise ValueError("the sampler must return both classes and the same columns")
    if len(labels) == len(rare) and labels.sum() == rare.sum():
        raise skipped("changed_nothing")
    return Resampled(Matrix.of_numbers(numbers), labels.astype(bool), flattened=True)


def strategies(own: dict[str, Any]) -> dict[str, Strategy]:
    return STRATEGIES | {name: partial(_own_sampler, sampler) for name, sampler in own.items()}
