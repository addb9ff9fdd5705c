"""Starting helper processes, and keeping Ctrl-C for their parent."""

import atexit
import gc
import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

# How often a helper looks whether its parent is still there.
WATCH_SECONDS = 0.2


def can_fork() -> bool:
    """Forking is safe only on Linux, and only while no other thread can be holding a lock.

    Python cannot see a native library's threads, so only the command line, which knows all that
    has run in its process, may act on this.
    """
    return sys.platform == "linux" and threading.active_count() == 1


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold back Ctrl-C and a polite kill until a short step is over."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    held: list[int] = []
    handlers = {
        number: signal.signal(number, lambda caught, frame: held.append(caught))
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for caught in held:
            signal.raise_signal(caught)


@contextmanager
def starting_helpers() -> Iterator[None]:
    """Processes started here are deaf to Ctrl-C from birth, even while they load libraries."""
    # Python warns of forking beside any thread, but those of idle numeric libraries are safe.
    quiet = warnings.catch_warnings(action="ignore", category=DeprecationWarning)
    with uninterrupted(), _deaf_to_interrupts(), quiet:
        yield


@contextmanager
def _deaf_to_interrupts() -> Iterator[None]:
    """In the way that new processes inherit."""
    if sys.platform == "win32":
        from ctypes import windll

        windll.kernel32.SetConsoleCtrlHandler(None, True)
        try:
            yield
        finally:
            windll.kernel32.SetConsoleCtrlHandler(None, False)
    else:
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def start_trackers() -> None:
    """Fresh processes need these. Their start lets Ctrl-C through again, so it must come first."""
    if sys.platform != "win32":
        from multiprocessing import resource_tracker as standard

        from joblib.externals.loky.backend import resource_tracker

        standard.ensure_running()
        resource_tracker.ensure_running()


def fresh_processes() -> Any:
    """A context whose processes inherit nothing, and do not run the caller's script again."""
    from joblib.externals.loky.backend import get_context

    start_trackers()
    return get_context("loky")


def collect_garbage_seldom() -> None:
    """Loading the libraries makes a million lasting objects, which are not worth combing."""
    gc.set_threshold(200_000, 10, 100)
    atexit.register(gc.freeze)


def follow_parent() -> None:
    """Leave Ctrl-C to the parent, which stops its helpers itself, and never outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    collect_garbage_seldom()
    parent = os.getppid()

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(WATCH_SECONDS)
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()
