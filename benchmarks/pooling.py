"""How far pooling the amounts moves the savings of other rules than the advised one."""

from dataclasses import replace

import numpy as np

from imbalance_report.dataset.dataset import load
from imbalance_report.evaluation.analysis import analyse
from imbalance_report.settings import Settings
from imbalance_report.validation.executor import Executor
from imbalance_report.validation.experiment import OwnEstimators
from real_tables import PUBLISHED
from tables import SHARED, manifest

COLUMNS = {name: name for name in ("cost_miss", "cost_catch", "cost_false_alarm")}
COSTS = dict.fromkeys(PUBLISHED, COLUMNS) | {
    name: {"cost_miss": manifest().amount_column[name], "cost_false_alarm": price}
    for name, price in (("creditcard_fraud", 5), ("sales_fraud_inspected", 500))
}


def gaps(name):
    """For the advised rule, then for flagging the riskiest 1%, 2% and so on up to half."""
    entry = manifest().loc[name]
    settings = Settings.parse({"target": entry.target, "positive": entry.positive} | COSTS[name])
    dataset = load(SHARED / "data" / entry.file, settings)
    contest = analyse(dataset, settings, OwnEstimators(), Executor(None)).contest
    pooled, exact = contest.evaluator.pricing, replace(contest.evaluator, pools=None).pricing
    risks = contest.contenders.model.caseload.risks
    others = (risks > line for line in np.quantile(risks, np.arange(0.5, 1, 0.01)))
    every = np.ones(len(risks), bool)
    for flags in contest.in_service[1].flags, *others:
        yield abs(pooled.savings_on(flags, every) - exact.savings_on(flags, every))


if __name__ == "__main__":
    for name in COSTS:
        advised, *others = gaps(name)
        usual, worst = np.median(others), max(others)
        print(f"{name}: advised {advised:.4f}; others {usual:.4f}, at most {worst:.4f}")
