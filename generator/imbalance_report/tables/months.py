"""Month names in the languages that tables commonly come in."""

from functools import cache

import pandas as pd

LANGUAGES = "en it tr de fr es pt nl pl sv da nb fi cs ro hu id ru el".split()  # noqa: SIM905
ENGLISH = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
WORD = r"[^\d\s.,/:-]+"


@cache
def _months() -> dict[str, str]:
    from babel.dates import get_month_names

    months = {"sept": "sep", "de": "", "del": "", "of": ""}
    for language in LANGUAGES:
        for width in "wide", "abbreviated":
            for context in "format", "stand-alone":
                for number, name in get_month_names(width, context, language).items():
                    months.setdefault(name.lower().rstrip("."), ENGLISH[number - 1])
    return months


def in_english(texts: pd.Series) -> pd.Series:
    """Lower-case dates with English months. Blank where the month is some other word."""
    words = texts.str.findall(WORD).explode().dropna().unique()
    if not all(word in ENGLISH or len(word) < 3 for word in words):
        texts = texts.str.replace(WORD, lambda word: _months().get(word[0], word[0]), regex=True)
    named = texts.str.contains(rf"(?:^|[^a-z])(?:{'|'.join(ENGLISH)})(?:[^a-z]|$)")
    return texts.where(named | texts.str.match(r"\d+[-./]\d"), "")
