"""Which points of a mesh are the same node."""

from __future__ import annotations

from functools import partial
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from semtune import _core
from semtune._arguments import node_ids, whole_number
from semtune._shapes import holds_points, refuse_points
from semtune.errors import BadArgumentError

_MEANINGS_OF_ZERO = (None, "node", "unshared")  # These are in the order of the C interface.


def _check_shape(given: NDArray[Any], what: str, lx: int, dim: int) -> None:
    if dim not in (1, 2, 3):
        raise BadArgumentError(f"dim is {dim}, but must be 1, 2 or 3")
    if lx < 1 or given.size % lx**dim != 0:
        flat = ", or with dim=2 for quadrilaterals its square" if dim == 3 else ""
        raise BadArgumentError(
            f"there are {given.size} {what}, but lx {lx} needs {lx**dim} for each element{flat}"
        )
    # Where the shape reads both ways, any other order than C's suggests the other reading.
    is_in_doubt = not given.flags.c_contiguous and (
        np.squeeze(given).ndim > 1 and holds_points(given.shape[::-1], lx, dim)
    )
    if is_in_doubt or not holds_points(given.shape, lx, dim):
        refuse_points(f"the array of {what}", given.shape, lx, dim)


class Numbering:
    """A mesh's nodes, made from one integer id per point, in host memory.

    The ids have the axes [element, k, j, i], or [element, j, i] with dim=2, or are flat, and equal
    ids are one node. `zero` says whether id 0 is a "node" like any other, or marks each point that
    is "unshared". Without it, id 0 on several points is refused unless its meaning is clear.
    """

    def __init__(
        self,
        lx: int,
        ids: ArrayLike,
        *,
        zero: Literal["node", "unshared"] | None = None,
        dim: int = 3,
    ) -> None:
        self._lx, self._dim = lx, dim = whole_number(lx, "lx"), whole_number(dim, "dim")
        if zero not in _MEANINGS_OF_ZERO:
            raise BadArgumentError(f'zero is {zero!r}, but must be "node" or "unshared"')
        given = np.asarray(ids)
        array = node_ids(given, "the ids")
        _check_shape(given, "ids", lx, dim)
        self._shape: tuple[int, ...] = array.shape
        self._core = _core.Numbering(lx, self.elements, array, _MEANINGS_OF_ZERO.index(zero), dim)
        self._zero = zero
        # This copy serves only for pickling, so it takes the smallest type that holds the ids.
        self._ids: NDArray[Any] | None = array.astype(np.min_scalar_type(array.max(initial=0)))

    @classmethod
    def from_nodes(
        cls, lx: int, node_of_point: ArrayLike, nodes: int | None = None, *, dim: int | None = None
    ) -> Numbering:
        """Make a numbering whose nodes keep your numbers, which count from 0.

        A node may have no point. `nodes` is their count, unless the largest is the last. Without
        `dim`, the shapes (elements, lx, lx) and (elements, lx * lx) are those of quadrilaterals,
        and (elements, lx) is that of lines.
        """
        numbering = cls.__new__(cls)
        given = np.asarray(node_of_point)
        lx = whole_number(lx, "lx")
        if dim is None:
            shapes: dict[tuple[int, ...], int] = {(lx,): 1, (lx, lx): 2, (lx * lx,): 2}
            dim = shapes.get(given.shape[1:], 3)
        dim = whole_number(dim, "dim")
        _check_shape(given, "nodes of points", lx, dim)
        count = -1 if nodes is None else whole_number(nodes, "nodes")
        if given.dtype == np.int32:
            core = _core.Numbering.from_nodes32(lx, np.ascontiguousarray(given), count, dim)
        else:
            core = _core.Numbering.from_nodes64(lx, node_ids(given, "the nodes"), count, dim)
        numbering._core, numbering._ids = core, None
        numbering._lx, numbering._dim, numbering._shape = lx, dim, given.shape
        return numbering

    def __reduce__(self) -> tuple[Any, ...]:
        if self._ids is None:
            arguments = self._lx, self.node_of_point().astype(np.int32), self.nodes
            return partial(Numbering.from_nodes, dim=self._dim), arguments
        return partial(Numbering, zero=self._zero, dim=self._dim), (self._lx, self._ids)

    @property
    def dim(self) -> int:
        """It is 3 for hexahedra, 2 for quadrilaterals, and 1 for lines."""
        return self._dim

    @property
    def elements(self) -> int:
        """The number of elements."""
        return int(np.prod(self._shape) // self._lx**self._dim)

    @property
    def nodes(self) -> int:
        """The number of nodes."""
        return self._core.nodes()

    def node_of_point(self) -> NDArray[np.int64]:
        """Return each point's node, from 0, in the shape that was given."""
        nodes = np.empty(self._shape, dtype=np.int64)
        self._core.write_nodes(nodes)
        return nodes
