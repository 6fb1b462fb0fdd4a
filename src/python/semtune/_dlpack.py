"""What the extension needs to borrow an array that it cannot read by itself."""

from contextlib import suppress
from typing import Any

_IMMUTABLE_LIBRARIES = {"jax", "jaxlib", "pyarrow", "tensorflow"}


def capsule_of(array: Any, stream: int | None, must_be_own: bool) -> object:
    """Ask in the newest way that the array knows."""
    if must_be_own:
        with suppress(TypeError):
            return array.__dlpack__(stream=stream, max_version=(1, 0), copy=False)
    with suppress(TypeError):
        return array.__dlpack__(stream=stream, max_version=(1, 0))
    return array.__dlpack__(stream=stream)


def is_immutable(array: Any) -> bool:
    """Look for any other sign of it, since a capsule from before DLPack 1.0 cannot say so."""
    if any(
        kind.__module__.partition(".")[0] in _IMMUTABLE_LIBRARIES for kind in type(array).__mro__
    ):
        return True
    # Each of these raises an exception of its own choice for an array on another kind of device.
    with suppress(Exception):
        return memoryview(array).readonly
    for interface in ("__cuda_array_interface__", "__array_interface__"):
        with suppress(Exception):
            return bool(getattr(array, interface)["data"][1])
    return False
