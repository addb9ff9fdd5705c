"""Run tasks that share one large input: in this process, on its cores, or on a Dask cluster."""

import multiprocessing
import traceback
import warnings
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

from ..errors import InputError
from ..processes import can_fork, follow_parent, start_trackers, starting_helpers

Shared = TypeVar("Shared")
Result = TypeVar("Result")
Tasks = dict[int, Callable[[Any], Any]]
Finished = Generator[tuple[int, Any], None, None]
Progress = Callable[[int, int], None]
# Long enough for a busy scheduler, and short enough for a mistyped address.
CONNECT_SECONDS = 10
# One lost worker is bad luck. Three in a row will not stop by themselves.
CLUSTER_ATTEMPTS = 3


@dataclass(frozen=True)
class Executor:
    jobs: int | None = None
    dask: str | None = None
    progress: Progress = lambda done, total: None
    # Only the command line may: see `can_fork`.
    may_fork: bool = False

    def check(self) -> None:
        """Make sure that the cluster, if there is one, answers before any slow work is done."""
        if self.dask:
            connect(self.dask).close()

    def run(self, shared: Shared, tasks: Sequence[Callable[[Shared], Result]]) -> dict[int, Result]:
        """Each task's result, by the task's place."""
        import joblib

        numbered: Tasks = dict(enumerate(tasks))
        workers = min(self.jobs or joblib.cpu_count(), len(tasks))
        if self.dask:
            finished = _on_cluster(self.dask, shared, numbered)
        elif workers <= 1:
            finished = (_numbered(place, task, shared) for place, task in numbered.items())
        else:
            start = _forked if self.may_fork and can_fork() else _spawned
            finished = start(workers, shared, numbered)
        results = {}
        self.progress(0, len(tasks))
        try:
            for place, result in finished:
                results[place] = result
                self.progress(len(results), len(tasks))
        except BrokenExecutor:
            raise InputError(
                "A worker was stopped, most likely for lack of memory. Try again with --jobs 1."
            ) from None
        finally:
            finished.close()
        return results


def _numbered(place: int, task: Callable[[Any], Any], shared: Any) -> tuple[int, Any]:
    return place, task(shared)


def _through_joblib(workers: int, shared: Any, tasks: Tasks, **options: Any) -> Finished:
    from joblib import Parallel, delayed

    run = Parallel(workers, return_as="generator_unordered", batch_size=1, **options)
    finished: Finished = run(delayed(_numbered)(n, task, shared) for n, task in tasks.items())
    return finished


def _spawned(workers: int, shared: Any, tasks: Tasks) -> Finished:
    """Fresh interpreters, which are safe whatever has run in this process."""
    start_trackers()
    with ExitStack() as cleanup:
        with starting_helpers():
            # Not all at once: a pool that is stopped with tasks waiting prints a traceback.
            finished = _through_joblib(workers, shared, tasks, initializer=follow_parent)
            cleanup.callback(_abandon, finished)
        for _ in tasks:
            yield next(finished)
        next(finished, None)


def _abandon(finished: Finished) -> None:
    """Stop the workers of an unfinished run, without joblib's advice about unused results."""
    with warnings.catch_warnings(action="ignore"):
        finished.close()


def _forked(workers: int, shared: Any, tasks: Tasks) -> Finished:
    """Forked workers inherit the data and the imports, which saves a second or two.

    Each has its own pipe. The standard pool shares one, and hangs if a worker dies mid-answer.
    """
    waiting, processes, busy = list(reversed(tasks)), [], []
    try:
        with starting_helpers():
            for _ in range(workers):
                ours, theirs = multiprocessing.Pipe()
                worker = multiprocessing.get_context("fork").Process(
                    target=_work, args=(theirs, shared, tasks)
                )
                worker.start()
                theirs.close()
                processes.append(worker)
                busy.append(ours)
                ours.send(waiting.pop())
        while busy:
            ready = wait(busy)
            for pipe in [each for each in busy if each in ready]:
                answer = pipe.recv()
                if isinstance(answer, Exception):
                    raise answer
                if waiting:
                    pipe.send(waiting.pop())
                else:
                    busy.remove(pipe)
                yield answer
    except (EOFError, OSError) as error:
        raise BrokenExecutor from error
    finally:
        for worker in processes:
            worker.kill()
            worker.join()


def _work(parent: Connection, shared: Any, tasks: Tasks) -> None:
    follow_parent()
    with suppress(EOFError, ConnectionError):
        while True:
            place = parent.recv()
            try:
                answer: object = _numbered(place, tasks[place], shared)
            except Exception as error:
                error.add_note(traceback.format_exc())
                answer = error
            parent.send(answer)


def connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError('--dask needs an extra. In a clone, run: pip install ".[dask]"') from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise InputError(
            f"--dask: no scheduler answers at {address}. Start one with `dask scheduler`, check "
            "the address, or leave --dask out to fit on this machine."
        ) from None
    try:
        client.wait_for_workers(1, timeout=CONNECT_SECONDS)
    except TimeoutError:
        client.close()
        raise InputError(
            f"--dask: {address} has no workers. Start some with `dask worker`."
        ) from None
    return client


def _on_cluster(address: str, shared: Any, tasks: Tasks) -> Finished:
    """Dask reruns a lost worker's tasks. If the data was lost with it, it is sent again."""
    from joblib import parallel_config

    left = dict(tasks)
    for _ in range(CLUSTER_ATTEMPTS):
        with connect(address) as client:
            from distributed import KilledWorker

            try:
                with parallel_config(backend="dask", client=client, scatter=[shared]):
                    for place, result in _through_joblib(
                        -1, shared, dict(left), pre_dispatch="all"
                    ):
                        del left[place]
                        yield place, result
                return
            except (CancelledError, KilledWorker, OSError):
                continue
    raise InputError(f"--dask: workers at {address} keep failing. Check their logs and memory.")
