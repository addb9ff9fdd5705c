"""Invented rows: SMOTE's new rare rows, and ClusterCentroids' stand-ins for the common ones.

imbalanced-learn's own forms compare every row with every other, and SMOTENC fills a sparse matrix
cell by cell. These follow the same rules in bounded time.
"""

from collections.abc import Iterator

import numpy as np
from sklearn.cluster import KMeans
from sklearn.neighbors import NearestNeighbors

from ..arrays import Array
from .encoding import Matrix

NEIGHBOURS = 5


def blocks(points: Array, most: int) -> Iterator[Array]:
    """Sets of at most `most` nearby rows, found by halving along the direction of most spread."""
    pending = [np.arange(len(points))]
    while pending:
        rows = pending.pop()
        if len(rows) <= most:
            yield rows
            continue
        sample = points[rows[:: len(rows) // 300 + 1]]
        sample = sample - sample.mean(0)
        direction = sample[np.argmax((sample**2).sum(1))]
        for _ in range(5):
            direction = sample.T @ (sample @ direction)
            direction /= np.linalg.norm(direction) or 1
        pending += np.array_split(rows[np.argsort(points[rows] @ direction, kind="stable")], 2)


def neighbours(cases: Matrix) -> Array:
    """SMOTE-NC's distance: a differing category counts as one typical standard deviation."""
    count = cases.numbers.shape[1]
    typical = float(np.median(cases.numbers.std(0))) if count else 0
    points = cases.dense.astype(float)
    yes_no = count + int((cases.levels <= 2).sum())
    points[:, count:] *= typical or 1
    points[:, yes_no:] /= np.sqrt(2)
    nearest = np.empty((len(cases), NEIGHBOURS), int)
    for rows in blocks(points, 3_000):
        search = NearestNeighbors(n_neighbors=NEIGHBOURS, algorithm="brute").fit(points[rows])
        nearest[rows] = rows[search.kneighbors(return_distance=False)]
    return nearest


def smote(cases: Matrix, wanted: int, seed: int) -> Matrix:
    """Numbers lie between a case and a neighbour. Categories are the neighbours' commonest."""
    rng = np.random.default_rng(seed)
    nearest = neighbours(cases)
    parents = rng.integers(len(cases), size=wanted)
    partners = nearest[parents, rng.integers(NEIGHBOURS, size=wanted)]
    step = rng.random((wanted, 1), np.float32)
    numbers = (1 - step) * cases.numbers[parents] + step * cases.numbers[partners]

    ballots = cases.codes[nearest]
    votes = (ballots[:, :, None] == ballots[:, None]).sum(2, dtype=np.uint8)
    codes = np.empty((wanted, len(cases.levels)), np.uint8)
    for j in range(codes.shape[1]):
        winner = (votes[parents, :, j] + rng.random((wanted, NEIGHBOURS), np.float32)).argmax(1)
        codes[:, j] = ballots[parents, winner, j]
    return Matrix(numbers, codes, cases.levels)


def centroids(common: Matrix, wanted: int, seed: int) -> Matrix:
    """k-means centres. Categories have no mean, so they come from the row nearest the centre."""
    points = common.dense
    numbers, members, seen, made = [], [], 0, 0
    # A block is as large as it can be while it holds about 250 centres.
    for rows in blocks(points, max(250 * len(common) // wanted, 1_000)):
        seen += len(rows)
        share = round(wanted * seen / len(common)) - made
        made += share
        if share:
            means = KMeans(share, init="random", n_init=1, max_iter=5, random_state=seed)
            distances = means.fit_transform(points[rows])
            numbers.append(means.cluster_centers_[:, : common.numbers.shape[1]])
            members.append(rows[distances.argmin(0)])
    return Matrix(np.vstack(numbers), common.codes[np.concatenate(members)], common.levels)
