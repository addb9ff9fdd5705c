"""How far pooling the amounts moves the savings of other rules than the advised one."""

from dataclasses import replace

import numpy as np

from imbalance_report.dataset.dataset import load
from imbalance_report.evaluation.analysis import analyse
from imbalance_report.settings import Settings
from imbalance_report.validation.executor import Executor
from imbalance_report.validation.experiment import OwnEstimators
from real_tables import PUBLISHED
from tables import TABLES, manifest

COLUMNS = {name: name for name in ("cost_miss", "cost_catch", "cost_false_alarm")}
COSTS = dict.fromkeys(PUBLISHED, COLUMNS) | {
    name: {"cost_miss": manifest().amount_column[name], "cost_false_alarm": price}
    for name, price in (("creditcard_fraud", 5), ("sales_fraud_inspected", 500))
}


def gaps(name):
    """For the advised rule, and for flagging 1% to 50% by expected gain and by risk alone."""
    entry = manifest().loc[name]
    settings = Settings.parse({"target": entry.target, "positive": entry.positive} | COSTS[name])
    dataset = load(TABLES / entry.file, settings)
    contest = analyse(dataset, settings, OwnEstimators(), Executor(None)).contest
    pooled, exact = contest.evaluator.pricing, replace(contest.evaluator, pools=None).pricing
    caseload = contest.contenders.model.caseload
    every = np.ones(len(caseload.risks), bool)

    def gap(flags):
        """As a share of the baseline's cost, or of the rule's own where that is larger."""
        truth = exact.savings_on(flags, every, fee=0)
        return abs(pooled.savings_on(flags, every, fee=0) - truth) / max(1, 1 - truth)

    def worst(scores):
        return max(gap(scores > line) for line in np.quantile(scores, np.arange(0.5, 1, 0.01)))

    return gap(contest.in_service[1].flags), worst(caseload.gains), worst(caseload.risks)


if __name__ == "__main__":
    for name in COSTS:
        advised, by_gain, by_risk = gaps(name)
        print(f"{name}: advised {advised:.4f}; by gain {by_gain:.4f}; by risk {by_risk:.4f}")
