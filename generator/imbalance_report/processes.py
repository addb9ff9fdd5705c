"""What forked helpers have in common."""

import signal
import sys
import threading


def can_fork() -> bool:
    """Forking is safe only on Linux, and only while no other thread can be holding a lock."""
    return sys.platform == "linux" and threading.active_count() == 1


def follow_parent() -> None:
    """Leave Ctrl-C to the parent, which stops its helpers itself."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
