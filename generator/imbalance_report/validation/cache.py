"""Out-of-fold predictions, kept in the output folder for as long as they hold."""

import hashlib
import json
import zipfile
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from ..models.failures import Failure
from .executor import Executor
from .experiment import Experiment
from .predictions import Key, Predictions

PACKAGE = Path(__file__).parents[1]


def cached_predictions(
    experiment: Experiment, executor: Executor, path: Path | None, made_for: str | None
) -> tuple[Predictions, bool]:
    """The predictions, and whether they came from the cache at `path`."""
    if path and made_for and (stored := _load(path, made_for)):
        return stored, True
    # Imported here because scikit-learn takes a second to load, and a rebuild can do without it.
    from .tasks import predict_out_of_fold

    predictions = predict_out_of_fold(experiment, executor)
    if path and made_for:
        _save(predictions, path, made_for)
    return predictions, False


def fingerprint(experiment: Experiment, versions: Mapping[str, str]) -> str | None:
    """Changes with the rows, the splits, the libraries and any of this package's code."""
    # A user's estimator can change without a trace, so its fits are never kept.
    if experiment.own.models or experiment.own.samplers:
        return None
    cv, features = experiment.cv, experiment.features
    facts = cv.timed, experiment.permuted, experiment.independent_cases, experiment.common_weight
    digest = hashlib.sha256(repr((versions, experiment.seed, facts)).encode())
    for source in sorted(PACKAGE.rglob("*.py")):
        digest.update(source.read_bytes())
    for array in features.numbers, features.codes, experiment.rare, experiment.groups, cv.fold:
        digest.update(repr(array.shape).encode())
        digest.update(np.ascontiguousarray(array).reshape(-1).data)
    for texts in experiment.texts:
        digest.update(pd.util.hash_array(texts).data)
    return digest.hexdigest()


def _save(predictions: Predictions, path: Path, made_for: str) -> None:
    arrays = predictions.arrays
    index = [made_for, predictions.candidates, list(arrays), list(predictions.failures.items())]
    np.savez(path, *arrays.values(), index=json.dumps(index), allow_pickle=False)


def _load(path: Path, wanted: str) -> Predictions | None:
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
            made_for, candidates, keys, failures = json.loads(str(stored["index"]))
            if made_for != wanted:
                return None
            return Predictions(
                [Key(*key) for key in candidates],
                {Key(*key): stored[f"arr_{place}"] for place, key in enumerate(keys)},
                {Key(*key): Failure(*failure) for key, failure in failures},
            )
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
        return None
