"""What forked helpers have in common."""

import signal
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager


def can_fork() -> bool:
    """Forking is safe only on Linux, and only while no other thread can be holding a lock."""
    return sys.platform == "linux" and threading.active_count() == 1


@contextmanager
def forking() -> Iterator[None]:
    """Hold back Ctrl-C, which would otherwise catch a new helper before `follow_parent`."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        # Python warns of any thread, but those of idle numeric libraries are safe to fork.
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def follow_parent() -> None:
    """Leave Ctrl-C to the parent, which stops its helpers itself."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
