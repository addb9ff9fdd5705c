"""Free text as two scores: linear models on TF-IDF of its words, and of its runs of letters.

Terms are hashed, so memory is bounded and a fitted model holds no word. The hashes are CRC-32, and
only distinct tokens are taken apart, which is ten times quicker than scikit-learn's vectorisers.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self
from zlib import crc32

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ..arrays import Array
from ..dataset.text import MOST_CHARACTERS, Tokens

HASHES = 2**20
RUN_LENGTHS = (2, 3, 4)
# Any odd multiplier keeps "not paid" apart from "paid not".
PAIRING = 1_000_003
INNER_FOLDS = 4
# A model learns from at most so many rows and characters. Long texts are cut to fit.
MOST_ROWS, CHARACTERS_IN_ALL = 20_000, 8_000_000
CHARACTERS_AT_ONCE = 2_000_000


def _counted(rows: Array, columns: Array, shape: tuple[int, int]) -> csr_array:
    places = rows.astype(np.int32), columns.astype(np.int32)
    return csr_array((np.ones(len(rows), np.float32), places), shape)


def _hashed(terms: list[str]) -> Array:
    return np.array([crc32(term.encode()) for term in terms], np.int64) % HASHES


def count_terms(texts: Array, most_characters: int) -> list[csr_array]:
    """`[row, hash]`: the words and pairs of words, then the runs of letters."""
    tokens = Tokens.of(texts, most_characters)
    words = tokens.words()
    hashes, (rows, first, second) = _hashed(words.vocabulary), words.pairs
    pairs = (hashes[first] * PAIRING + hashes[second]) % HASHES
    terms = np.append(words.rows, rows), np.append(hashes[words.places], pairs)

    padded = [f" {token} " if token else "" for token in tokens.vocabulary]
    runs = [[t[i : i + n] for n in RUN_LENGTHS for i in range(len(t) - n + 1)] for t in padded]
    owners = np.repeat(np.arange(len(runs)), [len(each) for each in runs])
    in_token = _counted(owners, _hashed([r for each in runs for r in each]), (len(runs), HASHES))
    in_text = _counted(tokens.rows, tokens.places, (len(texts), len(runs)))
    return [_counted(*terms, (len(texts), HASHES)), in_text @ in_token]


def _in_chunks(texts: Array, most_characters: int) -> Iterator[Array]:
    sizes = np.cumsum([min(len(text), most_characters) + 1 for text in texts])
    yield from np.split(texts, np.flatnonzero(np.diff(sizes // CHARACTERS_AT_ONCE)) + 1)


@dataclass(frozen=True, eq=False)
class TermModel:
    """Over the hashes that two training texts share."""

    hashes: Array
    idf: Array
    weights: Array
    intercept: float

    @classmethod
    def fit(cls, counts: csr_array, rare: Array, inner: Array, seed: int) -> tuple[Self, Array]:
        """The mean of the inner folds' models, and each row's score from the one that missed it."""
        from sklearn.svm import LinearSVC

        found_in = np.bincount(counts.indices, minlength=HASHES)
        hashes = np.flatnonzero(found_in > 1).astype(np.int32)
        idf = np.log((1 + len(rare)) / (1 + found_in[hashes]), dtype=np.float32) + 1
        design = _tf_idf(counts, hashes, idf)
        fitted = np.zeros((INNER_FOLDS, len(hashes) + 1))
        for fold, line in enumerate(fitted):
            taught = inner != fold
            if len(hashes) and 0 < rare[taught].sum() < taught.sum():
                svm = LinearSVC(C=0.5, dual=True, tol=0.1, max_iter=30, random_state=seed)
                svm.fit(design[taught], rare[taught])
                line[:] = np.append(svm.coef_[0], svm.intercept_)
        scores = (design @ fitted[:, :-1].T + fitted[:, -1])[np.arange(len(rare)), inner]
        mean = fitted.mean(0).astype(np.float32)
        return cls(hashes, idf, mean[:-1], float(mean[-1])), scores

    def predict(self, counts: csr_array) -> Array:
        scores: Array = _tf_idf(counts, self.hashes, self.idf) @ self.weights.astype(float)
        return scores + self.intercept


def _tf_idf(counts: csr_array, hashes: Array, idf: Array) -> csr_array:
    design = counts[:, hashes]
    design.data = (1 + np.log(design.data, dtype=float)) * idf[design.indices]
    norms = np.sqrt(design.power(2).sum(axis=1))
    design.data /= np.repeat(norms, np.diff(design.indptr))
    return design


@dataclass(frozen=True, eq=False)
class TextModel:
    """For one column."""

    most_characters: int
    terms: list[TermModel]

    def predict(self, texts: Array) -> Array:
        return predict_together([self], texts)[0]


def predict_together(models: list[TextModel], texts: Array) -> list[Array]:
    """`[row, score]` from each of the models that `fit_together` gave, reading the texts once."""
    most, parts = models[0].most_characters, []
    for chunk in _in_chunks(texts, most):
        counts = count_terms(chunk, most)
        parts.append([list(map(TermModel.predict, model.terms, counts)) for model in models])
    return [each.T for each in np.concatenate(parts, axis=-1)]


def fit_together(
    texts: Array, rare: Array, groups: Array, subsets: list[Array], seed: int
) -> list[tuple[TextModel, Array]]:
    """For each subset of the rows, a model, and the subset's scores from fits that missed them."""
    shuffled = np.random.default_rng(seed).permutation(len(texts))
    # The classes take turns, so that the rare rows are the last to be left out.
    turn = np.where(rare[shuffled], rare[shuffled].cumsum(), (~rare[shuffled]).cumsum())
    read = np.sort(shuffled[np.argsort(turn, kind="stable")[:MOST_ROWS]])
    sizes = np.array([len(text) for text in texts[read]])
    most = MOST_CHARACTERS
    while np.minimum(sizes, most).sum() > CHARACTERS_IN_ALL:
        most = most * 4 // 5
    counts = count_terms(texts[read], most)
    inner = (pd.util.hash_array(groups) % INNER_FOLDS).astype(int)
    fitted = []
    for subset in subsets:
        taught = np.isin(subset, read)
        rows = subset[taught]
        fits = [
            TermModel.fit(each[read.searchsorted(rows)], rare[rows], inner[rows], seed)
            for each in counts
        ]
        model = TextModel(most, [terms for terms, _ in fits])
        scores = np.empty((len(subset), len(fits)))
        scores[taught] = np.column_stack([held_out for _, held_out in fits])
        if not taught.all():
            scores[~taught] = model.predict(texts[subset[~taught]])
        fitted.append((model, scores))
    return fitted
