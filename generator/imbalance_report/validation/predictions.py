"""What the fits produce: held-out scores, which depend on no cost and so can be reused."""

import hashlib
import json
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from ..arrays import Array

UNTREATED = "none"


class Key(NamedTuple):
    """`kind` says what was done with the model, and `variant` which strategy or share of rows."""

    kind: Literal["candidate", "member", "shuffled", "learning", "anomaly", "dummy", "probe"]
    model: str = ""
    variant: str = ""


class Failure(NamedTuple):
    status: Literal["skipped", "failed"]
    reason: str
    detail: str | None = None

    @classmethod
    def of(cls, error: Exception) -> "Failure":
        # Only the start of the message: the rest may quote values or local paths.
        words = str(error).split("\n")[0].split()[:25]
        said = " ".join(word for word in words if "/" not in word and "\\" not in word)
        return cls("failed", "error", f"{type(error).__name__}: {said}")


@dataclass
class Scores:
    """Arrays are `[repeat, row]`, with NaN for a row that was not tested.

    A probe's is `[column, sampled row]` instead: the risk with that column shuffled.
    """

    candidates: list[Key] = field(default_factory=list)
    arrays: dict[Key, Array] = field(default_factory=dict)
    failures: dict[Key, Failure] = field(default_factory=dict)

    def of_kind(self, kind: str) -> dict[str, Array]:
        return {key.model: array for key, array in self.arrays.items() if key.kind == kind}

    def members(self) -> dict[str, Array]:
        """Each untreated model's risk for each row, averaged over repeats."""
        return {
            key.model: array.mean(0)
            for key, array in self.arrays.items()
            if key.kind == "member" or (key.kind == "candidate" and key.variant == UNTREATED)
        }

    def save(self, path: Path, fingerprint: str) -> None:
        index = [fingerprint, self.candidates, list(self.arrays), list(self.failures.items())]
        np.savez(path, *self.arrays.values(), index=json.dumps(index), allow_pickle=False)

    @classmethod
    def load(cls, path: Path, fingerprint: str) -> "Scores | None":
        try:
            with path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
                made_for, candidates, keys, failures = json.loads(str(stored["index"]))
                if made_for != fingerprint:
                    return None
                return cls(
                    [Key(*key) for key in candidates],
                    {Key(*key): stored[f"arr_{place}"] for place, key in enumerate(keys)},
                    {Key(*key): Failure(*failure) for key, failure in failures},
                )
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
            return None


def fingerprint(arrays: Iterable[Array], *facts: object) -> str:
    """Changes with the rows, the folds, the given facts and this package's own analysis code."""
    digest = hashlib.sha256(repr(facts).encode())
    for source in sorted(Path(__file__).parent.glob("*.py")):
        digest.update(source.read_bytes())
    for array in arrays:
        digest.update(repr(array.shape).encode())
        digest.update(np.ascontiguousarray(array).reshape(-1).data)
    return digest.hexdigest()
