"""Workers on this machine, forked or not, in a process that is as fresh as the command line's."""

import subprocess
import sys

import pytest

SCRIPT = """
import os, sys
from imbalance_report.validation.executor import Executor
tasks = [len, len, lambda shared: eval(sys.argv[2]), len]
print(sorted(Executor(2, may_fork=sys.argv[1] == "True").run("abc", tasks).items()))
"""


@pytest.mark.parametrize("may_fork", [True, False])
@pytest.mark.parametrize(
    ("task", "said"),
    [
        ("shared.upper()", "[(0, 3), (1, 3), (2, 'ABC'), (3, 3)]"),
        ("1 / 0", "ZeroDivisionError"),
        ("__import__('os')._exit(9)", "A worker was stopped"),
    ],
)
def test_results_errors_and_deaths_reach_the_parent(may_fork, task, said):
    command = [sys.executable, "-c", SCRIPT, str(may_fork), task]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=60)
    assert said in done.stdout + done.stderr
