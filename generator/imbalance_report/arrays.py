"""Type names shared by the numeric code."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
