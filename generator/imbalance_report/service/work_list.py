"""New rows, best first, each with its reasons.

A file is scored piece by piece. Only a few numbers for each row stay in memory, for the ranking.
Its texts wait on disk, and are fetched again in the order of their ranks.
"""

import os
import tempfile
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow
from threadpoolctl import threadpool_limits

from ..arrays import Array
from ..dataset.new_rows import NewRows, measured
from ..errors import InputError
from ..report.text.reasons import ReasonWords
from ..results import Results
from ..tables.cells import as_text
from ..tables.columns import Column
from ..tables.files import Source
from ..tables.table import Table, unique_names
from .reasons import REASONS, reasons
from .rule import Rule

CELLS_AT_ONCE = 1_500_000
RANKS_AT_ONCE = 500_000
# More threads than this would wait for the one that reads the file.
MOST_THREADS = 4
# From each piece, about so many rows are compared with training.
COMPARED_ROWS = 1_000
REASON_NAMES = [f"reason_{number + 1}" for number in range(REASONS)]
OURS = ["rank", "row", "probability", "expected_gain", "flag", *REASON_NAMES]


@dataclass
class Notes:
    """What the reading came upon."""

    rows_set_aside: Counter[str] = field(default_factory=Counter)
    strange_cells: Counter[str] = field(default_factory=Counter)
    blank_costs: Counter[str] = field(default_factory=Counter)
    unlike_training: list[str] = field(default_factory=list)

    def add(self, rows: NewRows) -> None:
        self.rows_set_aside.update(rows.table.set_aside)
        self.strange_cells.update(rows.strange_cells)
        self.blank_costs.update(rows.blank_costs)


@dataclass(frozen=True)
class WorkList:
    """The arrays are in the file's order, and `order` lists the rows that are kept, best first."""

    order: Array
    probabilities: Array
    gains: Array
    flags: Array | None
    notes: Notes
    # Each piece's row numbers, carried columns and reasons, and the place of its first row.
    pieces: list[Callable[[], pyarrow.Table]]
    starts: Array
    carried: list[str]

    def blocks(self) -> Iterator[pd.DataFrame]:
        for first in range(0, len(self.order), RANKS_AT_ONCE):
            rows = self.order[first : first + RANKS_AT_ONCE]
            rising = np.sort(rows)
            wanted = np.split(rising, rising.searchsorted(self.starts[1:]))
            parts = zip(self.pieces, wanted, self.starts, strict=True)
            taken = pyarrow.concat_tables(
                piece().take(each - start) for piece, each, start in parts
            )
            texts = taken.take(rising.searchsorted(rows)).to_pandas()
            flags = np.zeros(len(rows), bool) if self.flags is None else self.flags[rows]
            ours = {
                "rank": np.arange(len(rows)) + first + 1,
                "probability": self.probabilities[rows].round(9),
                "expected_gain": self.gains[rows].round(6),
                "flag": np.nan if self.flags is None else flags.astype(int),
                **{name: texts[name].where(flags, "") for name in REASON_NAMES},
            }
            yield texts.assign(**ours)[[*OURS[:2], *texts.columns[1:-REASONS], *OURS[2:]]]


@dataclass(frozen=True)
class _Piece:
    rows: NewRows
    probabilities: Array
    risks: Array
    texts: pyarrow.Table
    carried: list[str]


@contextmanager
def work_list(
    rule: Rule, results: Results, source: Source, top: int | None, show: Sequence[str]
) -> Iterator[WorkList]:
    if top is not None and not (isinstance(top, int | np.integer) and top > 0):
        raise InputError(f"--top: give how many rows to list, such as 40, and not {top!r}.")
    score = partial(_score, rule, ReasonWords(results), show)
    notes, numbers, samples = Notes(), [], []
    pieces: list[Callable[[], pyarrow.Table]] = []
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
        for piece in _in_threads(score, rule.reader.tables(source, CELLS_AT_ONCE, show)):
            cases = piece.rows.cases
            notes.add(piece.rows)
            pieces.append(_put_aside(piece.texts, Path(folder, str(len(pieces)))))
            numbers.append(
                [piece.probabilities, piece.risks, *(a for a in cases.amounts if a.ndim)]
            )
            if len(pieces) == 1:
                step = len(cases) // COMPARED_ROWS + 1
            samples.append(_sample(piece.rows, rule, step))
        notes.unlike_training = rule.reader.compare(_joined(samples), piece.rows.table.name)

        starts = np.cumsum([0, *(len(each[0]) for each in numbers[:-1])])
        probabilities, risks, *by_row = (
            np.concatenate(each) for each in zip(*numbers, strict=True)
        )
        numbers.clear()
        amounts = [by_row.pop(0) if each.ndim else each for each in cases.amounts]
        flags = rule.policy.predict(rule.caseload(risks, amounts)) if rule.can_flag(cases) else None
        ranking = rule.caseload(probabilities, amounts)
        order = (
            ranking.order
            if flags is None
            else ranking.order[np.argsort(~flags[ranking.order], kind="stable")]
        )
        gains = np.broadcast_to(np.nan, len(order)) if results.goal_only else ranking.gains
        yield WorkList(
            order[:top], probabilities, gains, flags, notes, pieces, starts, piece.carried
        )


def _score(rule: Rule, words: ReasonWords, show: Sequence[str], table: Table) -> _Piece:
    shown = [table.column(name, "--show") for name in show]
    rows = rule.reader.rows_of(table)
    cases, carried = rows.cases, list(dict.fromkeys([*rows.ids.columns, *shown]))
    probabilities, risks = rule.risks(cases)
    # Whether it also gets a place within the capacity shows only once all rows are in.
    wanted = rule.policy.wanted(rule.caseload(risks, cases.amounts)) & rule.can_flag(cases)
    told = np.full((len(cases), REASONS), "", object)
    told[wanted] = reasons(rule, cases[wanted], words) if wanted.any() else ""

    def cells(name: str) -> pyarrow.Array:
        column = cases.columns.get(name)
        if column and column.type.kind == "number":
            return pyarrow.array(column.values.astype(float), from_pandas=True)
        return pyarrow.array(as_text(table.frame[name]), pyarrow.large_string())

    names = ["row", *unique_names([*OURS, *carried])[len(OURS) :], *REASON_NAMES]
    columns = [table.frame.index.to_numpy(), *map(cells, carried)]
    columns += [pyarrow.array(each, pyarrow.large_string()) for each in told.T]
    return _Piece(rows, probabilities, risks, pyarrow.table(columns, names), carried)


def _in_threads(work: Callable[[Table], _Piece], tables: Iterator[Table]) -> Iterator[_Piece]:
    """In order, and never far ahead of whoever takes the results."""
    threads = min(os.cpu_count() or 1, MOST_THREADS)
    with ThreadPoolExecutor(threads) as pool:
        running: deque[Future[_Piece]] = deque()
        for table in tables:
            running.append(pool.submit(work, table))
            if len(running) > threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def _put_aside(texts: pyarrow.Table, path: Path) -> Callable[[], pyarrow.Table]:
    with pyarrow.ipc.new_file(str(path), texts.schema) as file:
        file.write(texts)
    return lambda: pyarrow.ipc.open_file(pyarrow.memory_map(str(path))).read_all()


def _sample(rows: NewRows, rule: Rule, step: int) -> dict[str, Column]:
    columns = {n: c for n, c in rows.cases.columns.items() if n in rule.reader.profiles}
    thinned = (replace(each, values=each.values[::step].copy()) for each in columns.values())
    return {each.type.name: measured(each, rule.reader.layout) for each in thinned}


def _joined(samples: list[dict[str, Column]]) -> dict[str, Column]:
    return {
        name: replace(column, values=np.concatenate([each[name].values for each in samples]))
        for name, column in samples[0].items()
    }
