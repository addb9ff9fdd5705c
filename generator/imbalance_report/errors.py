"""The one error that users are meant to see."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Something the user can put right. The message gives the cause and the remedy."""


def nearest(wanted: str, known: Iterable[str], shown: int = 8) -> str:
    """A sentence that suggests the closest known name, or else lists the first few."""
    names = {name.casefold(): name for name in known}
    if close := get_close_matches(wanted.casefold(), names, n=1):
        return f"Did you mean {names[close[0]]!r}?"
    listed = ", ".join(repr(name[:40]) for name in list(names.values())[:shown])
    return f"Choose from: {listed}{', ...' if len(names) > shown else '.'}"
