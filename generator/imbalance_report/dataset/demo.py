"""A simulated table of card payments, so that a full report needs no download."""

from typing import Any

import numpy as np
import pandas as pd

SHOPS = {"groceries": -0.9, "fuel": -0.3, "restaurants": -0.6, "clothes": 0.0, "travel": 0.6}
SHOPS |= {"electronics": 1.1, "gift cards": 1.7}
MONTHLY_PAYMENTS = 40_000


def demo_settings(lang: str | None = None) -> dict[str, Any]:
    """What the demo's analyst would have typed."""
    title, cases, event = {
        "it": ("Frodi con carta", "pagamenti", "frode"),
        "tr": ("Kart dolandırıcılığı", "ödeme", "dolandırıcılık"),
    }.get(lang or "", ("Card fraud", "payments", "fraud"))
    return {
        "target": "status",
        "cost_miss": 420,
        "cost_false_alarm": 12,
        "segment": ["age_band"],
        "title": title,
        "case_name": cases,
        "event_name": event,
        "currency": "EUR",
        "volume": MONTHLY_PAYMENTS,
        "period": "month",
    }


def later_months(rows: int = MONTHLY_PAYMENTS) -> dict[str, pd.DataFrame]:
    """In the third, a new kind of fraud takes hold."""
    return {
        month: card_payments(rows, seed, f"{month}-01", 28, new_kind)
        for seed, (month, new_kind) in enumerate(
            {"2027-01": 0, "2027-02": 0.05, "2027-03": 0.55}.items()
        )
    }


def card_payments(
    rows: int = 24_000,
    seed: int = 7,
    start: str = "2026-01-01",
    days: int = 365,
    new_kind: float = 0,
) -> pd.DataFrame:
    """About 1% fraud, likelier at night, far from home, online and above a customer's habit.

    A share `new_kind` of the fraud moves to small payments for fuel, which look harmless.
    """
    rng = np.random.default_rng(seed)
    customers = rows // 2
    customer = rng.integers(customers, size=rows)
    usual = rng.lognormal(3.5, 0.6, customers)[customer]
    account_age = rng.gamma(2, 24, customers).round()[customer]
    age_band = rng.choice(["18-29", "30-49", "50-69", "70+"], customers, p=[0.25, 0.4, 0.25, 0.1])
    hour = np.where(rng.random(rows) < 0.12, rng.uniform(0, 24, rows), rng.normal(15, 3.5, rows))
    hour %= 24
    seconds = (rng.integers(days, size=rows) * 24 + hour) * 3600
    shop = rng.choice(list(SHOPS), rows, p=[0.3, 0.15, 0.2, 0.15, 0.08, 0.08, 0.04])
    channel = rng.choice(["in store", "online", "phone"], rows, p=[0.6, 0.35, 0.05])
    splurge = rng.normal(0, 0.8, rows)
    distance = rng.lognormal(2, 1.3, rows)
    attempts = rng.poisson(0.15, rows)
    risk = (
        -7.8
        + pd.Series(shop).map(SHOPS).to_numpy()
        + 2.1 * np.maximum(splurge, 0)
        + 2.2 * (hour < 5)
        + 2.3 * (distance > 60)
        + 1.5 * (channel != "in store")
        + 1.5 * attempts
        + 1.4 * (account_age < 12)
    )
    fraud = rng.random(rows) < 1 / (1 + np.exp(-risk))
    if new_kind:
        moved = np.flatnonzero(fraud & (rng.random(rows) < new_kind))
        fraud[moved] = False
        fraud[rng.choice(np.flatnonzero((shop == "fuel") & (splurge < 0)), len(moved))] = True
    table = pd.DataFrame(
        {
            "customer_id": [f"C{number:05d}" for number in customer],
            "paid_at": pd.Timestamp(start) + pd.to_timedelta(seconds.round(), unit="s"),
            "amount": (usual * np.exp(splurge)).round(2),
            "usual_amount": usual.round(2),
            "shop_type": shop,
            "channel": channel,
            "km_from_home": np.where(rng.random(rows) < 0.06, np.nan, distance.round(1)),
            "failed_attempts": attempts,
            "account_age_months": account_age,
            "age_band": np.where(rng.random(rows) < 0.03, "", age_band[customer]),
            "status": np.where(fraud, "fraud", "genuine"),
        }
    ).sort_values("paid_at", ignore_index=True)
    series = pd.Timestamp(start).strftime("P%y%m")
    table.insert(0, "payment_id", [f"{series}{number:06d}" for number in range(1, rows + 1)])
    table.attrs["simulated"] = True
    return table
