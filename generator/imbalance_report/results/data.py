"""The table: its outcome, and what became of its rows and columns."""

from typing import Literal

from .figures import Record

Band = Literal["balanced", "mild", "imbalanced", "severe"]


class ColumnNote(Record):
    """How a used column was read."""

    name: str
    kind: str
    missing: int
    unreadable: int
    respelt: int
    read_as: str | None


class Data(Record):
    name: str | None
    sha256: str
    simulated: bool
    target: str
    positive_label: str
    # The kinds of event, which `positive_label` lists in one text.
    positive_labels: list[str] = []
    other_labels: list[str]
    two_labels: bool
    rows: int
    positives: int
    imbalance_ratio: float
    band: Band
    prevalence: float | None
    rows_read: int
    rows_set_aside: dict[str, int]
    columns_used: list[str]
    columns_set_aside: dict[str, str]
    columns: list[ColumnNote]

    @property
    def rate(self) -> float:
        return self.positives / self.rows

    @property
    def columns_read(self) -> list[str]:
        """All but the target."""
        return [*self.columns_used, *self.columns_set_aside]
