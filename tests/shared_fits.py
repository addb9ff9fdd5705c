"""Most tests differ only in their costs or words, so a run fits each table once, on one core.

A test that changes how fits are made, or compares two runs of them, asks for `own_fits`.
"""

import pickle
from dataclasses import replace
from functools import partial

import pytest
from filelock import FileLock

from imbalance_report.validation import tasks
from imbalance_report.validation.cache import fingerprint
from imbalance_report.validation.tasks import predict_out_of_fold


def fitted_once(folder, experiment, executor):
    if executor.jobs not in (None, 1) or executor.dask:
        return predict_out_of_fold(experiment, executor)
    fit = partial(predict_out_of_fold, experiment, replace(executor, jobs=1))
    if not (key := fingerprint(experiment, {})):
        return fit()
    with FileLock(folder / f"{key}.lock"):
        if not (folder / key).exists():
            (folder / key).write_bytes(pickle.dumps(fit()))
        return pickle.loads((folder / key).read_bytes())


@pytest.fixture(scope="session", autouse=True)
def shared_fits(tmp_path_factory, worker_id):
    own = tmp_path_factory.getbasetemp()
    folder = (own if worker_id == "master" else own.parent) / "fits"
    folder.mkdir(exist_ok=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tasks, "predict_out_of_fold", partial(fitted_once, folder))
        yield


@pytest.fixture
def own_fits(monkeypatch):
    monkeypatch.setattr(tasks, "predict_out_of_fold", predict_out_of_fold)
