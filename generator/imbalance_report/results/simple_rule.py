"""A rule that a person can follow."""

from typing import Literal

from .figures import Comparison, Performance, Record

# With few cases anything ties, so the rule must also keep this share of the model's saving.
KEEPS_ENOUGH = 0.9


class Condition(Record):
    """On one column. A blank cell passes only `blank` and `none_of`."""

    column: str
    test: Literal["at_least", "below", "one_of", "none_of", "blank", "filled"]
    number: float | None = None
    labels: list[str] = []
    # In a column of two numbers, such as 0 and 1: the one that passes.
    only: float | None = None


class RuleLine(Record):
    """Its counts are of the file's rows that match it and no earlier line, at the real rate."""

    conditions: list[Condition]
    cases: int
    hit_rate: float


class RuleColumn(Record):
    """What the SQL and the formula must know of a column."""

    name: str
    # Its place in the training table, from 0.
    position: int
    numeric: bool
    # The label that pandas and many exports turn into a blank, if the table had no real blanks.
    blank_label: str | None = None


class SimpleRule(Performance):
    """The lines were found on all rows. The figures are of lines that were found without theirs."""

    lines: list[RuleLine]
    # Whether it flags all cases except those that match a line.
    excepting: bool
    rest_cases: int
    rest_hit_rate: float
    columns: list[RuleColumn]
    # Its share of the model's saving, where that is above zero.
    keeps: float | None
    standing: Comparison
    meets_goal: bool | None
