"""Any small odd table ends in a consistent report or a clear error."""

import os
import re

import numpy as np
import pandas as pd

import imbalance_report
from imbalance_report import InputError
from imbalance_report.report.site.pages import render_pages

COLUMNS = {
    "number": lambda rng, y: rng.normal(size=len(y)) + y,
    "huge": lambda rng, y: rng.choice([1e300, -1e25, 1e-300, 3, np.inf], len(y)),
    "close": lambda rng, y: 1e9 + rng.integers(4, size=len(y)) / 8,
    "gappy": lambda rng, y: np.where(rng.random(len(y)) < 0.9, np.nan, rng.random(len(y))),
    "amount": lambda rng, y: rng.integers(0, 50, len(y)),
    "word": lambda rng, y: rng.choice(["NA", "b", "", "<i>", "日本"], len(y)),
    "mixed": lambda rng, y: rng.choice(np.array([1, "x", None, 2.5, True], object), len(y)),
    "switch": lambda rng, y: rng.random(len(y)) < 0.02,
    "same": lambda rng, y: 7,
    "none": lambda rng, y: None,
    "leak": lambda rng, y: y,
    "id": lambda rng, y: rng.integers(len(y) // 3 + 1, size=len(y)),
    "day": lambda rng, y: pd.Timestamp("2024") + pd.to_timedelta(rng.integers(9, size=len(y)), "D"),
}
OPTIONS = [
    {"cost_miss": 9, "cost_false_alarm": 1},
    {"cost_miss": 0.03, "cost_false_alarm": 0},
    {"cost_miss": "amount", "cost_false_alarm": 3, "cost_catch": 40},
    {"capacity": "0.1%"},
    {"capacity": "100%"},
    {"prevalence": "0.01%"},
    {"prevalence": "60%"},
    {"success_rate": "1%"},
    {"positive": 0},
    {"scores": "amount"},
    {"scores": "switch"},
    {"group": "word"},
    {"time": "amount"},
    {"segment": ["amount", "word"]},
    {"volume": 3, "period": "shift", "lang": "it"},
]


def test_odd_tables():
    built = [builds(seed) for seed in range(int(os.environ.get("ODD_TABLES", 30)))]
    assert sum(built) > len(built) / 2


def builds(seed):
    rng = np.random.default_rng(seed)
    y = (rng.random(rng.choice([2, 5, 12, 60, 250, 500])) < rng.choice([0.02, 0.2, 0.3, 0.5])) * 1
    y[:2] = 0, 1
    options = {
        key: value for each in rng.choice(OPTIONS, rng.integers(4)) for key, value in each.items()
    }
    names = {
        *rng.choice(list(COLUMNS), rng.integers(1, 5)),
        *(n for n in COLUMNS if f"'{n}'" in str(options)),
    }
    frame = pd.DataFrame({"y": y} | {str(name): COLUMNS[name](rng, y) for name in sorted(names)})
    try:
        results = imbalance_report.analyse(frame, "y", jobs=1, **options).results
    except InputError as error:
        assert re.search(r"--\w+|Give |Rename", str(error))
        return False
    data, decision = results.data, results.decision
    assert data.rows + sum(data.rows_set_aside.values()) == len(frame)
    assert {*data.columns_used, *data.columns_set_aside} == names
    assert decision.rare == results.validation.tested_rare
    assert decision.savings.low <= decision.savings.value <= decision.savings.high <= 1
    assert (decision.verdict == "too_few_cases") == (results.validation.distinct_rare <= 30)
    assert type(results).model_validate_json(results.model_dump_json()) == results
    for page in render_pages(results, None).markdown.values():
        assert not re.search(r"\b(nan|inf)\b", page), seed
    return True
