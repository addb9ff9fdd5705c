"""The arrays of the numeric code, and their form in a saved model."""

from base64 import b64decode, b64encode
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import PlainSerializer, PlainValidator


def _to_json(array: NDArray[Any]) -> dict[str, Any]:
    content = b64encode(np.ascontiguousarray(array).tobytes()).decode()
    return {"type": array.dtype.str, "shape": array.shape, "base64": content}


def _from_json(stored: dict[str, Any]) -> NDArray[Any]:
    """numpy makes no objects from a buffer, so this runs no code."""
    return np.frombuffer(b64decode(stored["base64"]), stored["type"]).reshape(stored["shape"])


Array = Annotated[NDArray[Any], PlainValidator(_from_json), PlainSerializer(_to_json)]
