"""Which points of a mesh are the same node."""

from functools import partial
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from semtune import _core
from semtune._arguments import node_ids, whole_number
from semtune._shapes import holds_points, refuse_points
from semtune.errors import BadArgumentError

_MEANINGS_OF_ZERO = (None, "node", "unshared")  # These are in the order of the C interface.


class Numbering:
    """A mesh's nodes, made from one integer id per point, in host memory.

    The ids have the axes [element, k, j, i], or are flat, and equal ids are one node. `zero` says
    whether id 0 is a "node" like any other, or marks each point that is "unshared". Without it, id
    0 on several points is refused unless its meaning is clear.
    """

    def __init__(
        self, lx: int, ids: ArrayLike, *, zero: Literal["node", "unshared"] | None = None
    ) -> None:
        lx = whole_number(lx, "lx")
        if zero not in _MEANINGS_OF_ZERO:
            raise BadArgumentError(f'zero is {zero!r}, but must be "node" or "unshared"')
        given = np.asarray(ids)
        array = node_ids(given, "the ids")
        if lx < 1 or array.size % lx**3 != 0:
            raise BadArgumentError(
                f"there are {array.size} ids, but lx {lx} needs {lx**3} for each element"
            )
        # Where the shape reads both ways, any other order than C's suggests the other reading.
        is_in_doubt = not given.flags.c_contiguous and (
            np.squeeze(given).ndim > 1 and holds_points(given.shape[::-1], lx)
        )
        if is_in_doubt or not holds_points(given.shape, lx):
            refuse_points("the array of ids", given.shape, lx)
        self._elements = array.size // lx**3
        self._core = _core.Numbering(lx, self._elements, array, _MEANINGS_OF_ZERO.index(zero))
        self._lx, self._zero = lx, zero
        # This copy serves only for pickling, so it takes the smallest type that holds the ids.
        self._ids = array.astype(np.min_scalar_type(array.max(initial=0)))

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Numbering, zero=self._zero), (self._lx, self._ids)

    @property
    def elements(self) -> int:
        """The number of elements."""
        return self._elements

    @property
    def nodes(self) -> int:
        """The number of nodes."""
        return self._core.nodes()

    def node_of_point(self) -> NDArray[np.int64]:
        """Return each point's node, from 0, in the shape of the ids."""
        nodes = np.empty(self._ids.shape, dtype=np.int64)
        self._core.write_nodes(nodes)
        return nodes
