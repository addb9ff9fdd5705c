"""Why a candidate has no predictions. A fault in a built-in one is never among the reasons."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal, NamedTuple

# Only the start of a message is published: the rest may quote values.
QUOTED_WORDS = 25


class Failure(NamedTuple):
    status: Literal["skipped", "failed"]
    reason: str
    detail: str | None = None


class NotRunError(Exception):
    """A candidate that cannot run, while the others go on."""

    @property
    def failure(self) -> Failure:
        return Failure(*self.args)


def skipped(reason: str) -> NotRunError:
    return NotRunError("skipped", reason)


@contextmanager
def failing_softly() -> Iterator[None]:
    """Around a user's own estimator, whose errors go into the report."""
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:
        words = str(error).split("\n")[0].split()[:QUOTED_WORDS]
        said = " ".join(word for word in words if "/" not in word and "\\" not in word)
        raise NotRunError("failed", "error", f"{type(error).__name__}: {said}") from error
