"""A real Dask scheduler and two workers, on loopback."""

import socket
import tempfile

import psutil
import pytest
from distributed import LocalCluster

from imbalance_report import InputError
from imbalance_report.evaluation.analysis import analyse
from imbalance_report.settings import Settings
from imbalance_report.validation import executor
from imbalance_report.validation.experiment import OwnEstimators
from support import COSTS, analysed, dataset, table


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as started:
        yield started


class Parcel:
    """Leaves a file behind in a folder each time it is unpacked."""

    def __init__(self, folder):
        self.folder = str(folder)

    def __reduce__(self):
        return tempfile.mkdtemp, (None, None, self.folder)


def test_the_figures_equal_a_local_runs(cluster):
    assert analysed(table(), dask=cluster.scheduler_address, **COSTS) == analysed(table(), **COSTS)


def test_each_worker_gets_the_data_once(cluster, tmp_path):
    remote = executor.Executor(dask=cluster.scheduler_address)
    assert len(remote.run(Parcel(tmp_path), [len] * 30)) == 30
    # The scheduler may unpack it too, on its way to the two workers.
    assert len(list(tmp_path.iterdir())) <= 3


def test_a_worker_killed_midway_loses_nothing(cluster):
    victim = psutil.Process(cluster.workers[0].pid)

    def sabotage(done, total):
        if done == 8:
            victim.kill()

    settings = Settings.parse({"target": "y"} | COSTS)
    remote = executor.Executor(dask=cluster.scheduler_address, progress=sabotage)
    results = analyse(dataset(table(), **COSTS), settings, OwnEstimators(), remote).results
    assert not victim.is_running()
    assert results == analysed(table(), **COSTS)


def test_an_unreachable_scheduler_is_explained(monkeypatch):
    monkeypatch.setattr(executor, "CONNECT_SECONDS", 1)
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="no scheduler answers"):
            analysed(table(), dask=f"tcp://127.0.0.1:{unheard.getsockname()[1]}")
