"""A first look at a table that comes with no settings."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from ..errors import InputError
from ..settings import Reading, Settings
from ..tables.cells import NO_VALUE, distinct
from ..tables.files import read_table
from ..tables.names import words
from .dataset import Dataset, prepare
from .outcome import label_key, read_target

OUTCOME_WORDS = {"target", "label", "class", "outcome", "y", "status", "fraud", "churn", "default"}
OUTCOME_WORDS |= {"failure", "failed", "attrition", "bad", "cancelled", "esito", "frode", "hedef"}
# An outcome has few labels, and its rarest is on a minority of the rows.
MOST_LABELS, MINORITY = 12, 0.3
# Enough rows to guess from.
SAMPLED_ROWS = 50_000


@dataclass(frozen=True)
class Survey:
    target: str
    labels: dict[str, int]
    positive: str
    # Whether a build would find that label by itself.
    evident: bool
    other_targets: list[str]
    # None when the table needs a setting first, which `problem` then names.
    dataset: Dataset | None
    problem: str | None


def survey(path: Path, target: str | None, reading: Reading) -> Survey:
    table = read_table(path, [target] if target else [], reading)
    sample = table.frame.iloc[:: len(table.frame) // SAMPLED_ROWS + 1]
    likelihood = {
        name: _likelihood(name, labels, place == table.frame.shape[1] - 1)
        for place, name in enumerate(table.frame.columns)
        if 2 <= len(labels := _labels(sample[name])) <= MOST_LABELS
    }
    likely = sorted(likelihood, key=lambda name: -likelihood[name])
    if not (target or likely):
        raise InputError(
            f"No column of {path.name} looks like a yes/no outcome. Name one with --target."
        )
    target = table.column(target, "--target") if target else likely[0]
    labels = _labels(table.frame[target])
    try:
        positive, evident = read_target(table.frame[target], (), False).labels[0], True
    except InputError:
        positive, evident = min(labels, key=labels.__getitem__, default=""), False
    dataset = problem = None
    try:
        settings = Settings.parse({"target": target, "positive": positive}, over=reading)
        dataset = prepare(table, path, settings)
    except InputError as error:
        problem = str(error)
    others = [name for name in likely if name != target][:4]
    return Survey(target, labels, positive, evident, others, dataset, problem)


def _labels(cells: pd.Series) -> dict[str, int]:
    _, texts, counts = distinct(cells)
    if len(texts) > 5 * MOST_LABELS:
        return {}
    spelt: dict[str, str] = {}
    labels: dict[str, int] = {}
    for place in np.argsort(-counts, kind="stable"):
        if (key := label_key(texts[place])) not in NO_VALUE:
            text = spelt.setdefault(key, texts[place])
            labels[text] = labels.get(text, 0) + int(counts[place])
    return labels


def _likelihood(name: str, labels: dict[str, int], last: bool) -> float:
    rarest = min(labels.values()) / sum(labels.values())
    named = bool(OUTCOME_WORDS & set(words(name)))
    return 3 * named + 2 * last + 1.5 * (len(labels) == 2) + (rarest < MINORITY)
