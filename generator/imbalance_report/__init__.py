"""From a table with a rare outcome to a report site that states a decision."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import InputError

if TYPE_CHECKING:
    from .api import Report, analyse, build, follow_up, load

__all__ = ["InputError", "Report", "analyse", "build", "follow_up", "load"]


def __getattr__(name: str) -> Any:
    # The command line imports this package too, and must not wait for pandas.
    if name in __all__:
        return getattr(import_module(".api", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
