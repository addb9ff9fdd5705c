"""Numbers as people write them: 1.234,5 and 1,234.5, €12, 12% and (12)."""

from dataclasses import dataclass, replace
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..arrays import Array
from ..errors import InputError
from .cells import NO, YES, distinct, is_no_value
from .units import check_one_currency, durations, without_unit

CURRENCY = r"(?:US|R|C|A)?[$€£¥₺₹₽₩₪]|\b(?:EUR|USD|GBP|CHF|TRY|TL|JPY|CAD|AUD|INR|PLN|SEK|kr)\b"
SPACES = "[ '’]"
EITHER_MARK = r"[-+]?[1-9]\d{0,2}[.,]\d{3}"
# Beyond this a value is a stand-in for infinity, and would overflow the models' arithmetic.
LARGEST = 1e30
# Up to this share of a column's cells may be slips: words among numbers, or the other decimal mark.
STRAY_SHARE = 0.05
# One word is a slip only beside this many numbers.
NUMBERS_PER_SLIP = 5
# Among this many different numbers, a few different words stand for "no value", however common.
MEASUREMENT_VALUES, MOST_PLACEHOLDERS = 20, 5


class AmbiguousError(InputError):
    """Two readings fit a column. Another column of the file may settle it."""


@dataclass(frozen=True)
class Parsed:
    values: Array
    unreadable: int = 0
    # The decimal mark or date order that was used, and whether the cells alone showed it.
    convention: str | None = None
    proven: bool = False
    unit: str | None = None


def read_numbers(cells: pd.Series, decimal: str | None, insist: bool = False) -> Parsed | None:
    """The column as floats, or None when it is not a column of numbers and nobody insists."""
    if pd.api.types.is_bool_dtype(cells):
        return Parsed(cells.to_numpy(float, na_value=np.nan)) if insist else None
    if pd.api.types.is_timedelta64_dtype(cells):
        return Parsed(cells.dt.total_seconds().to_numpy(float, na_value=np.nan))
    if pd.api.types.is_numeric_dtype(cells):
        return _finite(cells.to_numpy(float, na_value=np.nan))
    if isinstance(cells.dtype, pd.StringDtype) and (plain := _plain(cells)):
        return plain

    # A workbook mixes true numbers with text, and only the text has a convention.
    values = np.full(len(cells), np.nan)
    native = np.zeros(len(cells), bool)
    if cells.dtype == object:
        native = cells.map(lambda cell: type(cell) in (int, float, Decimal)).to_numpy(bool)
        values[native] = cells[native].to_numpy(float)
    codes, texts, counts = distinct(cells[~native])
    if not (insist or native.any() or texts.str.contains(r"\d|[０-９]").any()):
        return None
    if (seconds := durations(texts, counts)) is not None:
        values[~native] = seconds[codes]
        return Parsed(values, int(counts[np.isnan(seconds) & (texts != "")].sum()))
    bare, unit = without_unit(texts)
    bare = _bare(bare)
    if insist:
        small = texts.str.lower()
        bare = bare.mask(small.isin(YES), "1").mask(small.isin(NO - {"-1"}), "0")
    fits = {mark: bare.str.fullmatch(_pattern(mark)).to_numpy(bool) for mark in ".,"}
    numeric = fits["."] | fits[","]
    words = ~numeric & ~is_no_value(texts) & ~texts.str.fullmatch(r"(?i)[-+]?(inf(inity)?|∞)")
    numbers = counts[numeric].sum() + np.isfinite(values).sum()
    kinds = numeric.sum() + len(pd.unique(values[native]))
    stray = counts[words].sum() <= max(STRAY_SHARE * numbers, numbers >= NUMBERS_PER_SLIP)
    # Several words that fill most of a column are its values. One is its way to say "none".
    placeholders = words.sum() <= MOST_PLACEHOLDERS and kinds >= MEASUREMENT_VALUES
    placeholders &= words.sum() <= 1 or counts[words].sum() <= numbers
    bands = counts[texts.str.match("[<>≤≥]")].sum() > 0.5 * numbers and kinds < MEASUREMENT_VALUES
    if not insist and (bands or not (numbers and (stray or placeholders))):
        return None

    check_one_currency(str(cells.name), texts)
    mark, proven = _decimal_mark(str(cells.name), bare, counts, fits, decimal)
    digits = bare.where(fits[mark or "."]).str.replace("." if mark == "," else ",", "")
    parsed = digits.str.replace(",", ".").astype(float).to_numpy()
    values[~native] = np.where(texts.str.contains("%"), parsed / 100, parsed)[codes]
    unreadable = int(counts[np.isnan(parsed) & (texts != "").to_numpy()].sum())
    return replace(_finite(values, unreadable, mark, proven), unit=unit)


def _finite(
    values: Array, unreadable: int = 0, mark: str | None = None, proven: bool = False
) -> Parsed:
    endless = np.abs(values) > LARGEST
    if endless.any():
        values = np.where(endless, np.nan, values)
    return Parsed(values, unreadable + int(endless.sum()), mark, proven)


def _plain(cells: pd.Series) -> Parsed | None:
    """The quick way, for columns that programs wrote."""
    texts = pa.array(cells.array)
    try:
        # A failing cast is slow, so a few cells go first.
        for part in texts[:50], texts:
            values = pc.cast(pc.if_else(pc.equal(part, ""), None, part), pa.float64())
    except pa.ArrowInvalid:
        return None
    dotted = texts.filter(pc.match_substring(texts, "."))[:1000]
    if len(dotted) and pc.all(pc.match_substring_regex(dotted, f"^{EITHER_MARK}$")).as_py():
        return None
    numbers = values.to_numpy(zero_copy_only=False)
    spelt_nan = int(np.isnan(numbers).sum()) - values.null_count
    return _finite(numbers, spelt_nan, "." if len(dotted) else None, len(dotted) > 0)


def _bare(texts: pd.Series) -> pd.Series:
    """Without units and spacing, and with any minus in front."""
    if not texts.str.isascii().all():
        texts = texts.str.normalize("NFKC")
    for pattern, replacement in (
        # A laboratory's "<0.01" is taken at its bound.
        (f"{CURRENCY}|%|^[<>≤≥]=?", ""),
        ("[−–]", "-"),
        (rf"(\d){SPACES}(\d{{3}})", r"\1\2"),
        (rf"(\d){SPACES}(\d{{3}})", r"\1\2"),
        (rf"^{SPACES}*([-+(]?){SPACES}*|{SPACES}+$", r"\1"),
        (r"^\(([\d.,]+) ?\)$|^([\d.,]+)-$", r"-\1\2"),
    ):
        texts = texts.str.replace(pattern, replacement, regex=True)
    clocks = texts.str.fullmatch(r"\d+:[0-5]\d(:[0-5]\d)?")
    return texts.mask(clocks, texts[clocks].map(_seconds).astype("str"))


def _seconds(clock: str) -> str:
    return str(
        sum(int(part) * unit for part, unit in zip(clock.split(":"), (3600, 60, 1), strict=False))
    )


def _pattern(mark: str) -> str:
    point, comma = (r"\.", ",") if mark == "." else (",", r"\.")
    whole = rf"(?:[0-9]+|[1-9]\d{{0,2}}(?:{comma}\d{{2,3}})*{comma}\d{{3}})"
    return rf"[-+]?(?:{whole}(?:{point}\d*)?|{point}\d+)(?:[eE][-+]?\d+)?"


def _decimal_mark(
    name: str, bare: pd.Series, counts: Array, fits: dict[str, Array], given: str | None
) -> tuple[str | None, bool]:
    only = {".": fits["."] & ~fits[","], ",": fits[","] & ~fits["."]}
    votes = {mark: counts[cells].sum() for mark, cells in only.items()}
    if min(votes.values()) > max(1, STRAY_SHARE * sum(votes.values())):
        raise InputError(
            f"Column {name!r} mixes decimal points ({bare[only['.']].iloc[0]}) and decimal commas "
            f"({bare[only[',']].iloc[0]}). Write them one way, or leave it out with --drop."
        )
    if any(votes.values()):
        return max(votes, key=votes.__getitem__), True
    doubtful = bare[bare.str.fullmatch(EITHER_MARK)]
    if doubtful.empty:
        return None, False
    if given is None:
        raise AmbiguousError(
            f"In column {name!r}, {doubtful.iloc[0]} could hold a decimal mark or a thousands "
            "mark. Say which is the decimal mark: --decimal . or --decimal ,"
        )
    return given, False
