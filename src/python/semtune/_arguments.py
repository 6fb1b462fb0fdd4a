"""Checks the values that are on their way to C."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from semtune.errors import BadArgumentError


def whole_text(text: str, name: str) -> str:
    """Refuse a text of which C would see only the start."""
    if "\0" in text:
        raise BadArgumentError(f"{name} has a null character")
    return text


def whole_number(value: Any, name: str) -> int:
    """Take a count of any numeric type, such as 1e3 or 3 * lx / 2."""
    if type(value) is int:
        return value
    try:
        if not isinstance(value, bool | np.bool_) and value == int(value):
            return int(value)
    except (TypeError, ValueError, OverflowError):
        pass
    raise BadArgumentError(f"{name} is {value!r}, but must be a whole number")


def precision_text(value: Any) -> str:
    """Take a number type by its name here, or as NumPy or PyTorch have it."""
    if isinstance(value, type) and issubclass(value, float | np.generic):
        value = np.dtype(value)
    name = str(value).removeprefix("torch.")
    return {"float64": "f64", "float32": "f32"}.get(name, name)


def node_ids(ids: ArrayLike, name: str) -> NDArray[np.int64]:
    """Refuse ids that a conversion would round, since that would join the wrong nodes."""
    array = np.asarray(ids)
    if array.size > 0 and array.dtype.kind not in "iu":
        raise BadArgumentError(f"{name} hold {array.dtype}, but must be integers")
    return np.ascontiguousarray(array, dtype=np.int64)


def reals(values: ArrayLike, axes: int, name: str) -> NDArray[np.float64]:
    """Return a copy of a vector or a matrix."""
    array = np.asarray(values)
    if array.ndim != axes:
        wanted = "a matrix" if axes == 2 else "a vector"
        raise BadArgumentError(f"{name} has {array.ndim} axes, but must be {wanted}")
    if array.dtype.kind == "c":
        raise BadArgumentError(f"{name} holds {array.dtype}, but must be real")
    return array.astype(np.float64)


def by_columns(matrix: NDArray[np.float64]) -> NDArray[np.float64]:
    """Transpose a matrix, since the C interface takes its columns one after another."""
    return np.ascontiguousarray(matrix.T)
