"""Which points of a mesh are the same node."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from semtune import _core
from semtune._arguments import node_ids
from semtune.errors import BadArgumentError


class Numbering:
    """A mesh's nodes, made from one integer id per point, in host memory.

    Equal ids are one node, and a point with id 0 is a node of its own.
    """

    def __init__(self, lx: int, ids: ArrayLike) -> None:
        array = node_ids(ids, "the ids")
        if lx < 1 or array.size % lx**3 != 0:
            raise BadArgumentError(
                f"there are {array.size} ids, but lx {lx} needs {lx**3} for each element"
            )
        self._shape = array.shape
        self._elements = array.size // lx**3
        self._core = _core.Numbering(lx, self._elements, array)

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
        nodes = np.empty(self._shape, dtype=np.int64)
        self._core.write_nodes(nodes)
        return nodes
