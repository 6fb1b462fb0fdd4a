"""The forms in which a caller may name a stream."""

import ctypes
from typing import Any

import numpy as np

from semtune.errors import BadArgumentError


def handle_of(stream: Any) -> int:
    """Return the runtime's handle, or -1, which is DLPack's request for no synchronisation."""
    handle = stream
    if hasattr(stream, "__cuda_stream__"):
        # The protocol's first draft had a property.
        answer = stream.__cuda_stream__
        version, handle = answer() if callable(answer) else answer
        if version != 0:
            raise BadArgumentError(
                f"the stream follows version {version} of __cuda_stream__, but only 0 is known"
            )
    elif isinstance(stream, ctypes.c_void_p):
        handle = stream.value or 0
    else:
        # These are the attributes of PyTorch's streams and of CuPy's.
        handle = getattr(stream, "cuda_stream", getattr(stream, "ptr", stream))
    if isinstance(handle, bool) or not isinstance(handle, int | np.integer):
        handle = -2
    if not -1 <= int(handle) < 2**63:
        raise BadArgumentError(
            f"the stream is {stream!r}, but must be CuPy's, PyTorch's, an object with "
            "__cuda_stream__, or a handle as an integer"
        )
    # 1 is the legacy default stream, and so is 0. An older ROCm would take 1 for an address.
    return 0 if handle == 1 else int(handle)
