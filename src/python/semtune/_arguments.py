"""Checks the values that are on their way to C."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from semtune.errors import BadArgumentError


def whole_text(text: str, name: str) -> str:
    """Refuse a text of which C would see only the start."""
    if "\0" in text:
        raise BadArgumentError(f"{name} has a null character")
    return text


def node_ids(ids: ArrayLike, name: str) -> NDArray[np.int64]:
    """Refuse ids that a conversion would round, since that would join the wrong nodes."""
    array = np.asarray(ids)
    if array.size > 0 and array.dtype.kind not in "iu":
        raise BadArgumentError(f"{name} hold {array.dtype}, but must be integers")
    return np.ascontiguousarray(array, dtype=np.int64)


def by_columns(matrix: ArrayLike, name: str) -> NDArray[np.float64]:
    """Transpose a matrix, since the C interface takes its columns one after another."""
    array = np.asarray(matrix, dtype=np.float64)
    if array.ndim != 2:
        raise BadArgumentError(f"{name} has {array.ndim} axes, but must be a matrix")
    return np.ascontiguousarray(array.T)
