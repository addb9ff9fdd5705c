"""What people type for a share, a cost, a count or a list, as validated types."""

import math
import re
from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field


def as_typed(value: object) -> str:
    """Under an ASCII locale, other letters in arguments and paths arrive as escaped bytes."""
    return str(value).encode(errors="surrogateescape").decode(errors="replace")


def _share(value: object) -> float:
    text = str(value).strip().replace(",", ".")
    try:
        share = float(text.strip("% ")) / (100 if "%" in text else 1)
    except ValueError:
        share = math.nan
    if not 0 < share <= 1:
        raise ValueError(f"{value!r} is not a share above 0 and up to 100%. Write 5% or 0.05")
    return share


def _refuse_grouped_digits(value: object) -> object:
    if isinstance(value, str) and re.fullmatch(r"[1-9]\d{0,2}([.,]\d{3})+", value.strip()):
        plain = re.sub(r"\D", "", value)
        raise ValueError(
            f"{value!r} could hold a decimal mark or a thousands mark. "
            f"Write {plain}, or add a 0 to the decimals"
        )
    return value


def _cost(value: Any) -> float | str:
    try:
        amount = float(value)
    except (TypeError, ValueError):
        return as_typed(value)
    _refuse_grouped_digits(value)
    if not 0 <= amount < 1e15:
        raise ValueError(f"{value!r} is not a cost. Give zero or more, or a column's name")
    return amount


def _existing(path: Path) -> Path:
    if not path.exists():
        raise ValueError(f"{path} does not exist. Check the path")
    return path


def _listed(value: object) -> object:
    return value if isinstance(value, Collection) and not isinstance(value, str) else (value,)


def _paired(value: object) -> object:
    """A table in a settings file, and COLUMN=VALUE on the command line. No column is ""."""
    if not isinstance(given := _listed(value), list | tuple):
        return value
    pairs = [str(each).rpartition("=")[::2] for each in given]
    if len(dict(pairs)) < len(pairs):
        raise ValueError("one column is given twice. Write COLUMN=VALUE once for each")
    return dict(pairs)


def _named(glossary: dict[str, str]) -> dict[str, str]:
    if "" in glossary:
        raise ValueError(f"{glossary['']!r} gives no name. Write COLUMN=NAME")
    return glossary


def _share_or_count(value: object) -> float:
    whole = re.fullmatch(r"\s*(\d+)(\.0)?\s*", str(_refuse_grouped_digits(value)))
    return int(whole[1]) if whole and int(whole[1]) > 1 else _share(value)


def _goal(value: object) -> float:
    if (share := _share(value)) == 1:
        raise ValueError("no test can promise 100%. Give a little less, such as 99%")
    return share


Share = Annotated[float, BeforeValidator(_share)]
Cost = Annotated[float | str, BeforeValidator(_cost)]
Text = Annotated[str, BeforeValidator(as_typed)]
Names = Annotated[tuple[Text, ...], BeforeValidator(_listed)]
Glossary = Annotated[dict[Text, Text], BeforeValidator(_paired), AfterValidator(_named)]
Capacity = Annotated[float, BeforeValidator(_share_or_count)]
Goal = Annotated[float, BeforeValidator(_goal)]
Number = Annotated[float, Field(allow_inf_nan=False)]
Fee = Annotated[Number, Field(ge=0, lt=1e15), BeforeValidator(_refuse_grouped_digits)]
Cutoffs = Annotated[dict[Text, Number], BeforeValidator(_paired)]
Fees = Annotated[dict[Text, Fee], BeforeValidator(_paired)]
Volume = Annotated[int, Field(gt=0, lt=10**13), BeforeValidator(_refuse_grouped_digits)]
Existing = Annotated[Path, AfterValidator(_existing)]
