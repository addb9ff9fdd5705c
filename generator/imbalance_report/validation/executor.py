"""Run tasks that share one large input: in this process, on its cores, or on a Dask cluster."""

import multiprocessing
import os
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, ProcessPoolExecutor, as_completed
from dataclasses import dataclass
from typing import Any, TypeVar

from ..errors import InputError
from ..processes import can_fork, follow_parent, forking

Shared = TypeVar("Shared")
Result = TypeVar("Result")
Tasks = dict[int, Callable[[Any], Any]]
Finished = Generator[tuple[int, Any], None, None]
Progress = Callable[[int, int], None]
CONNECT_SECONDS = 10
CLUSTER_ATTEMPTS = 3


@dataclass(frozen=True)
class Crew:
    jobs: int | None = None
    dask: str | None = None
    progress: Progress = lambda done, total: None

    @classmethod
    def ready(cls, jobs: int | None, dask: str | None, progress: Progress) -> "Crew":
        """A crew whose cluster, if it has one, is known to answer before any slow work."""
        if dask:
            connect(dask).close()
        return cls(jobs, dask, progress)

    def run(self, shared: Shared, tasks: Sequence[Callable[[Shared], Result]]) -> dict[int, Result]:
        """Each task's result, by the task's place."""
        import joblib

        numbered: Tasks = dict(enumerate(tasks))
        workers = min(self.jobs or joblib.cpu_count(), len(tasks))
        if self.dask:
            finished = _on_cluster(self.dask, shared, numbered)
        elif workers > 1 and can_fork():
            finished = _forked(workers, shared, numbered)
        else:
            finished = _through_joblib(max(workers, 1), shared, numbered)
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


def _through_joblib(workers: int, shared: Any, tasks: Tasks) -> Finished:
    from joblib import Parallel, delayed

    run = Parallel(workers, return_as="generator_unordered", batch_size=1, pre_dispatch="all")
    yield from run(delayed(_numbered)(place, task, shared) for place, task in tasks.items())


# Set in forked workers only.
_inherited: tuple[Any, Tasks]


def _forked(workers: int, shared: Any, tasks: Tasks) -> Finished:
    """Forked workers inherit the data and the imports, which saves a second or two."""
    lifeline = os.pipe()
    context = multiprocessing.get_context("fork")
    with ProcessPoolExecutor(workers, context, _start_worker, (shared, tasks, lifeline)) as pool:
        try:
            with forking():
                futures = [pool.submit(_run_inherited, place) for place in tasks]
            for future in as_completed(futures):
                yield future.result()
        finally:
            for end in lifeline:
                os.close(end)


def _start_worker(shared: Any, tasks: Tasks, lifeline: tuple[int, int]) -> None:
    global _inherited
    _inherited = shared, tasks
    follow_parent()
    os.close(lifeline[1])

    def leave_with_parent() -> None:
        os.read(lifeline[0], 1)
        os._exit(0)

    threading.Thread(target=leave_with_parent, daemon=True).start()


def _run_inherited(place: int) -> tuple[int, Any]:
    shared, tasks = _inherited
    return _numbered(place, tasks[place], shared)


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
                    for place, result in _through_joblib(-1, shared, dict(left)):
                        del left[place]
                        yield place, result
                return
            except (CancelledError, KilledWorker, OSError):
                continue
    raise InputError(f"--dask: workers at {address} keep failing. Check their logs and memory.")
