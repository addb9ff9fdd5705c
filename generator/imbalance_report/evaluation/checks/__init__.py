"""What could overturn the advice. Each check yields coded findings, or says why it was skipped."""

from collections.abc import Callable, Iterator
from typing import get_args

from ...results import Finding, Results, Severity
from . import data, model, time
from .subject import Subject

__all__ = ["Subject", "run_checks"]

# Within a severity, the earlier check matters more.
CHECKS: tuple[Callable[[Subject], Iterator[Finding]], ...] = (
    data.leaks, data.copies, time.periods, data.cases, model.costs, data.scope, model.estimators,
    model.kinds, model.segments, model.calibration, model.learning,
)  # fmt: skip


def run_checks(subject: Subject) -> Results:
    found = [finding for check in CHECKS for finding in check(subject)]
    results = subject.results
    # The reason why there is no advice yet comes before all else.
    found.sort(
        key=lambda f: (get_args(Severity).index(f.severity), f.code != results.advice.reason)
    )
    clear = [finding for finding in found if finding.severity in ("passed", "skipped")]
    caveats = [finding.code for finding in found if finding.severity in ("serious", "warning")]
    return results.model_copy(
        update={
            "findings": [finding for finding in found if finding not in clear],
            "other_checks": clear,
            "advice": results.advice.model_copy(update={"caveats": caveats}),
        }
    )
