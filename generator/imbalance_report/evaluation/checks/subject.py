"""What the checks look at, and how they report."""

from dataclasses import dataclass

from ...arrays import Array
from ...dataset.dataset import Dataset
from ...results import Finding, Results, Severity


@dataclass(frozen=True)
class Subject:
    results: Results
    dataset: Dataset
    # Each fold's gain in average precision from the last doubling of the data.
    doubling: Array


def found(
    code: str, severity: Severity, columns: list[str] | None = None, **figures: float
) -> Finding:
    return Finding(code=code, severity=severity, columns=columns or [], figures=figures)
